import {Refusal} from '../../../daemon-client/errors.ts';
import {isPi} from '../../../daemon-client/pi-types.ts';
import {isActive} from '../../../daemon-client/states.ts';
import {redactSecrets} from '../../platform/guard/redact.ts';
import type {NoPaneHost} from '../../platform/hosts/none/no-pane-host.ts';
import type {Entry} from '../../platform/hosts/none/protocol.ts';
import {isGuest} from '../../platform/hosts/terminal-host.ts';
import {agentFiles, runFiles} from '../agents/agent-files.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {Directory} from '../agents/directory.ts';
import type {AgentRow} from '../agents/rows.ts';
import {paneOf} from '../agents/run-output.ts';
import type {Handlers} from '../feature.ts';
import {guestConversation} from './guest-conversation.ts';
import type {Mailbox} from './mailbox.ts';
import {isBeyondReach} from './readiness.ts';

const QUEUED = {most: 20, length: 200};

interface Needs {
  stateFolder: string;
  agents: AgentTable;
  directory: Directory;
  noPane: NoPaneHost;
  mailbox: Mailbox;
}

/** What the operator would do in a pane, for agents that have none. */
export function conversationHandlers({stateFolder, agents, directory, noPane, mailbox}: Needs): Handlers {
  /** Only as many runs are read as it takes. */
  function latestEntries(agent: AgentRow, limit: number): Entry[] {
    const files = agentFiles(stateFolder, agent);
    const entries: Entry[] = [];
    for (const run of agents.runsWhere('agent_id = ?', agent.id).reverse()) {
      if (entries.length >= limit) break;
      entries.unshift(...noPane.conversation(run.id, runFiles(files, run).folder));
    }
    return entries;
  }

  return {
    async 'agent.conversation'({limit, ...selector}, {caller}) {
      const agent = agents.get(await directory.find(selector, caller));
      if (!isGuest(agent)) refuseIfInPane(agent, `\`caco agent logs ${agent.id}\` shows what it has printed.`);
      const waiting = mailbox.addressees.has(agent.id) ? mailbox.where('agent_id = ? AND settled = 0', agent.id) : [];
      const entries = isGuest(agent) ? await guestConversation(agent.transcript) : latestEntries(agent, limit);
      return {
        entries: entries.slice(-limit).map(redacted),
        queued: waiting.slice(0, QUEUED.most).map(({body, reason}) => ({text: body.slice(0, QUEUED.length), reason})),
      };
    },

    async 'agent.interrupt'(selector, {caller}) {
      const agent = agents.get(await directory.find(selector, caller));
      refuseIfInPane(
        agent,
        isGuest(agent) ? 'Press Esc there.' : `Press Esc in it: \`caco agent attach ${agent.id}\`.`,
      );
      const pane = paneOf(agents.runOf(agent.id));
      if (!pane || !isActive(agent.state)) {
        throw new Refusal('agent_invalid_state', `${agent.name} is ${agent.state}, and has no turn to interrupt`, {
          guidance: `See \`caco agent status ${agent.id}\`.`,
        });
      }
      await noPane.interrupt(pane);
      return directory.describe(agent.id);
    },

    async 'agent.slash'({text, ...selector}, {caller, requestId}) {
      const agent = agents.get(await directory.find(selector, caller));
      if (!isPi(agent.type)) {
        throw new Refusal('invalid_request', `${agent.name} runs ${agent.type}, and only pi takes commands this way`, {
          guidance: `Type it in the pane: \`caco agent attach ${agent.id}\`.`,
        });
      }
      if (isBeyondReach(agent)) {
        throw new Refusal('agent_invalid_state', `${agent.name} is ${agent.state}`, {
          guidance: `\`caco agent resume ${agent.id}\` starts it again.`,
        });
      }
      return mailbox.record(mailbox.post(agent.id, {kind: 'command', sender: 'the operator', body: text, requestId}));
    },
  };
}

function redacted({text, output, ...rest}: Entry): Entry {
  return {...rest, text: redactSecrets(text), output: output && redactSecrets(output)};
}

function refuseIfInPane({name, type, host}: AgentRow, guidance: string): void {
  if (host !== 'none') throw new Refusal('invalid_request', `${name} runs ${type} in a pane`, {guidance});
}
