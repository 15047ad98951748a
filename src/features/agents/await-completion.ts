import {once} from 'node:events';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {Agent} from '../../../daemon-client/records/agent.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import type {AgentTable} from './agent-table.ts';

/** Resolves to the record of an agent that has completed, and refuses on any other end, or none in time. */
export async function awaitCompletion(
  agents: AgentTable,
  id: string,
  seconds: number,
  describe: (id: string) => Agent,
): Promise<Agent> {
  const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
  try {
    while (!hasEnded(agents.get(id).state)) await once(agents, 'changed', {signal});
  } catch (error) {
    if (!signal.aborted) throw error;
  }

  const agent = describe(id);
  if (agent.state === 'completed') return agent;
  const [code, next] = hasEnded(agent.state)
    ? (['agent_not_completed', `\`caco agent logs ${id}\` shows what it printed.`] as const)
    : (['agent_unfinished', `It goes on. \`caco agent status ${id}\` follows it.`] as const);
  throw new Refusal(code, `${agent.name} is ${agent.state}: ${agent.reason}`, {guidance: next, agent});
}
