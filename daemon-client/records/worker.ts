import * as z from 'zod';

/** `attention` is a running worker that will not get on by itself. */
export const workerStates = ['queued', 'running', 'attention', 'paused', 'done', 'failed', 'stopped'] as const;

export const steeringRecord = () =>
  z.object({
    id: z.string(),
    /** Exactly as it was sent. */
    text: z.string(),
    /** The worker's CLI has taken this very message. */
    acknowledged: z.boolean(),
    /** What it waits for, or what became of it. */
    reason: z.string(),
  });
export type Steering = z.infer<ReturnType<typeof steeringRecord>>;

/** A model reads this, so it has no times and no counters. The agent's own record has those. */
export const workerRecord = () =>
  z.object({
    name: z.string(),
    agent_id: z.string(),
    profile: z.string(),
    state: z.enum(workerStates),
    /** Why it is in that state. */
    reason: z.string(),
    /** The last line of its trace, and that line's number. */
    activity: z.string(),
    seq: z.int(),
  });
export type Worker = z.infer<ReturnType<typeof workerRecord>>;

export const waitRecord = () =>
  z.object({
    waiting_for: z.string(),
    /** It is woken after so long at the latest. */
    seconds: z.number(),
    /** What the orchestrator should do now. */
    next: z.string(),
  });
export type Wait = z.infer<ReturnType<typeof waitRecord>>;
