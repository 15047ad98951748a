import type {Declaration} from '../../../platform/config/persistent-schema.ts';
import {secondsAfter} from '../../../platform/time.ts';
import type {Ending} from '../../agents/endings.ts';
import {PAUSED_BY_OPERATOR} from '../../agents/lifecycle.ts';
import type {AgentRow} from '../../agents/rows.ts';

type Policy = Pick<Declaration, 'restart' | 'restart_backoff_secs'>;
type Standing = Pick<AgentRow, 'state' | 'reason' | 'state_since' | 'intent' | 'resume_on_up' | 'completion'>;

export interface Revival {
  how: 'resume' | 'recreate';
  at: string;
}

/** A persistent agent is retried after each crash, however many there have been. */
export function afterPersistentCrash(ending: Ending, policy: Policy, now: number): Ending {
  if (policy.restart === 'never') return ending;
  const reason = `${ending.reason}; it is persistent, and restarts after ${policy.restart_backoff_secs} s`;
  return {...ending, state: 'retrying', reason, retryAt: secondsAfter(now, policy.restart_backoff_secs)};
}

/** How and when an agent comes back that is not running, and awaits no retry. */
export function revivalOf(agent: Standing, policy: Policy, hasCheckout: boolean): Revival | undefined {
  if (policy.restart !== 'always' || agent.intent || agent.resume_on_up) return undefined;
  const at = secondsAfter(Date.parse(agent.state_since), policy.restart_backoff_secs);
  switch (agent.state) {
    case 'paused':
      // A budget's pause would only come again, after more had been spent.
      return agent.reason === PAUSED_BY_OPERATOR ? {how: 'resume', at} : undefined;
    case 'completed':
      // Once it has delivered its work, its next round starts from the target branch as that now is.
      return {how: hasCheckout && agent.reason !== agent.completion ? 'resume' : 'recreate', at};
    case 'stopped':
    case 'failed':
      return {how: hasCheckout ? 'resume' : 'recreate', at};
    case 'discarded':
      return {how: 'recreate', at};
    default:
      return undefined;
  }
}
