import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {messageOf, Refusal} from '../../../daemon-client/errors.ts';
import {askGit, git} from '../../platform/git/git.ts';
import {CACO_AUTHOR} from './canonical.ts';
import type {CheckoutRow} from './checkout-row.ts';
import {inCheckout} from './checkpoint.ts';
import {repositoryOf} from './git-folders.ts';
import {copyCommit} from './own-objects.ts';
import {withShape} from './shape.ts';
import {mayBeSparse} from './sparse.ts';

const UNFINISHED = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** What git is in the middle of, in the working tree that this git folder belongs to. */
export function unfinishedOperation(gitFolder: string): string | undefined {
  return Object.entries(UNFINISHED).find(([marker]) => existsSync(join(gitFolder, marker)))?.[1];
}

export function operationIn(checkout: CheckoutRow): string | undefined {
  return unfinishedOperation(repositoryOf(checkout).gitFolder);
}

/** Settings that name the operator as a commit's author, or Caco where git knows nobody. */
export async function operatorIdentity({source_path: source, canonical}: CheckoutRow): Promise<string[]> {
  const cwd = source && existsSync(source) ? source : canonical;
  const settings = await askGit(['config', '--get-regexp', String.raw`^user\.(name|email)$`], {
    cwd,
    config: withShape(canonical),
  });
  const own = (settings?.split('\n') ?? []).filter((line) => / \S/.test(line));
  return [...CACO_AUTHOR, ...own.map((line) => line.replace(' ', '='))];
}

/** Makes a checkpoint the checkout's next commit. No file changes, and none of its hooks or filters runs. */
export async function commitCheckpoint(checkout: CheckoutRow, checkpoint: string, message: string): Promise<string> {
  const {canonical, folder} = checkout;
  const commit = await git(['--git-dir', canonical, 'commit-tree', `${checkpoint}^{tree}`, '-p', `${checkpoint}^`], {
    isolated: true,
    config: await operatorIdentity(checkout),
    input: `${message}\n`,
  });
  if (!existsSync(folder)) return commit;

  try {
    await copyCommit(checkout, commit, `${checkpoint}^`);
    // The index goes first: if HEAD then does not move, the work is merely staged.
    const environment = {GIT_INDEX_FILE: join(repositoryOf(checkout).gitFolder, 'index')};
    // A fresh index would forget which files lie outside the cone, and show them as deleted.
    const keepsMarks = mayBeSparse(checkout) ? ['--reset', '-i'] : [];
    await git(['--git-dir', canonical, 'read-tree', ...keepsMarks, commit], {isolated: true, environment});
    await git(['update-ref', '-m', 'commit: for a landing', 'HEAD', commit, `${commit}^`], inCheckout(checkout));
  } catch (error) {
    throw new Refusal('checkout_busy', `The work could not be committed: ${messageOf(error).split('\n')[0]}`, {
      guidance: 'Try again when git has finished there. `caco agent rebase` removes a stale lock.',
    });
  }
  return commit;
}
