import * as z from 'zod';
import {blocksOf, entry, textOf, time, toolCall, type LineReader} from './entry.ts';

const message = z.discriminatedUnion('role', [
  z.object({role: z.literal(['user', 'toolResult']), content: z.unknown()}),
  z.object({role: z.literal('assistant'), content: z.unknown(), errorMessage: z.string().catch('')}),
  z.object({role: z.literal('bashExecution'), command: z.string(), output: z.string()}),
]);

const line = z.discriminatedUnion('type', [
  z.object({type: z.literal('message'), timestamp: time, message}),
  z.object({type: z.literal('custom_message'), timestamp: time, content: z.unknown()}),
  z.object({type: z.literal(['compaction', 'branch_summary']), timestamp: time, summary: z.string()}),
]);

const call = z.object({type: z.literal('toolCall'), name: z.string(), arguments: z.unknown()});

/** A conversation of pi's is a tree. Every branch is read, in the order in which it was written. */
export const piLines: LineReader = (json) => {
  const {data} = line.safeParse(json);
  if (!data) return [];
  if (data.type === 'custom_message') return entry('note', data.timestamp, textOf(data.content));
  if (data.type !== 'message') return entry('note', data.timestamp, data.summary);

  const {timestamp: at, message: said} = data;
  switch (said.role) {
    case 'assistant': {
      const calls = blocksOf(call, said.content).map((each) => toolCall(each.name, each.arguments));
      return [...entry('assistant', at, textOf(said.content), calls), ...entry('note', at, said.errorMessage)];
    }
    case 'bashExecution':
      return [...entry('user', at, `!${said.command}`), ...entry('tool', at, said.output)];
    default:
      return entry(said.role === 'user' ? 'user' : 'tool', at, textOf(said.content));
  }
};
