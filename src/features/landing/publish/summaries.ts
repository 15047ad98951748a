import {mkdtemp, rm} from 'node:fs/promises';
import {join} from 'node:path';
import {askGit, git, type GitOptions} from '../../../platform/git/git.ts';
import {CACO_AUTHOR} from '../../checkouts/canonical.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {operatorIdentity} from '../../checkouts/commit-work.ts';
import {changedPaths, type PathChange} from '../../checkouts/diff.ts';
import {moveBranch} from './move-branch.ts';

export const SUMMARY_FOLDER = '.cacophony/agent/';
export const STATE_BRANCH = 'cacophony-state';
const TRIES = 3;

export async function summaryChanges(canonical: string, base: string, head: string): Promise<PathChange[]> {
  return (await changedPaths(canonical, base, head)).filter(({path}) => path.startsWith(SUMMARY_FOLDER));
}

/** A commit on `base` with the files of `head`, except that its summaries are as they were. */
export async function withoutSummaries(canonical: string, base: string, head: string): Promise<string> {
  const [own, original] = await Promise.all([summaryEntries(canonical, head), summaryEntries(canonical, base)]);
  const removals = own.replace(/(^|\0)\d+/g, (_, start: string) => `${start}0`);
  const tree = await editTree(canonical, head, removals + original);
  return git(['--git-dir', canonical, 'commit-tree', tree, '-p', base, '-m', 'Work'], {config: CACO_AUTHOR});
}

/** Commits these files of `head` to the state branch, unless it has them already. */
export async function publishSummaries(checkout: CheckoutRow, remote: string, head: string, paths: readonly string[]) {
  if (paths.length === 0) return;
  const {canonical, branch} = checkout;
  const wanted = new Set(paths.map((path) => Buffer.from(path).toString('latin1')));
  const entries = ((await summaryEntries(canonical, head)).match(/[^\0]+\0/g) ?? [])
    .filter((entry) => wanted.has(entry.slice(entry.indexOf('\t') + 1, -1)))
    .join('');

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
      if (tried === TRIES) throw error;
    }
  }
}

async function fetchStateBranch(canonical: string, remote: string): Promise<string | undefined> {
  const ref = `refs/heads/${STATE_BRANCH}`;
  const listing = await git(['--git-dir', canonical, 'ls-remote', '--', remote, ref]);
  const commit = listing
    .split('\n')
    .find((line) => line.endsWith(`\t${ref}`))
    ?.split('\t')[0];
  if (!commit || (await askGit(['--git-dir', canonical, 'cat-file', '-e', commit])) !== undefined) return commit;
  await git(['--git-dir', canonical, 'fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--', remote, ref]);
  return commit;
}

/** In the form that `update-index --index-info` reads. */
function summaryEntries(canonical: string, commit: string): Promise<string> {
  return git(['--git-dir', canonical, 'ls-tree', '-r', '-z', commit, '--', SUMMARY_FOLDER], {encoding: 'latin1'});
}

async function editTree(canonical: string, start: string | undefined, entries: string): Promise<string> {
  const folder = await mkdtemp(join(canonical, 'caco', 'index-'));
  const environment = {GIT_DIR: canonical, GIT_INDEX_FILE: join(folder, 'index')};
  const options: GitOptions = {isolated: true, encoding: 'latin1', environment};
  try {
    await git(['read-tree', start ?? '--empty'], options);
    await git(['update-index', '-z', '--index-info'], {...options, input: entries});
    return await git(['write-tree'], options);
  } finally {
    await rm(folder, {recursive: true, force: true});
  }
}
