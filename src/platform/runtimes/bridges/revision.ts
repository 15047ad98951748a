import type {Launch} from '../runtime.ts';

/** Codex and Gemini CLI reopen a conversation with its first instructions, so newer ones go in the prompt. */
export function promptWithRevision({prompt, instructions, revised, conversation}: Launch): string {
  if (!revised || !conversation || !instructions || !prompt) return prompt;
  return `${prompt}\n\nThese instructions replace those that this session began with:\n\n${instructions}`;
}
