import * as z from 'zod';
import {asking, conversationId, inBrief, optionalText} from './reports.ts';
import type {Report} from './runtime.ts';

const LONGEST_SUBJECT = 80;
/** Codex's `apply_patch` names its files only inside the patch. */
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/m;

const toolInput = z.object({
  command: optionalText,
  file_path: optionalText,
  url: optionalText,
  questions: z
    .array(z.object({question: z.string()}))
    .optional()
    .catch(undefined),
});

/** Claude Code and Codex give their hooks the same shape of payload. */
export const hookPayload = z.object({
  hook_event_name: z.string(),
  session_id: conversationId,
  transcript_path: optionalText,
  /** Present only when one of the CLI's own sub-agents caused the event. */
  agent_id: optionalText,
  source: optionalText,
  tool_name: optionalText,
  tool_input: toolInput.catch({}),
});

export type HookPayload = z.infer<typeof hookPayload>;

export function askingQuestion({tool_input: input}: HookPayload): Report {
  return asking(input.questions?.[0]?.question || 'a question');
}

export function askingPermission({tool_name: tool = 'a tool', tool_input: input}: HookPayload): Report {
  const quoted = (subject: string) => `\`${inBrief(subject, LONGEST_SUBJECT)}\``;
  if (tool === 'Bash' && input.command) return asking(`permission to run ${quoted(input.command)}`);

  const subject = input.file_path ?? input.url ?? input.command?.match(PATCHED_FILE)?.[1];
  return asking(subject ? `permission to use ${tool} on ${quoted(subject)}` : `permission to use ${tool}`);
}
