import type {AgentState} from '../../../daemon-client/states.ts';

/** Whatever an agent that has not ended is doing, it can fail, its work can land, and the operator can end it. */
const ENDINGS = ['completed', 'failed', 'stopped', 'discarded'] as const;
const LIVE = ['running', 'waiting', 'stale', 'recovering'] as const;
const FROM_LIVE = [...LIVE, 'paused', 'dormant', 'retrying', 'blocked', ...ENDINGS] as const;

/** Every change of state that may happen. Each launch goes through `pending`, so that none escapes the ceilings. */
export const transitions: Record<AgentState, readonly AgentState[]> = {
  pending: ['starting', 'dormant', 'blocked', ...ENDINGS],
  starting: [...LIVE, 'dormant', 'retrying', ...ENDINGS],
  running: FROM_LIVE,
  waiting: FROM_LIVE,
  stale: FROM_LIVE,
  recovering: FROM_LIVE,
  dormant: ['pending', 'paused', ...ENDINGS],
  paused: [...LIVE, 'dormant', ...ENDINGS],
  retrying: ['pending', ...ENDINGS],
  blocked: ['pending', 'running', ...ENDINGS],
  completed: ['pending', 'discarded'],
  failed: ['pending', 'retrying', 'completed', 'discarded'],
  stopped: ['pending', 'completed', 'discarded'],
  discarded: ['pending', 'stopped'],
};

export function mayChange(from: AgentState, to: AgentState): boolean {
  return from === to || transitions[from].includes(to);
}
