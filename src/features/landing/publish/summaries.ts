import {messageOf} from '../../../../daemon-client/errors.ts';
import {askGit, git} from '../../../platform/git/git.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {operatorIdentity} from '../../checkouts/commit-work.ts';
import {Rejection} from '../destination.ts';
import {editTree, type TreeEntry} from './edit-tree.ts';
import {moveBranch, remoteTip} from './move-branch.ts';

export const SUMMARY_FOLDER = '.cacophony/agent/';
export const STATE_BRANCH = 'cacophony-state';
const TRIES = 3;

/** Commits these files to the state branch, unless it has them already. */
export async function publishSummaries(checkout: CheckoutRow, remote: string, entries: readonly TreeEntry[]) {
  if (entries.length === 0) return;
  const {canonical, branch} = checkout;
  for (let tried = 1; ; tried += 1) {
    const from = await fetchStateBranch(canonical, remote);
    const tree = await editTree(canonical, from, entries);
    if (from && tree === (await git(['--git-dir', canonical, 'rev-parse', `${from}^{tree}`]))) return;

    const args = ['commit-tree', tree, ...(from ? ['-p', from] : []), '-m', `Summaries of ${branch}`];
    const to = await git(['--git-dir', canonical, ...args], {config: await operatorIdentity(checkout)});
    try {
      return await moveBranch(canonical, remote, {branch: STATE_BRANCH, from, to});
    } catch (error) {
      // Every queue of the project writes to this one branch.
      if (tried === TRIES)
        throw new Rejection('publish_failed', `${STATE_BRANCH} did not take its summaries: ${messageOf(error)}`);
    }
  }
}

async function fetchStateBranch(canonical: string, remote: string): Promise<string | undefined> {
  const ref = `refs/heads/${STATE_BRANCH}`;
  const commit = await remoteTip(canonical, remote, STATE_BRANCH);
  if (!commit || (await askGit(['--git-dir', canonical, 'cat-file', '-e', commit])) !== undefined) return commit;
  await git(['--git-dir', canonical, 'fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--', remote, ref]);
  return commit;
}
