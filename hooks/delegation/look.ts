import type {Agent} from '../../daemon-client/records/agent.ts';
import type {ChildOutcome} from '../../daemon-client/records/child.ts';
import type {Mission} from '../../daemon-client/records/mission.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {age} from '../../daemon-client/text.ts';

export interface Look {
  word: string;
  tone: 'good' | 'warning' | 'bad' | 'accent' | 'muted';
}

const OUTCOMES: Record<ChildOutcome, Look> = {
  done: {word: 'done', tone: 'good'},
  blocked: {word: 'blocked', tone: 'warning'},
  no_result: {word: 'no result', tone: 'warning'},
  failed: {word: 'failed', tone: 'bad'},
  timeout: {word: 'timeout', tone: 'bad'},
};

/** How a child's task stands. */
export function outcomeLook({delegation, state}: Agent): Look {
  if (delegation?.outcome) return OUTCOMES[delegation.outcome];
  if (hasEnded(state) || state === 'paused') return {word: 'unfinished', tone: 'muted'};
  return state === 'pending' ? {word: 'queued', tone: 'muted'} : {word: 'at work', tone: 'accent'};
}

/** How an orchestrator's run stands. */
export function missionLook({status, wait}: Mission, now: number): Look {
  if (status !== 'on') return {word: `run ${status}`, tone: status === 'stopped' ? 'warning' : 'muted'};
  return {word: wait ? `wakes ${timeTo(wait.next_wake_at, now)}` : 'orchestrating', tone: 'accent'};
}

/** `in 4m`, or `now` once it is due. */
export function timeTo(instant: string, now: number): string {
  const at = Date.parse(instant);
  return at > now ? `in ${age(now, at)}` : 'now';
}
