/** In a run's folder: there while its agent is an orchestrator. It holds what to tell the model if no daemon answers. */
export const MISSION_SIGN = 'mission.md';
/** In a run's folder: the prompts that no daemon took. */
export const UNSENT_PROMPTS = 'prompts';
export const LONGEST_PROMPT_BYTES = 8 * 1024 * 1024;

/** Claude Code puts a long paste, and so a long message, between tags. */
const PASTE_TAG = /^\s*(<pasted_content\b[^>]*>\s*)?/;
const ENVELOPE = /^\[caco-([a-z]+) [\da-f]{16} from [^\]]{1,200}\] (\[caco-wake\])?/;
const SCHEDULED_KINDS = ['wake', 'herd', 'heartbeat', 'loop'];
/** The second is how Claude Code tells its model that a task in the background has ended. */
const SCHEDULED = /^(\[caco-wake\]|<task-notification>)/;

/**
 * Who is behind a prompt. What a `scheduler` sends carries only what is new. `caco` stands for any other message and
 * notice, the operator's messages included.
 */
export function originOfPrompt(prompt: string): 'user' | 'caco' | 'scheduler' {
  const text = prompt.replace(PASTE_TAG, '');
  const [envelope, kind = '', isWake] = ENVELOPE.exec(text) ?? [];
  if (isWake || SCHEDULED_KINDS.includes(kind) || SCHEDULED.test(text)) return 'scheduler';
  return envelope || text === '' || text.startsWith('[caco-resume] ') ? 'caco' : 'user';
}
