import * as z from 'zod';

/** `herd` children work side by side, each in its own checkout. An `agi` worker works alone, in its parent's. */
export const childPolicies = ['herd', 'agi'] as const;
export type ChildPolicy = (typeof childPolicies)[number];

export const childOutcomes = ['done', 'blocked', 'no_result', 'failed', 'timeout'] as const;
export type ChildOutcome = (typeof childOutcomes)[number];

/** What has become of the task that an agent was delegated. */
export const delegationRecord = () =>
  z.object({
    policy: z.enum(childPolicies),
    /** What its parent calls it. */
    label: z.string(),
    /** Null while it works. */
    outcome: z.enum(childOutcomes).nullable(),
    /** The result gate's, which only a `herd` child's report goes through. */
    verdict: z.enum(['ok', 'suspect']).nullable(),
    /** What the gates and the audit of definitions found. */
    findings: z.array(z.string()),
    /** What it asks, while it is blocked. */
    question: z.string().nullable(),
    keep_alive: z.boolean(),
    deadline: z.iso.datetime().nullable(),
    /** Its changes are in its parent's checkout. */
    taken: z.boolean(),
    settled_at: z.iso.datetime().nullable(),
  });
export type Delegation = z.infer<ReturnType<typeof delegationRecord>>;
