import {isOnDemand, isPi} from '../../../daemon-client/pi-types.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {HeartbeatSetting} from './heartbeat-setting.ts';

const DEFAULT_PROMPT =
  'If your goal is not reached, carry on. If it is, say so in one line. The command "caco msg inbox" lists your messages.';

export const RECEIPT_ONLY = 'a receipt only: pi has no heartbeat prompt';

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
): {outcome: string; body?: string; isReceipt?: true} {
  if (conditions.length > 0 && !conditions.some((condition) => facts.met.includes(condition))) {
    return {outcome: 'empty: no condition holds'};
  }
  if (facts.activity === 'working') return {outcome: 'empty: it was at work'};
  if (facts.isLastWaiting) return {outcome: 'empty: the last one still waits'};

  const usual = isPi(facts.type) && facts.type !== 'pi-daemon' ? undefined : DEFAULT_PROMPT;
  const body = prompt ?? (facts.piPrompt || usual);
  return body ? {outcome: 'queued a message', body} : {outcome: RECEIPT_ONLY, isReceipt: true};
}

export function whySuppressed({enabled}: HeartbeatSetting, {state, diagnosis, type, driver}: AgentRow): string | null {
  if (!enabled) return 'it is off';
  if (driver) return 'the board drives it';
  // The heartbeat that wakes an agent must not be withdrawn while it starts.
  const isBetweenTurns = isOnDemand(type) && ['dormant', 'pending', 'starting'].includes(state);
  if (!['running', 'waiting', 'stale'].includes(state) && !isBetweenTurns) return `the agent is ${state}`;
  if (diagnosis === 'rate_limited') return 'its provider limits it';
  return diagnosis === 'auth_failed' ? 'its provider refuses it' : null;
}
