import * as z from 'zod';
import {blocksOf, entry, textOf, time, toolCall, type LineReader} from './entry.ts';

const said = z.object({
  type: z.enum(['user', 'assistant']),
  timestamp: time,
  /** Claude Code's own words to the model. */
  isMeta: z.literal(false).optional(),
  isCompactSummary: z.boolean().catch(false),
  message: z.object({content: z.unknown()}),
});

const toolUse = z.object({type: z.literal('tool_use'), name: z.string(), input: z.unknown()});
const toolResult = z.object({type: z.literal('tool_result'), content: z.unknown()});

export const claudeLines: LineReader = (line) => {
  const {data} = said.safeParse(line);
  if (!data) return [];
  const {timestamp: at, message} = data;
  const results = blocksOf(toolResult, message.content).flatMap(({content}) => entry('tool', at, textOf(content)));
  const calls = blocksOf(toolUse, message.content).map(({name, input}) => toolCall(name, input));
  const text = textOf(message.content, (block) => !block.startsWith('<system-reminder>'));
  return [...results, ...entry(data.isCompactSummary ? 'note' : data.type, at, text, calls)];
};
