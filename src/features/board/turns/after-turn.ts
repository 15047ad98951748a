import type {TurnStatus} from '../../../../daemon-client/records/role.ts';
import {duration} from '../../../../daemon-client/text.ts';
import type {TurnPolicy} from '../../../platform/config/board-schema.ts';

export interface TurnFacts {
  status: TurnStatus;
  detail: string;
  /** Its bead has gone on, so there is nothing to try again. */
  hasHandedOn: boolean;
  /** The turns before it for the same piece of work, oldest first, since the operator last stepped in. */
  earlier: readonly TurnStatus[];
}

export type Verdict = {reason: string} & ({next: 'rest' | 'escalate'} | {next: 'retry'; afterSecs: number});

const FAULTS: readonly TurnStatus[] = ['error', 'timed_out', 'stalled'];

/** What follows a turn. Waiting helps with a rate limit, may help with an error, and never helps with a login. */
export function afterTurn({status, detail, hasHandedOn, earlier}: TurnFacts, policy: TurnPolicy): Verdict {
  if (status === 'done' || status === 'interrupted' || hasHandedOn) return {next: 'rest', reason: detail};
  if (status === 'auth_failed' || status === 'model_unavailable') return {next: 'escalate', reason: detail};

  if (status === 'rate_limited') {
    const inARow = earlier.length - 1 - earlier.findLastIndex((one) => one !== 'rate_limited');
    const afterSecs = Math.min(policy.rate_limit_secs * 2 ** Math.min(inARow, 32), policy.rate_limit_max_secs);
    return {next: 'retry', afterSecs, reason: `rate limited: ${detail}; it tries again after ${duration(afterSecs)}`};
  }

  const faults = earlier.slice(earlier.lastIndexOf('done') + 1).filter((one) => FAULTS.includes(one)).length;
  const afterSecs = policy.retry_secs[faults];
  if (afterSecs === undefined)
    return {next: 'escalate', reason: faults > 0 ? `${detail}; that was try ${faults + 1}` : detail};
  const retry = `retry ${faults + 1} of ${policy.retry_secs.length} after ${duration(afterSecs)}`;
  return {next: 'retry', afterSecs, reason: `${detail}; ${retry}`};
}
