export const checkoutTypes = ['clone', 'worktree', 'read_only_symlink', 'full', 'pr_branch'] as const;
export type CheckoutType = (typeof checkoutTypes)[number];
