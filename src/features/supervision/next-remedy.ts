import type {Agent} from '../../../daemon-client/records/agent.ts';
import type {Remedy} from '../../../daemon-client/records/health.ts';
import type {RemediationPolicy} from '../../platform/config/supervision-schema.ts';

const DAY_MS = 24 * 60 * 60_000;
/** A nudge makes a frozen agent look well for a while. If it freezes again this soon, the next step is due. */
const RELAPSE_MS = 60 * 60_000;
const WATCH_ONLY_ROLES = ['controller', 'observer'];

/** Least invasive first. Retries look after an agent that has exited, and the governor after a rate limit. */
const LADDERS: Record<Agent['diagnosis'], readonly Remedy[]> = {
  healthy: [],
  child_exited: [],
  frozen: ['observe', 'notify', 'nudge', 'pause_resume', 'ask_restart'],
  stuck_on_prompt: ['observe', 'notify', 'dismiss'],
  merge_conflict: ['observe', 'notify', 'nudge'],
  rate_limited: ['observe', 'notify'],
  auth_failed: ['observe', 'notify'],
  child_zombie: ['observe', 'notify', 'pause_resume', 'ask_restart'],
};

export interface Attempt {
  diagnosis: Agent['diagnosis'];
  step: Remedy;
  at: string;
}

export interface Patient {
  diagnosis: Agent['diagnosis'];
  since: number;
  role: string;
  /** Its dialog has an option that grants and changes nothing. */
  canDismiss: boolean;
  /** Oldest first. */
  attempts: readonly Attempt[];
}

export type Plan = {step: Remedy; at: number; reason: string} | {step: null; reason: string};

export function nextRemedy(patient: Patient, policy: RemediationPolicy, now: number): Plan {
  const {diagnosis, since, role, attempts} = patient;
  if (!policy.enabled) return {step: null, reason: 'remediation is off'};
  if (LADDERS[diagnosis].length === 0) return {step: null, reason: 'there is nothing to remedy'};

  const start = diagnosis === 'frozen' ? since - RELAPSE_MS : since;
  const tried = attempts.filter((attempt) => attempt.diagnosis === diagnosis && Date.parse(attempt.at) >= start);
  const isWatchOnly = diagnosis === 'frozen' && WATCH_ONLY_ROLES.includes(role);
  const ladder = isWatchOnly ? (['observe'] as const) : LADDERS[diagnosis];
  const highest = ladder.findLastIndex((rung) => tried.some((attempt) => attempt.step === rung));
  const step = ladder.slice(highest + 1).find((rung) => isAllowed(rung, patient, policy));
  if (!step) {
    return {
      step: null,
      reason: isWatchOnly ? `a ${role} is only watched` : 'every step that is allowed has been tried',
    };
  }

  const acted = attempts.filter((attempt) => touchesAgent(attempt.step) && now - Date.parse(attempt.at) < DAY_MS);
  if (touchesAgent(step) && acted.length >= policy.max_attempts) {
    return {step: null, reason: `it has had its ${policy.max_attempts} attempts for one day`};
  }
  const last = Math.max(since, ...attempts.slice(-1).map(({at}) => Date.parse(at)));
  return {
    step,
    at: last + policy.cooldown_secs * 1000,
    reason: `the least invasive step that is left for ${diagnosis}`,
  };
}

function touchesAgent(step: Remedy): boolean {
  return step !== 'observe' && step !== 'notify';
}

function isAllowed(step: Remedy, {canDismiss}: Patient, policy: RemediationPolicy): boolean {
  const allowed: Record<Remedy, boolean> = {
    observe: true,
    notify: true,
    nudge: policy.allow_nudge,
    dismiss: policy.allow_dismiss && canDismiss,
    pause_resume: policy.allow_pause_resume,
    ask_restart: policy.allow_restart,
  };
  return allowed[step];
}
