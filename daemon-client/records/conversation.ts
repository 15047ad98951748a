import * as z from 'zod';

export const entryRecord = () =>
  z.object({
    kind: z.enum(['prompt', 'reply', 'thinking', 'tool', 'notice', 'error']),
    /** For a tool, its name and what it was given. */
    text: z.string(),
    /** Who sent a prompt. The goal has no sender. */
    from: z.string().optional(),
    /** The end of what a tool gave back. */
    output: z.string().optional(),
    status: z.enum(['running', 'done', 'failed']).optional(),
  });
export type Entry = z.infer<ReturnType<typeof entryRecord>>;

export const conversationRecord = () =>
  z.object({
    entries: z.array(entryRecord()),
    /** The messages that are still to go in. */
    queued: z.array(z.object({text: z.string(), reason: z.string()})),
  });
export type Conversation = z.infer<ReturnType<typeof conversationRecord>>;
