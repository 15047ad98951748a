import {isBorrowed, isGuest} from '../../platform/hosts/terminal-host.ts';
import type {ActivityFeature} from '../activity/index.ts';
import type {AgentsFeature} from '../agents/index.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Feature, Foundation} from '../feature.ts';
import {AllowRules} from './allow-rules.ts';
import {AGENT_SOURCE, agentQuestions, choiceHandlers} from './choice-handlers.ts';
import {Choices} from './choices.ts';
import {conversationHandlers} from './conversation-handlers.ts';
import {Courier} from './courier.ts';
import {Dormancy} from './dormancy.ts';
import {fallbackRoute} from './fallback-route.ts';
import {folderRoute} from './folder-route.ts';
import {hookRoute} from './hook-route.ts';
import {Loops} from './loops.ts';
import {Mailbox} from './mailbox.ts';
import {messageHandlers} from './message-handlers.ts';
import {notifier} from './notifier.ts';
import {PROMPT_SOURCE, Prompts} from './prompts.ts';
import {commandRoute, inputBoxRoute} from './typed-routes.ts';

export interface MessagesFeature extends Feature {
  mailbox: Mailbox;
  choices: Choices;
}

export function messagesFeature(
  {stateFolder, store, feed, config, log, publish}: Foundation,
  {projects}: CheckoutsFeature,
  {agents, directory, hosts, noPane, launcher, lifecycle, monitor, reports, announce}: AgentsFeature,
  {watcher}: ActivityFeature,
): MessagesFeature {
  const mailbox = new Mailbox(store, agents);
  const loops = new Loops(store, agents, mailbox);
  const typed = inputBoxRoute(hosts);
  const folder = folderRoute(stateFolder);
  const hooked = hookRoute(stateFolder, typed);
  const routes = {
    claude: hooked,
    codex: hooked,
    gemini: typed,
    ...{pi: folder, pico: folder, 'pi-on-demand': folder, 'pico-on-demand': folder, 'pi-daemon': folder},
    'pi-paratenic': fallbackRoute(stateFolder, typed),
    command: commandRoute(hosts),
  };
  const lacksExtension = (agent: AgentRow) => agent.type === 'pi' && isBorrowed(agent) && !isGuest(agent);
  const routeOf = (agent: AgentRow) => (lacksExtension(agent) ? typed : routes[agent.type]);
  const courier = new Courier({log, agents, watcher, mailbox, routeOf});
  mailbox.on('changed', courier.visit);
  launcher.on('promptDeferred', ({id, agent_id: agentId}, body) => {
    mailbox.post(agentId, {kind: 'nudge', sender: 'caco', body, requestId: `run ${id}`});
  });
  reports.on('report', courier.visit).on('prompt', courier.hearPrompt);
  monitor.on('surveyed', loops.tick).on('surveyed', () => mailbox.addressees.forEach((id) => courier.visit(id)));
  const dormancy = new Dormancy({log, agents, lifecycle, watcher, mailbox});
  mailbox.on('changed', dormancy.noteMail);
  monitor.on('surveyed', dormancy.tick);

  const choices = new Choices(store, agents);
  const rules = new AllowRules(store, feed);
  const prompts = new Prompts({agents, hosts, watcher, choices, rules});
  const openChoices = () => choices.open().map((choice) => choices.record(choice));
  choices.sources.set(PROMPT_SOURCE, prompts).set(AGENT_SOURCE, agentQuestions(mailbox));
  choices.on('changed', announce).on('changed', () => publish({choices: openChoices()}));
  directory.additions.push(({id}) => ({choices: choices.open().filter(({agent_id: own}) => own === id).length}));
  watcher.on('judged', prompts.follow);
  reports.granters.push(rules.grant);
  rules.keepOnly(projects.all());
  rules.on('changed', () => publish({allow_rules: rules.all()}));
  projects.on('changed', () => rules.keepOnly(projects.all()));
  feed.on('appended', notifier(config, feed, agents));

  return {
    mailbox,
    choices,
    snapshot: () => ({choices: openChoices(), allow_rules: rules.all()}),
    handlers: {
      ...messageHandlers({agents, directory, mailbox, loops}),
      ...conversationHandlers({stateFolder, agents, directory, noPane, mailbox}),
      ...choiceHandlers({agents, directory, watcher, choices, rules}),
    },
  };
}
