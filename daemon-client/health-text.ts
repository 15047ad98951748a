import type {Diagnosis, Heartbeat, Remediation} from './records/health.ts';
import {clockTime, duration, oneLine} from './text.ts';

/** Labels and their values, as the CLI prints them and the Health tab shows them. */
export type Facts = Record<string, string | null>;

export function diagnosisFacts({diagnosis, activity, screen, input, evidence}: Diagnosis): Facts {
  return {
    diagnosis,
    activity,
    screen: input === 'absent' ? screen : `${screen}, with ${input === 'empty' ? 'an empty input box' : 'a draft'}`,
    evidence: evidence.map(({source, rule, text}) => `${source} (${rule}): ${oneLine(text)}`).join('\n'),
  };
}

export function heartbeatFacts(beat: Heartbeat): Facts {
  const from = beat.source === 'default' ? 'by default' : `by the ${beat.source} setting`;
  return {
    heartbeat: `${beat.enabled ? 'on' : 'off'}, ${from}`,
    every: duration(beat.interval_secs),
    'only if': beat.conditions.join(' or ') || null,
    suppressed: beat.enabled ? beat.suppressed : null,
    'next tick': beat.next_at && clockTime(beat.next_at),
    'last tick': beat.last_at && `${clockTime(beat.last_at)}, ${beat.last_outcome}`,
  };
}

export function remediationFacts({
  next_step: step,
  next_at: at,
  reason,
  attempts,
  cooldown_secs: cooldown,
  enabled,
}: Remediation): Facts {
  const when = (instant: string) => `${new Date(instant).toDateString().slice(4, 10)} ${clockTime(instant)}`;
  return {
    'next step': step && at ? `${step} at ${clockTime(at)}: ${reason}` : `none: ${reason}`,
    cooldown: enabled ? duration(cooldown) : null,
    attempts:
      attempts.map((one) => `${when(one.at)} ${one.diagnosis}, ${one.step}: ${oneLine(one.outcome)}`).join('\n') ||
      'none',
  };
}
