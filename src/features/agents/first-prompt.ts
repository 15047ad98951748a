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

export function firstPrompt(goal: string, kind: RunRow['kind'], memory: Memory): string {
  if (memory === 'none' || kind === 'spawn') return goal;
  if (memory === 'lost') {
    const advice = 'The earlier conversation is lost, so look at `git status` and `git log` before you go on.';
    return `${NOTICES[kind]} ${advice} Your goal was:\n\n${goal}`;
  }
  // The message that woke it follows.
  if (kind === 'wake') return '';
  const next = kind === 'resume' ? "Wait for the operator's next instruction." : 'Carry on with any unfinished work.';
  return `${NOTICES[kind]} ${next}`;
}
