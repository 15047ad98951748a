import type {TranscriptEntry} from '../../../platform/transcripts/index.ts';

/** Claude Code writes a failed request into the transcript as if the model had said it. */
const NOT_THE_MODEL = /^API Error\b/;

/** How a worker's conversation stands, since it was started or resumed. */
export interface Standing {
  /** Something has been said. */
  hasBegun: boolean;
  /** The model's words, if nothing has followed them. */
  final: {text: string; at: string} | null;
}

export const NOT_BEGUN: Standing = {hasBegun: false, final: null};

/** `entries` are those of one line of a transcript. */
export function standingAfter(before: Standing, entries: readonly TranscriptEntry[], now: string): Standing {
  // A summary or an extension's remark may come after the last reply. An error comes in the reply's own line.
  if (entries.every(({role}) => role === 'note')) return before;
  const {role, text = '', toolCalls = [], at} = entries.at(-1) ?? {};
  const isFinal = role === 'assistant' && toolCalls.length === 0 && !NOT_THE_MODEL.test(text);
  return {hasBegun: true, final: isFinal ? {text: text.trim(), at: at ?? now} : null};
}

const LABELS = {user: 'told', assistant: 'says', tool: 'result', note: 'note'};

/** An entry as lines for the trace. They are whole, so that a secret is redacted before it can be cut in two. */
export function stepsOf({role, text, toolCalls}: TranscriptEntry): string[] {
  const calls = toolCalls.map(({name, input}) => `tool ${name}: ${input}`);
  return text.trim() ? [`${LABELS[role]}: ${text.trim()}`, ...calls] : calls;
}
