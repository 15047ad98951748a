import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {askGit, git, splitZ, type GitOptions} from '../../platform/git/git.ts';
import type {CheckoutRow} from './checkout-row.ts';
import {repositoryOf} from './git-folders.ts';

/** Call it before any file is checked out. */
export async function setCone(cwd: string, folders: readonly string[]): Promise<void> {
  if (folders.length === 0) return;
  const input = folders.map((folder) => `"${folder.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`).join('');
  await git(['sparse-checkout', 'set', '--cone', '--no-sparse-index', '--stdin'], {cwd, input});
}

/** By config.yaml or by its agent, now or at some time before. */
export function mayBeSparse(checkout: CheckoutRow): boolean {
  return existsSync(join(repositoryOf(checkout).gitFolder, 'info/sparse-checkout'));
}

/**
 * Makes the daemon's index agree with the agent's about the files outside its cone. They are not on disk and have not
 * been deleted, and a rebase changes them all the same. A file that has come into the cone is left to be found on disk.
 */
export async function followCone(own: GitOptions, agents: GitOptions): Promise<void> {
  const listing = ['ls-files', '-z', '-t', '--stage'];
  const [ourListing, theirListing] = await Promise.all([git(listing, own), askGit(listing, agents)]);
  if (theirListing === undefined) return;
  const [ours, theirs] = [outsideCone(ourListing), outsideCone(theirListing)];
  const update = async (flags: string[], lines: readonly string[]) =>
    lines.length > 0 && git(['update-index', '-z', ...flags], {...own, input: `${lines.join('\0')}\0`});

  await update(
    ['--force-remove', '--stdin'],
    [...ours.keys()].filter((path) => !theirs.has(path)),
  );
  const changed = [...theirs].filter(([path, entry]) => ours.get(path) !== entry);
  if (changed.length === 0) return;

  // A merge that is not committed yet may have made a file that only the agent's repository has.
  const input = changed.map(([, entry]) => `${entry.split(' ')[1]}\n`).join('');
  const kinds = (await git(['cat-file', '--batch-check=%(objecttype)'], {...own, input})).split('\n');
  const known = changed.filter(([, entry], index) => kinds[index] === 'blob' || entry.startsWith('160000'));
  await update(
    ['--index-info'],
    known.map(([path, entry]) => `${entry}\t${path}`),
  );
  await update(
    ['--skip-worktree', '--stdin'],
    known.map(([path]) => path),
  );
}

/** The mode and object of each, by path. */
function outsideCone(listing: string): Map<string, string> {
  const entries = splitZ(listing).map((line) => /^S (\d+ \w+) 0\t(.*)$/s.exec(line));
  return new Map(entries.filter((entry) => entry !== null).map(([, entry = '', path = '']) => [path, entry]));
}
