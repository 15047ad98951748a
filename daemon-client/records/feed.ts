import * as z from 'zod';

export const feedEventRecord = () =>
  z.object({
    seq: z.int(),
    at: z.iso.datetime(),
    node: z.string(),
    kind: z.string(),
    agent_id: z.string().nullable(),
    project: z.string().nullable(),
    text: z.string(),
  });
export type FeedEvent = z.infer<ReturnType<typeof feedEventRecord>>;
