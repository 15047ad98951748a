import * as z from 'zod';

/** An orchestrator's run. */
export const missionRecord = () =>
  z.object({
    /** Only the operator takes a run out of `stopped`. */
    status: z.enum(['on', 'off', 'stopped']),
    /** The agent that is its one active worker. */
    worker: z.string().nullable(),
    /** Why it has ended its turn, and when it is woken at the latest. */
    wait: z.object({reason: z.string(), next_wake_at: z.iso.datetime()}).nullable(),
    /** Its latest word of progress. */
    note: z.string().nullable(),
  });
export type Mission = z.infer<ReturnType<typeof missionRecord>>;
