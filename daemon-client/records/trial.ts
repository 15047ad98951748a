import * as z from 'zod';

/** What became of an agent's work when it was merged and checked on trial, with nothing landed. */
export const trialRecord = () =>
  z.object({
    /** `unchecked` work merges, but no check could judge it. */
    status: z.enum(['queued', 'running', 'passed', 'failed', 'conflict', 'unchecked']),
    reason: z.string(),
    at: z.iso.datetime(),
    /** The work has changed since. */
    outdated: z.boolean(),
  });
export type Trial = z.infer<ReturnType<typeof trialRecord>>;
