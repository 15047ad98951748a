export const agentStates = [
  'pending',
  'starting',
  'running',
  'waiting',
  'stale',
  'dormant',
  'paused',
  'recovering',
  'retrying',
  'blocked',
  'completed',
  'failed',
  'stopped',
  'discarded',
] as const;

export type AgentState = (typeof agentStates)[number];

/** The states of an agent whose program is launched and not frozen. */
export const activeStates = ['running', 'waiting', 'stale', 'recovering'] as const satisfies AgentState[];

/** The terminal states. Only an explicit order leaves them. */
export const endedStates = ['completed', 'failed', 'stopped', 'discarded'] as const satisfies AgentState[];

export function isActive(state: AgentState): boolean {
  return (activeStates as readonly AgentState[]).includes(state);
}

export function hasEnded(state: AgentState): boolean {
  return (endedStates as readonly AgentState[]).includes(state);
}
