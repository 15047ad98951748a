import * as z from 'zod';
import {conversationId, optionalText} from './reports.ts';
import {askingQuestion} from './requests.ts';
import type {Report} from './runtime.ts';

/** Claude Code and Codex give their hooks the same shape of payload. */
export const hookPayload = z.object({
  hook_event_name: z.string(),
  session_id: conversationId,
  transcript_path: optionalText,
  /** Present only when one of the CLI's own sub-agents caused the event. */
  agent_id: optionalText,
  source: optionalText,
  prompt: optionalText,
  error: optionalText,
  tool_name: optionalText,
  tool_input: z.unknown().optional(),
});

export type HookPayload = z.infer<typeof hookPayload>;

const question = z.object({question: z.string(), options: z.array(z.object({label: z.string()})).catch([])});
const questions = z.object({questions: z.tuple([question], z.unknown())});

/** A dialog with several questions opens on the first. */
export function askingFirstQuestion({tool_input: input}: HookPayload): Report {
  const first = questions.safeParse(input).data?.questions[0];
  return askingQuestion(
    first?.question,
    first?.options.map(({label}) => label),
  );
}

/** A sub-agent has a conversation and perhaps a model of its own, but shares the agent's terminal. */
export function ofSubAgent({event, activity, question, request}: Report): Report {
  return {event, activity, question, request};
}
