import * as z from 'zod';
import type {Answer, Dialog, Reading} from '../../screens/reading.ts';

export const entrySchema = z.object({
  kind: z.enum(['prompt', 'reply', 'thinking', 'tool', 'notice', 'error']),
  text: z.string(),
  from: z.string().optional(),
  output: z.string().optional(),
  status: z.enum(['running', 'done', 'failed']).optional(),
});

/** One thing that was said or done. */
export type Entry = z.infer<typeof entrySchema>;

/** Follows what one run of a program prints, and knows the lines that steer it. */
export interface Protocol {
  readonly entries: readonly Entry[];
  /** The line that ends a turn early, if the program takes one. */
  readonly interrupt: string | undefined;
  take(line: string): void;
  /** While the program is at rest: one line that stands for all that has been taken. */
  summary(): string | undefined;
  /** What a screen would show of the program's state. */
  reading(): Reading;
  /** The line that answers this dialog, unless the program no longer asks it. */
  answer(dialog: Dialog, answer: Answer): string | undefined;
}

const indented = (text: string) => text.replace(/^/gm, '    ');

const AS_TEXT: Record<Entry['kind'], (entry: Entry) => string> = {
  prompt: ({text, from}) => `\n› ${from ? `${from}: ` : ''}${text}\n`,
  reply: ({text}) => text,
  thinking: ({text}) => indented(text),
  tool: ({text, output, status}) =>
    `${status === 'failed' ? '✗' : '●'} ${text}${output ? `\n${indented(output)}` : ''}`,
  notice: ({text}) => text,
  error: ({text}) => `Error: ${text}`,
};

/** A conversation as the logs show it. */
export function asText(entries: readonly Entry[]): string {
  const lines = entries.map((entry) => AS_TEXT[entry.kind](entry));
  return lines.join('\n').replace(/^\n/, '').trimEnd();
}
