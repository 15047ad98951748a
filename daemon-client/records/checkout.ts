import * as z from 'zod';

export const checkoutTypes = ['clone', 'worktree', 'read_only_symlink', 'full', 'pr_branch'] as const;
export type CheckoutType = (typeof checkoutTypes)[number];

/** An agent's clone of another project. */
export const friendRecord = () =>
  z.object({
    project: z.string(),
    path: z.string(),
    state: z.enum(['pending', 'ready', 'failed']),
    /** Why it failed. */
    reason: z.string().nullable(),
    writable: z.boolean(),
    branch: z.string(),
    /** How many files hold work that has not landed. */
    files_changed: z.int(),
  });
export type Friend = z.infer<ReturnType<typeof friendRecord>>;
