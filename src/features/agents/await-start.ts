import {once} from 'node:events';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {Agent} from '../../../daemon-client/records/agent.ts';
import type {AgentTable} from './agent-table.ts';
import {isSlowToStart} from './run-observer.ts';

/** Resolves when the latest run is ready, queued or merely slow, and refuses if it ended before it was ready. */
export async function awaitStart(agents: AgentTable, id: string, describe: (id: string) => Agent): Promise<void> {
  while (agents.get(id).state === 'starting' && !isSlowToStart(agents, id)) await once(agents, 'changed');

  const run = agents.runOf(id);
  if (run.phase !== 'ended' || run.ready_at || agents.get(id).driver) return;
  const agent = describe(id);
  const guidance = `\`caco agent resume ${id}\` tries again`;
  if (agent.state !== 'failed') {
    throw new Refusal('agent_start_interrupted', `${agent.name} was ${agent.state} while it started`, {
      guidance: `${guidance}.`,
      agent,
    });
  }
  const output = agent.last_output && agent.last_output !== agent.reason ? `\n${agent.last_output}` : '';
  throw new Refusal('agent_start_failed', `${agent.name} failed to start: ${agent.reason}${output}`, {
    guidance: `${guidance}, and \`caco agent logs ${id} --bootstrap\` shows the steps.`,
    agent,
  });
}
