import {join} from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {isHeadless} from '../../../../daemon-client/pi-types.ts';
import {forkTypes, type AgentType} from '../../../../daemon-client/records/agent.ts';
import {isActive} from '../../../../daemon-client/states.ts';
import type {Hosts} from '../../../platform/hosts/hosts.ts';
import {cliOf, runtimes} from '../../../platform/runtimes/index.ts';
import {agentFiles, forkFiles} from '../agent-files.ts';
import {newId, type AgentTable} from '../agent-table.ts';
import type {Launcher} from '../launcher.ts';
import type {LineageTable} from '../lineage/lineage-table.ts';
import {savedTraits} from '../profiles/traits-file.ts';
import {settingsOf, type AgentRow} from '../rows.ts';
import {lastLines} from '../run-output.ts';
import {tokenHash} from '../tokens.ts';
import {readSentinels} from '../wrapper.ts';
import type {ForkPanes} from './fork-panes.ts';
import type {ForkRow, ForkTable} from './fork-table.ts';

const MOST_OPEN = 8;
/** A CLI that has reported nothing counts as started once it has lasted this long. */
const SETTLE_MS = 1500;
const POLL_MS = 40;

type Order = Pick<ParsedInput<'agent.fork'>, 'type' | 'model' | 'prompt'> & {requestId: string | undefined};

export interface ForkNeeds {
  stateFolder: string;
  agents: AgentTable;
  forks: ForkTable;
  forkPanes: ForkPanes;
  lineage: LineageTable;
  launcher: Launcher;
  hosts: Hosts;
}

/** Resolves when the fork's program is up. It must be the agent's turn. */
export async function openFork(agent: AgentRow, order: Order, needs: ForkNeeds): Promise<ForkRow> {
  const {stateFolder, agents, forks, lineage, launcher, hosts} = needs;
  const [earlier] = order.requestId === undefined ? [] : forks.where('request_id = ?', order.requestId);
  if (earlier) return earlier;

  const type = order.type ?? cliOf(agent.type);
  checkFork(agent, type, forks.openOf(agent.id).length);
  const twin = twinOf(agent, type, order.model);
  const {conversation} = type === cliOf(agent.type) ? await launcher.recall(agent) : {};
  const prompt = conversation ? (order.prompt ?? '') : introduction(agent, order.prompt);

  const number = forks.where('agent_id = ?', agent.id).length + 1;
  const files = agentFiles(stateFolder, agent);
  const ownFiles = forkFiles(files, {number});
  const withOwnWrapper = {...files, wrapper: join(ownFiles.folder, 'init.sh')};
  const start = {prompt, conversation, fork: true};
  const {plan, token, request} = await launcher.prepare(twin, withOwnWrapper, ownFiles, start);

  // Stored first, so that recovery finds the pane.
  const id = twin.run_id;
  agents.together(() => {
    forks.add({
      ...{id, agent_id: agent.id, number, type, model: twin.model},
      ...{request_id: order.requestId ?? null, token_hash: tokenHash(token), session_id: plan.conversation?.id ?? null},
    });
    const memory = conversation ? 'with its conversation' : 'with its goal and a new conversation';
    const reason = `fork ${number} (${type}), ${memory}`;
    lineage.record({transition: 'fork', from: agent.id, source: 'operator', reason});
    agents.tell(agent, 'fork.opened', `has ${reason}`);
    const traits = type === cliOf(agent.type) ? undefined : savedTraits(stateFolder, agent);
    for (const line of traits ? runtimes[type].unenforced(traits, []) : []) {
      agents.warn(agent.id, `Not enforced in fork ${number}: ${line}`);
    }
  });
  // A host shows all of a session's terminals the same pane, so a fork has a session to itself.
  const pane = await hosts.of(agent).launch({...request, session: `${request.session}-fork-${number}`});
  forks.update(id, {pane: JSON.stringify(pane)});
  await awaitProgram(id, needs);
  return forks.get(id);
}

function checkFork({id, name, state, type: own}: AgentRow, type: AgentType, open: number): void {
  if (isHeadless(own)) {
    throw new Refusal('invalid_request', `${name} runs ${own}, which has no pane to fork`, {
      guidance: `\`caco agent wip-handoff ${id}\` gives a copy of its work to a new agent.`,
    });
  }
  if (!isActive(state)) {
    throw new Refusal('agent_invalid_state', `${name} is ${state}`, {
      guidance: `Only a running agent can be forked. \`caco agent resume ${id}\` starts one that has ended.`,
    });
  }
  if (!(forkTypes as readonly AgentType[]).includes(type)) {
    throw new Refusal('invalid_request', `An agent of the type ${type} cannot copy its conversation`, {
      guidance: `Open another CLI in its checkout with --type ${forkTypes.join('|')}.`,
    });
  }
  if (open >= MOST_OPEN) {
    throw new Refusal('agent_invalid_state', `${name} has ${MOST_OPEN} forks, which is the limit`, {
      guidance: `Close one with \`caco agent unfork ${id} --fork N\`.`,
    });
  }
}

/** The agent as its fork is launched. A model and arguments are named for one CLI, and do not follow it to another. */
function twinOf(agent: AgentRow, type: AgentType, model: string | undefined): AgentRow {
  const settings = settingsOf(agent);
  const isSame = type === cliOf(agent.type);
  return {
    ...agent,
    type,
    run_id: newId(),
    model: model ?? (isSame ? agent.model : null),
    launch_settings: JSON.stringify(isSame ? settings : {...settings, args: []}),
  };
}

function introduction({goal}: AgentRow, prompt: string | undefined): string {
  return [
    '[caco-fork] You have joined another agent in its checkout, and it may be changing files there now.',
    goal && `Its goal, which is not yours to carry out unless you are asked, is:\n\n${goal}`,
    prompt ? `Your task:\n\n${prompt}` : "Wait for the operator's instruction.",
  ]
    .filter(Boolean)
    .join('\n\n');
}

async function awaitProgram(id: string, {forks, forkPanes}: ForkNeeds): Promise<void> {
  const fork = forks.get(id);
  const exitCode = () => readSentinels(forkPanes.filesOf(fork)).exitCode;
  const deadline = performance.now() + SETTLE_MS;
  while (exitCode() === undefined && !forks.get(id).transcript && performance.now() < deadline) await delay(POLL_MS);
  if (exitCode() === undefined) return;

  const output = lastLines((await forkPanes.capture(fork, {history: 100})) ?? '', 12);
  await forkPanes.close(id, `as its program exited with code ${exitCode()}`);
  const {title, program} = runtimes[fork.type];
  throw new Refusal(
    'agent_start_failed',
    `The fork failed to start: ${title} exited with code ${exitCode()}\n${output}`,
    {
      guidance: `The agent itself goes on. If ${title} is missing, install it with \`${program?.install}\`.`,
    },
  );
}
