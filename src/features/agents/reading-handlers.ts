import {Refusal} from '../../../daemon-client/errors.ts';
import type {Hosts} from '../../platform/hosts/hosts.ts';
import type {Feed} from '../../platform/store/feed.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import type {Handlers} from '../feature.ts';
import {agentFiles} from './agent-files.ts';
import type {AgentTable} from './agent-table.ts';
import type {Directory} from './directory.ts';
import {paneOfFork, type ForkPanes} from './forks/fork-panes.ts';
import {bootstrapLog, capturePane, joinRuns, lastLines, paneOf, savedOutput} from './run-output.ts';

interface Needs {
  stateFolder: string;
  feed: Feed;
  agents: AgentTable;
  directory: Directory;
  checkouts: Checkouts;
  hosts: Hosts;
  forkPanes: ForkPanes;
}

export function readingHandlers({stateFolder, feed, agents, directory, checkouts, hosts, forkPanes}: Needs): Handlers {
  return {
    'agent.list': ({all, project, state}) =>
      agents
        .all()
        .filter((agent) => (state ? agent.state === state : all || agent.state !== 'discarded'))
        .filter((agent) => project === undefined || agent.project === project)
        .map((agent) => directory.record(agent)),

    async 'agent.logs'({lines, bootstrap, color, fork, ...selector}, {caller}) {
      const id = await directory.find(selector, caller);
      const files = agentFiles(stateFolder, agents.get(id));
      if (bootstrap) return {text: lastLines(bootstrapLog(files), lines)};
      if (fork) {
        const shown = await forkPanes.capture(forkPanes.find(id, fork), {history: lines, color});
        return {text: lastLines(shown ?? '', lines)};
      }

      const run = agents.runOf(id);
      const live = await capturePane(hosts, run, {history: lines, color});
      const text = live === undefined ? savedOutput(files) : joinRuns(savedOutput(files), run, live);
      return {text: lastLines(text.trim() ? text : (agents.get(id).last_output ?? ''), lines)};
    },

    async 'agent.diff'(input, {caller}) {
      const {turn, path, binary, max_diff_bytes: maxBytes, skip_huge: skipHuge} = input;
      if (turn && input.new) {
        throw new Refusal('invalid_request', 'A diff shows one turn or what is new', {guidance: 'Give one of them.'});
      }
      const agent = agents.get(await directory.find(input, caller));
      const view = {path, skipHuge, patch: input.summary_only ? undefined : {maxBytes, binary}};
      return checkouts.diff(checkouts.idFor(agent, input.friend), view, turn ? {turn} : input.new ? 'new' : 'unlanded');
    },

    async 'agent.checkpoints'(input, {caller}) {
      return checkouts.kept.of(agents.get(await directory.find(input, caller)).checkout_id);
    },

    async 'agent.terminal'(input, {caller}) {
      const {id, name, state, type, host} = agents.get(await directory.find(input, caller));
      if (host === 'none') {
        throw new Refusal('invalid_request', `${name} runs ${type}, which has no terminal`, {
          guidance: `\`caco agent attach ${id}\`, without --raw, shows its conversation.`,
        });
      }
      const pane = input.fork ? paneOfFork(forkPanes.find(id, input.fork)) : paneOf(agents.runOf(id));
      if (pane) return hosts.of(pane).attachCommand(pane);
      throw new Refusal('agent_invalid_state', `${name} is ${state}, and has no terminal`, {
        guidance: `\`caco agent logs ${id}\` shows what it printed, and \`caco agent resume ${id}\` starts it again.`,
      });
    },

    async feed({limit, after, agent, project}, {caller}) {
      const agentId = agent === undefined ? undefined : await directory.find({agent, project}, caller);
      return feed.read({limit, after, agentId, project});
    },
  };
}
