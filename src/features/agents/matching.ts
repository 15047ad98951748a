import {Refusal} from '../../../daemon-client/errors.ts';
import {declarationId} from './declarations.ts';
import {fullId, type AgentRow} from './rows.ts';

type Named = Pick<AgentRow, 'id' | 'node' | 'project' | 'name' | 'state'> & Partial<Pick<AgentRow, 'persistent'>>;

const fold = (text: string) => text.normalize().toLowerCase();

/** From the surest way to name an agent to the loosest. The first that matches any agent decides. */
const WAYS: ((agent: Named, text: string) => boolean)[] = [
  (agent, text) => fullId(agent) === text || agent.id === text.toLowerCase(),
  ({node, persistent}, text) => Boolean(persistent && declarationId(node, persistent) === text),
  (agent, text) => agent.name === text,
  (agent, text) => fold(agent.name) === fold(text),
  (agent, text) =>
    agent.id.startsWith(text.toLowerCase()) || (text.split(':').length === 3 && fullId(agent).startsWith(text)),
  (agent, text) => fold(agent.name).endsWith(fold(text)),
  (agent, text) => fold(agent.name).includes(fold(text)),
];

/** The agents that a text could mean. A discarded agent gives way to one that is not. */
export function matchAgents<Agent extends Named>(agents: readonly Agent[], text: string): Agent[] {
  const matches = WAYS.map((way) => agents.filter((agent) => way(agent, text))).find(({length}) => length > 0) ?? [];
  const kept = matches.filter(({state}) => state !== 'discarded');
  return kept.length > 0 ? kept : matches;
}

export function onlyMatch<Agent extends Named>(matches: readonly Agent[], text: string): Agent {
  const [first] = matches;
  if (!first) {
    throw new Refusal('agent_not_found', `No agent matches ${text}`, {guidance: '`caco agent list --all` shows them.'});
  }
  if (matches.length === 1) return first;

  const candidates = matches.map((agent) => ({
    id: agent.id,
    full_id: fullId(agent),
    name: agent.name,
    state: agent.state,
  }));
  const some = candidates.slice(0, 5).map(({id, name}) => `${name} (${id})`);
  throw new Refusal('agent_ambiguous', `${matches.length} agents match ${text}`, {
    guidance: `Name one by its ID: ${some.join(', ')}${matches.length > some.length ? ', …' : '.'}`,
    candidates,
  });
}
