import {join, resolve} from 'node:path';
import {liesWithin} from '../../platform/files/lies-within.ts';
import {lookUp} from '../../platform/files/look-up.ts';
import {readTail} from '../../platform/files/read-file.ts';
import type {Repository} from '../../platform/git/guarded-git.ts';
import type {CheckoutRow} from './checkout-row.ts';

type Place = Pick<CheckoutRow, 'type' | 'folder'>;

/**
 * Where a checkout's git files are. It follows from the type alone, since an agent can rewrite a `.git` file.
 *
 * A worktree shares the config, hooks and refs of the repository that it hangs on. So each hangs on a bare one of its
 * own, which borrows the canonical repository's objects, and never on the canonical repository itself.
 */
export function repositoryOf({type, folder}: Place): Required<Repository> {
  if (type === 'borrowed') return borrowedRepository(folder);
  const commonFolder = type === 'worktree' ? `${folder}.git` : join(folder, '.git');
  const gitFolder = type === 'worktree' ? join(commonFolder, 'worktrees/checkout') : commonFolder;
  return {gitFolder, commonFolder, workTree: folder};
}

/** The operator's folder may be a linked worktree, whose `.git` is a file that names its repository. */
function borrowedRepository(workTree: string): Required<Repository> {
  const named = (file: string) => (lookUp(file)?.isFile() ? readTail(file, 4096)?.trimEnd() : undefined);
  const gitFolder = resolve(workTree, named(join(workTree, '.git'))?.replace(/^gitdir: /, '') ?? '.git');
  return {gitFolder, commonFolder: resolve(gitFolder, named(join(gitFolder, 'commondir')) ?? '.'), workTree};
}

/** The folders of Caco's own that hold all of it. */
export function foldersOf(checkout: Place): string[] {
  if (checkout.type === 'borrowed') return [];
  return checkout.type === 'worktree' ? [checkout.folder, repositoryOf(checkout).commonFolder] : [checkout.folder];
}

export function liesInCheckout(checkout: Place, path: string): boolean {
  return foldersOf(checkout).some((folder) => liesWithin(folder, path));
}

export function hasOwnObjects({type}: Pick<Place, 'type'>): boolean {
  return type === 'full' || type === 'pr_branch';
}

export function isObserver({type}: Place): boolean {
  return type === 'read_only_symlink';
}
