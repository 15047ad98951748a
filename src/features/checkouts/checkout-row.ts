import {join} from 'node:path';

export interface CheckoutRow {
  id: string;
  type: 'clone';
  folder: string;
  canonical: string;
  remote: string;
  /** The operator's own working folder, from which untracked files and submodules are copied. */
  source_path: string | null;
  branch: string;
  target: string;
  /** Set once the folder has been made. */
  base_commit: string | null;
  last_checkpoint: string | null;
  /** What a deleted folder is rebuilt from: the last checkpoint that was not a mass deletion. */
  restore_point: string | null;
  /** The checkpoint that the operator last looked at. */
  looked_at: string | null;
  /** The agent's own commit that last landed. The target has it only as a squash, which git cannot tell. */
  landed_head: string | null;
  /** That squash. A pull request has none, since it is merged elsewhere. */
  landed_commit: string | null;
  /** Where its last rebase went, which the target may lack: a pull request has a base of its own. */
  rebased_onto: string | null;
  pruned_at: string | null;
  files_changed: number | null;
  lines_added: number | null;
  lines_removed: number | null;
}

/** The daemon's own files about a checkout. They lie outside it, so they are in no diff. */
export function sideFile({canonical, id}: CheckoutRow, name: 'index' | 'included' | 'exclude' | 'patch'): string {
  return join(canonical, 'caco', id, name);
}

export function privateRef({id}: CheckoutRow, name: string): string {
  return `refs/caco/checkouts/${id}/${name}`;
}
