import {agentFiles} from '../agents/agent-files.ts';
import {savedEnvironmentIfAny} from '../agents/environment.ts';
import {secretsIn} from '../agents/recording.ts';
import type {AgentRow} from '../agents/rows.ts';
import {scrubber, type Scrub} from './scrub.ts';

/** A pruned agent's environment is gone, and with it the knowledge of its own secrets. */
export function scrubberFor(stateFolder: string, agent: AgentRow): Scrub {
  return scrubber(secretsIn(savedEnvironmentIfAny(agentFiles(stateFolder, agent))));
}
