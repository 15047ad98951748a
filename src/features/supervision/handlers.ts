import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import type {Finding} from '../../../daemon-client/records/health.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import type {Feed} from '../../platform/store/feed.ts';
import type {AgentsFeature} from '../agents/index.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import type {Projects} from '../checkouts/projects.ts';
import type {Call, Handlers} from '../feature.ts';
import type {MessagesFeature} from '../messages/index.ts';
import type {Governor} from './governor.ts';
import type {Heartbeats} from './heartbeats.ts';
import type {Keeper} from './persistent/keeper.ts';
import type {Remediator} from './remediator.ts';
import {checkoutsOnDisk, configFindings, findings} from './watchdog.ts';

interface Needs
  extends Pick<AgentsFeature, 'agents' | 'directory' | 'announce'>, Pick<MessagesFeature, 'mailbox' | 'choices'> {
  stateFolder: string;
  config: LiveConfig;
  feed: Feed;
  projects: Projects;
  checkouts: Checkouts;
  heartbeats: Heartbeats;
  remediator: Remediator;
  governor: Governor;
  keeper: Keeper;
  boardFindings: () => Finding[];
}

export function supervisionHandlers(needs: Needs): Handlers {
  const {stateFolder, feed, agents, directory, announce, mailbox, choices, heartbeats, remediator, governor} = needs;

  /** Without `enabled`, it only reads. */
  async function heartbeat(input: ParsedInput<'heartbeat.status'>, {caller}: Call, enabled?: boolean) {
    const id = await directory.findOrCaller(input, caller);
    const agent = id === undefined ? undefined : agents.get(id);
    if (enabled !== undefined) {
      const word = enabled ? 'on' : 'off';
      agents.together(() => {
        heartbeats.switch(agent, enabled);
        if (agent) agents.tell(agent, `heartbeat.${word}`, `has its heartbeat ${word}`);
        else feed.append(`heartbeat.${word}`, `The node's heartbeat is ${word}`);
      });
      for (const each of agent ? [agent] : agents.all()) announce(each.id);
    }
    if (agent) return heartbeats.status(agent);

    const live = agents
      .unfinished()
      .filter(({state, project}) => !hasEnded(state) && (input.project ?? project) === project);
    return {...heartbeats.status(undefined), agents: live.map((each) => heartbeats.status(each))};
  }

  return {
    'heartbeat.status': (input, call) => heartbeat(input, call),
    'heartbeat.on': (input, call) => heartbeat(input, call, true),
    'heartbeat.off': (input, call) => heartbeat(input, call, false),

    'agent.remediation': async (input, {caller}) => remediator.status(agents.get(await directory.find(input, caller))),

    'persistent.list': () => needs.keeper.list(),

    watchdog() {
      const fleet = {
        agents: agents.all(),
        choices: choices.open(),
        messagesUnderWay: mailbox.where("settled = 0 AND status = 'sent'"),
        incidents: governor.incidents(),
        declarations: needs.keeper.list(),
        missingProjects: needs.projects.missing(),
        checkouts: checkoutsOnDisk(stateFolder),
        wasDeleted: (id: string) => needs.checkouts.wasDeleted(id) && !needs.checkouts.get(id).pruned_at,
      };
      const projects = needs.projects.all().map(({id}) => id);
      return [...findings(fleet, Date.now()), ...configFindings(needs.config, projects), ...needs.boardFindings()];
    },
  };
}
