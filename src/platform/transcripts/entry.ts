import * as z from 'zod';

export interface ToolCall {
  name: string;
  /** Its arguments, one `name: value` a line. */
  input: string;
}

/** One thing that was said or done. It is as the agent's CLI wrote it: neither redacted nor safe for a terminal. */
export interface TranscriptEntry {
  /** `tool` is what a tool gave back. `note` is what the CLI or an extension added, such as a summary. */
  role: 'user' | 'assistant' | 'tool' | 'note';
  text: string;
  toolCalls: ToolCall[];
  at: string | null;
}

/** Reads one line of one CLI's transcript, and gives nothing for any other. It may remember earlier lines. */
export type LineReader = (line: unknown) => TranscriptEntry[];

export const time = z.iso
  .datetime({offset: true})
  .transform((text) => new Date(text).toISOString())
  .nullable()
  .catch(null);

/** A list of blocks, of which those that do not fit are left out. */
export function blocksOf<Block>(block: z.ZodType<Block>, content: unknown): Block[] {
  return Array.isArray(content) ? content.flatMap((each) => block.safeParse(each).data ?? []) : [];
}

const textBlock = z.object({text: z.string(), thought: z.literal(false).optional()});

/** Every CLI's content is a string or a list of blocks. Pictures and thoughts are left out. */
export function textOf(content: unknown, isWanted: (text: string) => boolean = () => true): string {
  const texts = typeof content === 'string' ? [content] : blocksOf(textBlock, content).map(({text}) => text);
  return texts.filter(isWanted).join('\n');
}

export function toolCall(name: string, input: unknown): ToolCall {
  if (typeof input !== 'object' || input === null) return {name, input: typeof input === 'string' ? input : ''};
  const lines = Object.entries(input).map(
    ([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return {name, input: lines.join('\n')};
}

/** An entry, unless it would be empty. */
export function entry(
  role: TranscriptEntry['role'],
  at: string | null,
  text: string,
  toolCalls: ToolCall[] = [],
): TranscriptEntry[] {
  return text.trim() || toolCalls.length > 0 ? [{role, text, toolCalls, at}] : [];
}
