import type {AgentRow} from '../../agents/rows.ts';
import {isBeyondReach} from '../../messages/readiness.ts';

/** A CLI writes its last reply a little after its hook has told of the turn's end. */
export const REST_MS = {withReport: 1000, without: 5000};

export interface WorkerFacts {
  agent: Pick<AgentRow, 'type' | 'state' | 'reason' | 'resume_on_up' | 'diagnosis' | 'concern'>;
  /** Its last words, if it has been told nothing since. */
  report: string | undefined;
  /** It has said or done something since it was started or resumed. */
  hasBegun: boolean;
  /** How long it has been idle, with no message on its way to it. */
  restedMs: number | undefined;
  /** What it asks. A request for permission is the operator's, and is not among these. */
  question: string | undefined;
}

export type Verdict =
  | {phase: 'active'; attention: string | null}
  | {phase: 'done'; reason: string; report: string}
  | {phase: 'failed' | 'stopped'; reason: string};

export const QUESTION = 'it asks: ';
const NO_REPORT = 'it ended its turn with no report';

/** What has become of an active worker. Nothing here depends on how long it has worked, or on what it has spent. */
export function verdictOn(facts: WorkerFacts): Verdict {
  const {agent, report, restedMs = -1} = facts;
  const done = report ? ({phase: 'done', reason: 'it has reported', report} as const) : undefined;
  if (isBeyondReach(agent)) {
    if (agent.state === 'completed') return done ?? {phase: 'failed', reason: 'it ended with no report'};
    return {phase: agent.state === 'failed' ? 'failed' : 'stopped', reason: agent.reason};
  }

  const trouble = troubleOf(facts);
  // A command has finished when it exits.
  if (trouble || agent.type === 'command') return {phase: 'active', attention: trouble ?? null};
  if (done && restedMs >= REST_MS.withReport) return done;
  return {phase: 'active', attention: facts.hasBegun && restedMs >= REST_MS.without ? NO_REPORT : null};
}

function troubleOf({agent: {diagnosis, concern}, question, restedMs}: WorkerFacts): string | undefined {
  if (question !== undefined) return QUESTION + question;
  // While its turn lasts, a CLI that is limited tries again by itself.
  const hasGivenUp = diagnosis === 'rate_limited' && restedMs !== undefined;
  return hasGivenUp || diagnosis === 'auth_failed' || diagnosis === 'frozen' ? (concern ?? diagnosis) : undefined;
}
