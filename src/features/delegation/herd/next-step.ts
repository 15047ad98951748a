import type {ChildOutcome} from '../../../../daemon-client/records/child.ts';
import {hasEnded, isActive} from '../../../../daemon-client/states.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {isBeyondReach} from '../../messages/readiness.ts';
import type {ChildRow} from './herd-table.ts';

/** An extension may follow a turn with another at once. */
const AFTER_TURN_MS = 1000;
/** A CLI may show an empty input box before it takes its first prompt. */
const BEFORE_FIRST_TURN_MS = 15_000;
/** A command has no turns, so its report counts once it has stopped changing. */
const AFTER_WRITE_MS = 2000;

export interface Facts {
  agent: AgentRow;
  child: Pick<ChildRow, 'outcome' | 'question' | 'rescue'>;
  question: string | undefined;
  hasResult: boolean;
  hasEndedTurn: boolean;
  hasHadTurn: boolean;
  /** A message is on its way to it, so another turn will follow. */
  hasMail: boolean;
  /** For how long its activity, its mail and its report have been as they are. */
  calmMs: number;
  isOverdue: boolean;
  mayRescue: boolean;
}

export type Step =
  | {next: 'wait'}
  | {next: 'unblock'}
  | {next: 'rescue'; cause: NonNullable<ChildRow['rescue']>}
  | {next: 'settle'; outcome: ChildOutcome; reason?: string | undefined};

const WAIT: Step = {next: 'wait'};

const REASONS = {no_result: 'It ended its turn with no report.', timeout: 'Its time ran out.'};
const LATE = 'It reported only once its time had run out, so its work may be unfinished.';

/** What to do about a child that has work left. A question comes before a report, and a report before the rest. */
export function nextStep(facts: Facts): Step {
  const {agent, child, question, hasResult} = facts;
  if (agent.intent) return WAIT;
  const hasGone = isBeyondReach(agent);
  const wasStopped = hasGone && (agent.state === 'stopped' || agent.state === 'discarded');
  if (question !== undefined && !wasStopped) {
    return child.outcome === 'blocked' && child.question === question ? WAIT : {next: 'settle', outcome: 'blocked'};
  }
  if (child.outcome === 'blocked' && !wasStopped) return {next: 'unblock'};

  const done: Step = {next: 'settle', outcome: 'done', reason: child.rescue === 'timeout' ? LATE : undefined};
  if (hasGone) return hasResult ? done : afterEnd(facts);
  if (hasResult && isThrough(facts)) return done;
  if (hasResult && facts.isOverdue && child.rescue) return done;

  const cause = child.rescue ?? (facts.isOverdue ? 'timeout' : 'no_result');
  if (!facts.isOverdue && !hasGivenUp(facts)) return WAIT;
  if (hasResult) return {...done, reason: 'Its time ran out while it was still at work, so the report may be a draft.'};
  if (!child.rescue && facts.mayRescue) return {next: 'rescue', cause};
  return {next: 'settle', outcome: cause, reason: REASONS[cause]};
}

/** Time that a child spends queued, paused or waiting for an answer is not counted against it. */
export function isOnTheClock({state, activity}: AgentRow, {outcome}: Pick<ChildRow, 'outcome'>): boolean {
  return outcome === null && activity !== 'asking' && state !== 'pending' && state !== 'paused' && !hasEnded(state);
}

function afterEnd({agent: {state, reason}, child: {rescue}}: Facts): Step {
  if (rescue === 'timeout') return {next: 'settle', outcome: 'timeout', reason: REASONS.timeout};
  const outcome = state === 'completed' ? 'no_result' : 'failed';
  return {next: 'settle', outcome, reason: `It is ${state}, with no report: ${reason}.`};
}

function isThrough({agent: {type, state, activity}, hasEndedTurn, hasMail, calmMs}: Facts): boolean {
  if (hasMail || !(isActive(state) || state === 'dormant')) return false;
  if (type === 'command' && activity === 'unknown') return calmMs >= AFTER_WRITE_MS;
  return hasEndedTurn && calmMs >= AFTER_TURN_MS;
}

/** One whose provider limits or refuses it has not: the governor or the operator will have it try again. */
function hasGivenUp(facts: Facts): boolean {
  const {agent, child, hasHadTurn, calmMs} = facts;
  if (!isThrough(facts) || (agent.activity !== 'idle' && agent.state !== 'dormant')) return false;
  if (agent.diagnosis === 'rate_limited' || agent.diagnosis === 'auth_failed') return false;
  // A command gives no receipt, so it may not have read its rescue yet.
  if (agent.type === 'command') return child.rescue === null;
  return hasHadTurn || calmMs >= BEFORE_FIRST_TURN_MS;
}
