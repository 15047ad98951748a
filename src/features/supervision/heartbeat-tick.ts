import type {AgentRow} from '../agents/rows.ts';
import type {HeartbeatSetting} from './heartbeat-setting.ts';

const DEFAULT_PROMPT =
  'If your goal is not reached, carry on. If it is, say so in one line. The command "caco msg inbox" lists your messages.';

export interface TickFacts extends Pick<AgentRow, 'type' | 'activity'> {
  /** The conditions that hold. One that cannot be known does not. */
  met: readonly string[];
  isLastWaiting: boolean;
  /** The agent's `CACO_PI_HEARTBEAT_PROMPT`. */
  piPrompt: string | undefined;
}

/** What one tick does. Only one with a `body` reaches the agent, and so costs a model turn. */
export function tickOutcome(
  {conditions, prompt}: HeartbeatSetting,
  facts: TickFacts,
): {outcome: string; body?: string} {
  if (conditions.length > 0 && !conditions.some((condition) => facts.met.includes(condition))) {
    return {outcome: 'empty: no condition holds'};
  }
  if (facts.activity === 'working') return {outcome: 'empty: it was at work'};
  if (facts.isLastWaiting) return {outcome: 'empty: the last one still waits'};

  const body = prompt ?? (facts.type === 'pi' ? facts.piPrompt : DEFAULT_PROMPT);
  return body ? {outcome: 'queued a message', body} : {outcome: 'a receipt only: pi has no heartbeat prompt'};
}

export function whySuppressed({enabled}: HeartbeatSetting, {state, diagnosis}: AgentRow): string | null {
  if (!enabled) return 'it is off';
  if (!['running', 'waiting', 'stale'].includes(state)) return `the agent is ${state}`;
  if (diagnosis === 'rate_limited') return 'its provider limits it';
  return diagnosis === 'auth_failed' ? 'its provider refuses it' : null;
}
