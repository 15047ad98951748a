import type {Agent} from './records/agent.ts';
import type {CheckoutType, Friend} from './records/checkout.ts';
import {count, oneLine} from './text.ts';

export const CHECKOUT_MEANINGS: Record<CheckoutType, string> = {
  clone: 'a clone that borrows its objects',
  worktree: 'a git worktree, for the least disk',
  read_only_symlink: 'the shared tree, for an agent that only reads',
  full: 'a clone of the remote with objects of its own',
  pr_branch: "a pull request's own branch",
};

/** The type of an agent's checkout, in a word or two: `worktree`, `read-only`, `PR #12`. */
export function checkoutText({checkout_type: type, pr}: Pick<Agent, 'checkout_type' | 'pr'>): string {
  if (pr) return `PR #${pr.number}`;
  if (type === 'borrowed') return type;
  return {clone: 'clone', worktree: 'worktree', read_only_symlink: 'read-only', full: 'full clone', pr_branch: 'PR'}[
    type
  ];
}

/** `harbour ready, writable, 2 files not landed` */
export function friendText({project, state, reason, writable, files_changed: files}: Friend): string {
  if (state === 'failed') return `${project} failed: ${oneLine(reason ?? '')}`;
  const work = files > 0 && `${count(files, 'file')} not landed`;
  return [`${project} ${state}`, writable ? 'writable' : 'read-only', work].filter(Boolean).join(', ');
}

/** The friends that hold work which could land. */
export function friendsWithWork({friends}: Pick<Agent, 'friends'>): Friend[] {
  return friends.filter(({writable, files_changed: files}) => writable && files > 0);
}

export function hasWork(agent: Pick<Agent, 'changes' | 'friends'>): boolean {
  return Boolean(agent.changes?.files) || friendsWithWork(agent).length > 0;
}
