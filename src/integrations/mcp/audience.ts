import {setTimeout as delay} from 'node:timers/promises';
import type {Command} from '../../../daemon-client/catalog/index.ts';
import {HERD_GUIDANCE} from '../../../daemon-client/herd-text.ts';
import {isPi} from '../../../daemon-client/pi-types.ts';
import type {Agent} from '../../../daemon-client/records/agent.ts';
import type {Caller} from './call-tool.ts';

const PATIENCE_MS = 3000;

const FOR_AGENTS =
  'Caco runs you beside other agents. These tools set your status, send messages, ask the operator and land your ' +
  'work (agent_complete). They work even where a sandbox stops the `caco` command.';
const FOR_CHILDREN =
  'Caco runs you beside other agents, on a task that was delegated to you. These tools work even where a sandbox ' +
  'stops the `caco` command.';
export const FOR_OPERATOR =
  'Caco runs a fleet of coding agents. These tools start, watch and steer them, and land their work.';

const CHILD_TOOLS = ['agent.result', 'agent.ask'];
const LANDING_TOOLS = ['agent.complete', 'agent.reintegrate', 'agent.rebase', 'landing.plan'];
/** These are for the orchestrator's user, and not for its model. */
const USERS_TOOLS = ['agi.on', 'agi.off', 'agi.edit', 'agi.stop', 'agi.trace', 'agi.status'];

/** What decides which tools an agent is offered. Each takes up its context. */
export interface Audience {
  hasBoard: boolean;
  child: string | undefined;
  hasParent: boolean;
  mayHerd: boolean;
  orchestrates: boolean;
}

/** Where the daemon does not answer at once, the agent's variables say what it was at its launch. */
export async function audienceOf(caller: Caller): Promise<Audience> {
  const {CACO_CHILD, CACO_PARENT_ID, CACO_ORCHESTRATE, CACO_PROFILE_NO_HERD} = process.env;
  const [hasBoard = true, agent] = await Promise.all([promptly(isBoardInUse(caller)), promptly(recordOf(caller))]);
  const child = agent?.delegation?.policy ?? (CACO_CHILD || undefined);
  // Caco's extension gives pi these tools as its own.
  const delegates = !child && !(agent && isPi(agent.type));
  return {
    ...{hasBoard, child, hasParent: Boolean(agent?.parent ?? CACO_PARENT_ID)},
    mayHerd: delegates && !CACO_PROFILE_NO_HERD,
    orchestrates: delegates && (agent ? (agent.mission?.status ?? 'off') !== 'off' : Boolean(CACO_ORCHESTRATE)),
  };
}

export function isOfBoard({words: [group = '']}: Command): boolean {
  return ['bd', 'role', 'stand', 'driven-log'].includes(group);
}

export function isHerdTool({words, operation}: Command): boolean {
  return words[0] === 'herd' && operation.callers !== 'operator';
}

export function isOrchestratorTool({name, words}: Command): boolean {
  return (words[0] === 'agi' || name === 'wait-for-agent') && !USERS_TOOLS.includes(name);
}

export function isOffered(command: Command, audience: Audience): boolean {
  const {name, operation} = command;
  if (operation.callers === 'operator' || USERS_TOOLS.includes(name)) return false;
  // Where there is no board yet, an agent is offered only the tool that begins one.
  if (isOfBoard(command)) return audience.hasBoard || name === 'bd.create';
  if (isHerdTool(command)) return audience.mayHerd;
  if (isOrchestratorTool(command)) return audience.orchestrates;
  if (CHILD_TOOLS.includes(name)) return audience.child === 'herd';
  if (name === 'choices.ask') return audience.child !== 'herd';
  return !(audience.hasParent && LANDING_TOOLS.includes(name));
}

export function instructionsFor({child, mayHerd}: Audience): string {
  if (child) return FOR_CHILDREN;
  return mayHerd ? `${FOR_AGENTS}\n\n${HERD_GUIDANCE}` : FOR_AGENTS;
}

function promptly<Answer>(asked: Promise<Answer>): Promise<Answer | undefined> {
  return Promise.race([asked.catch(() => undefined), delay(PATIENCE_MS, undefined, {ref: false})]);
}

async function recordOf({client, agentId}: Caller): Promise<Agent | undefined> {
  return agentId === undefined ? undefined : client.call('agent.status', {agent: agentId});
}

async function isBoardInUse({client}: Caller): Promise<boolean> {
  const [{queues}, roles] = await Promise.all([client.call('bd.status', {}), client.call('role.list', {})]);
  return roles.length > 0 || queues.some(({count}) => count > 0);
}
