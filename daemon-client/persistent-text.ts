import type {Persistent} from './records/persistent.ts';
import {clockTime} from './text.ts';

export const NO_PERSISTENT_AGENTS = 'No agent is declared under agents.persistent in config.yaml.';

export function persistentStanding({state, restart_at: restartAt, problem}: Persistent): string {
  if (problem) return `cannot start: ${problem}`;
  return restartAt ? `${state}; restarts at ${clockTime(restartAt)}` : (state ?? 'about to start');
}
