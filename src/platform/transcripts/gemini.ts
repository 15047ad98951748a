import * as z from 'zod';
import {blocksOf, entry, textOf, time, toolCall, type LineReader} from './entry.ts';

const said = z.object({
  type: z.enum(['user', 'gemini']),
  id: z.string(),
  timestamp: time,
  content: z.union([z.string(), z.array(z.unknown())]),
  toolCalls: z.unknown().optional(),
});

const call = z.object({id: z.string(), name: z.string(), args: z.unknown()});

const toolResult = z.object({
  functionResponse: z.object({response: z.object({output: z.string().optional(), error: z.string().optional()})}),
});

/** Gemini CLI writes a message again whenever it changes, so only what is new in it is read. */
export function geminiLines(): LineReader {
  const seen = new Set<string>();
  const isNew = (key: string) => !seen.has(key) && Boolean(seen.add(key));

  return (line) => {
    const {data} = said.safeParse(line);
    if (!data) return [];
    const {id, timestamp: at, content} = data;
    const results = blocksOf(toolResult, content)
      .filter((_, index) => isNew(`${id} result ${index}`))
      .flatMap(({functionResponse: {response}}) => entry('tool', at, response.output ?? response.error ?? ''));
    const calls = blocksOf(call, data.toolCalls)
      .filter((each) => isNew(`${id} call ${each.id}`))
      .map(({name, args}) => toolCall(name, args));
    const text = textOf(content, (block) => !block.startsWith('<session_context>'));
    const role = data.type === 'user' ? 'user' : 'assistant';
    return [...results, ...entry(role, at, text && isNew(id) ? text : '', calls)];
  };
}
