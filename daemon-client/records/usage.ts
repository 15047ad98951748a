import * as z from 'zod';

export const usageRecord = () =>
  z.object({
    tokens: z.number(),
    input_tokens: z.number(),
    output_tokens: z.number(),
    cache_read_tokens: z.number(),
    cache_write_tokens: z.number(),
    /** Null while any of it has no price. */
    cost_usd: z.number().nullable(),
    known_cost_usd: z.number(),
    unpriced_models: z.array(z.string()),
  });
export type Usage = z.infer<ReturnType<typeof usageRecord>>;

export const contextRecord = () => z.object({tokens: z.number(), window: z.number().nullable()});
export type Context = z.infer<ReturnType<typeof contextRecord>>;
