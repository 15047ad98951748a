import {join} from 'node:path';
import type {CheckoutType} from '../../../daemon-client/records/checkout.ts';

export interface CheckoutRow {
  id: string;
  /** A `borrowed` folder is the operator's own, and is only ever read. */
  type: CheckoutType | 'borrowed';
  folder: string;
  canonical: string;
  remote: string;
  /** The operator's own working folder, from which untracked files and submodules are copied. */
  source_path: string | null;
  branch: string;
  target: string;
  /** The commit that it starts from. It is set before the folder is made. */
  base_commit: string | null;
  last_checkpoint: string | null;
  /** What a deleted folder is rebuilt from: the last checkpoint that was not a mass deletion. */
  restore_point: string | null;
  /** The checkpoint that the operator last looked at. */
  looked_at: string | null;
  /** An array of `Landed`, as JSON. */
  landed: string;
  /** The last commit that the agent took from its target, or from the base of its pull request. */
  upstream: string | null;
  /** The checkout that it was rewound or handed off from, and the checkpoint of that one's which it began with. */
  parent_id: string | null;
  inherited: string | null;
  /** When its parent was at that checkpoint, by which its friends find theirs. */
  inherited_at: string | null;
  /** For a child's: the checkpoint up to which its parent has all of its work. */
  handed_over: string | null;
  /** For a `pr_branch`: its `CheckedOutPull`, as JSON. */
  pull_request: string | null;
  /** For the clone of a friend project: that project, and the agent's own checkout. */
  friend: string | null;
  beside: string | null;
  /** Why a friend's clone, or its last checkpoint, failed. */
  failure: string | null;
  pruned_at: string | null;
  files_changed: number | null;
  lines_added: number | null;
  lines_removed: number | null;
}

/** The daemon's own files about a checkout. They lie outside it, so they are in no diff. */
export function sideFile(
  {canonical, id}: CheckoutRow,
  name: 'access' | 'index' | 'included' | 'exclude' | 'nested' | 'patch',
): string {
  return join(canonical, 'caco', id, name);
}

export function privateRef({id}: CheckoutRow, name: string): string {
  return `refs/caco/checkouts/${id}/${name}`;
}
