import type {RunRow} from './rows.ts';

const NOTICES = {
  resume: '[caco-resume] Your session was resumed. Your checkout is as you left it.',
  restart: '[caco-resume] Your managed session was restarted. Your checkout is as you left it.',
  revive: '[caco-resume] Your managed session was revived after a crash. Your checkout is as you left it.',
  wake: '[caco-resume] You were woken. Your checkout is as you left it.',
};

export const CONVERSATION_LOST =
  'Its earlier conversation could not be found, so it began a new one. The checkout is as it was.';

/** What became of the agent's conversation: it has had none, it can be reopened, or its transcript is gone. */
export type Memory = 'none' | 'kept' | 'lost';

export interface Duties {
  /** As its profile gives it. */
  role: string;
  /** The IDs of the beads that it holds. */
  beads: readonly string[];
}

export function firstPrompt(goal: string, kind: RunRow['kind'], memory: Memory, duties: Duties): string {
  if (memory === 'none' || kind === 'spawn') return goal;
  const isRecovery = kind === 'restart' || kind === 'revive';
  if (memory === 'lost') {
    const advice = 'The earlier conversation is lost, so look at `git status` and `git log` before you go on.';
    return `${NOTICES[kind]} ${advice}${isRecovery ? ` ${afterRecovery(duties)}` : ''} Your goal was:\n\n${goal}`;
  }
  // The message that woke it follows.
  if (kind === 'wake') return '';
  return `${NOTICES[kind]} ${isRecovery ? afterRecovery(duties) : "Wait for the operator's next instruction."}`;
}

function afterRecovery({role, beads}: Duties): string {
  if (role === 'controller') {
    return 'Rehydrate your picture of the fleet before you act: run `caco agent list`, `caco bd status` and `caco watchdog`.';
  }
  if (beads.length > 0)
    return `Continue your assigned work: ${beads.join(', ')}. \`caco bd show ${beads[0]}\` has its history.`;
  return 'No bead is recorded as yours, though that record may be incomplete: before you idle or claim one, audit the live board with `caco bd list --status in_progress`. Carry on with any unfinished work in your checkout, and do not invent work.';
}
