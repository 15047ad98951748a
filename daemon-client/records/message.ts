import * as z from 'zod';

export const messageRecord = () =>
  z.object({
    id: z.string(),
    agent_id: z.string(),
    agent_name: z.string(),
    kind: z.enum([
      'message',
      'nudge',
      'heartbeat',
      'loop',
      'answer',
      'review',
      'landing',
      'herd',
      'hook',
      'command',
      'stand',
      'wake',
      'steer',
    ]),
    from: z.string(),
    body: z.string(),
    status: z.enum(['queued', 'sent', 'accepted', 'undelivered']),
    /** What it waits for, or what became of it. */
    reason: z.string(),
    /** It may have arrived or not, and it is not sent again. */
    fate_unknown: z.boolean(),
    created_at: z.iso.datetime(),
    sent_at: z.iso.datetime().nullable(),
  });
export type Message = z.infer<ReturnType<typeof messageRecord>>;

export const loopRecord = () =>
  z.object({
    id: z.string(),
    project: z.string(),
    agent_id: z.string().nullable(),
    body: z.string(),
    interval_secs: z.number(),
    next_at: z.iso.datetime(),
  });
export type Loop = z.infer<ReturnType<typeof loopRecord>>;
