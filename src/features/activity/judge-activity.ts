import type {Agent} from '../../../daemon-client/records/agent.ts';
import type {Evidence} from '../../../daemon-client/records/health.ts';
import type {Reading} from '../../platform/screens/reading.ts';
import type {Facts} from './facts.ts';

/** A CLI redraws only after its hook has returned, so for this long the screen cannot gainsay a hook. */
const HOOK_LEAD_MS = 2000;
const STILL_MS = 2000;
/** A CLI shows an empty input box for a moment before it takes its first prompt. */
const STILL_AT_START_MS = 4000;

export interface ActivityVerdict {
  activity: Agent['activity'];
  evidence: Evidence[];
}

/** Hooks come first. The screen decides what they cannot know: that a dialog is open, or that a turn was cut short. */
export function judgeActivity(facts: Facts): ActivityVerdict {
  const {type, signal, reading} = facts;
  const told = signal.activity;
  const byHook: Evidence[] = told ? [{source: 'hook', rule: signal.event ?? 'report', text: `said ${told}`}] : [];
  if (reading?.dialog) return {activity: 'asking', evidence: [...(told === 'asking' ? byHook : []), ...shown(reading)]};

  // A command that reports for itself knows better than any rule.
  const isSettled = told && (type === 'command' || facts.signalAgeMs < HOOK_LEAD_MS);
  const byScreen = reading && !isSettled ? judgeScreen(facts, reading) : undefined;
  if (!byScreen) return {activity: told ?? 'unknown', evidence: byHook};
  return {activity: byScreen.activity, evidence: [...byHook, ...byScreen.evidence]};
}

export function shown({evidence}: Reading): Evidence[] {
  return evidence.map(({rule, text}) => ({
    source: rule.startsWith('title') ? 'title' : 'screen',
    rule,
    text,
  }));
}

function judgeScreen({before, signal, stillMs, isRestless}: Facts, reading: Reading): ActivityVerdict | undefined {
  if (reading.isBusy) return {activity: 'working', evidence: shown(reading)};
  if (reading.screen === 'unknown') return undefined;

  const lastLine = reading.body.trimEnd().split('\n').at(-1)?.trim().slice(0, 160) ?? '';
  const changing: Evidence = {source: 'screen', rule: 'changing', text: `the screen keeps changing: ${lastLine}`};
  if (isRestless) return {activity: 'working', evidence: [changing]};

  const isStill = stillMs >= (before === 'unknown' ? STILL_AT_START_MS : STILL_MS);
  if (isStill || before === 'idle' || signal.activity === 'idle') return {activity: 'idle', evidence: shown(reading)};
  return before === 'unknown' ? undefined : {activity: 'working', evidence: [changing]};
}
