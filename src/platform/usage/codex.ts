import * as z from 'zod';
import {identifier, instant, optionalCount, tokenCount, type Findings, type UsageReader} from './reader.ts';

const request = z.object({
  type: z.literal('token_usage_record'),
  timestamp: instant,
  payload: z.object({
    thread_id: identifier,
    response_id: identifier.catch(''),
    model: identifier,
    usage: z.object({
      /** Includes what was read from the cache and written to it. */
      input_tokens: tokenCount,
      cached_input_tokens: optionalCount,
      cache_write_input_tokens: optionalCount,
      output_tokens: tokenCount,
    }),
    thread_token_usage: z.object({total_tokens: tokenCount}),
  }),
});

/** Codex repeats this line, and its totals run on through resumes and forks, so it gives only the context. */
const tokenCountEvent = z.object({
  type: z.literal('event_msg'),
  payload: z.object({
    type: z.literal('token_count'),
    info: z.object({
      last_token_usage: z.object({total_tokens: tokenCount}),
      model_context_window: tokenCount.positive().nullable().catch(null),
    }),
  }),
});

const line = z.discriminatedUnion('type', [request, tokenCountEvent]);

function read(json: unknown): Findings {
  const {data} = line.safeParse(json);
  if (!data) return {};
  if (data.type === 'event_msg') {
    const {last_token_usage: last, model_context_window: window} = data.payload.info;
    return {context: {tokens: last.total_tokens, window}};
  }

  const {thread_id: thread, response_id: response, thread_token_usage: soFar, model, usage} = data.payload;
  const {cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite, output_tokens: output} = usage;
  const input = Math.max(0, usage.input_tokens - cacheRead - cacheWrite);
  // Not every provider gives each response an ID of its own.
  const key = `${thread}:${response}:${soFar.total_tokens}`;
  return {entries: [{key, at: data.timestamp, model, input, output, cacheRead, cacheWrite, cost: null}]};
}

export const codexUsage: UsageReader<object> = {memory: z.object({}), read};
