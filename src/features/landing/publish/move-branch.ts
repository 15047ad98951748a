import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {git, GitError, moveRefAround} from '../../../platform/git/git.ts';
import {pushLargeFiles} from '../../checkouts/large-files.ts';
import {isUrl} from '../../checkouts/remotes.ts';
import {carryWorkingTrees} from './working-trees.ts';

/** An editor or a shell prompt holds git's locks for moments at a time. */
const LOCK_PAUSES_MS = [100, 300, 1000];

export interface Move {
  branch: string;
  /** Where the branch must still be, or nothing for one that must not exist. */
  from: string | undefined;
  to: string;
}

/** By the start of a remote's name: what moves its branches, where git cannot push. */
export const carriers = new Map<string, (remote: string, move: Move) => Promise<void>>();

/** Asks the remote where a branch is. Resolves to nothing if it has no such branch. */
export async function remoteTip(canonical: string, remote: string, branch: string): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  const lines = (await git(['--git-dir', canonical, 'ls-remote', '--', remote, ref])).split('\n');
  // git also lists the refs that only end in this name.
  return lines.find((line) => line.endsWith(`\t${ref}`))?.split('\t')[0];
}

/** Moves a branch of the remote by compare-and-swap, to a commit of the canonical repository. It throws unless it moved. */
export async function moveBranch(canonical: string, remote: string, move: Move): Promise<void> {
  const {branch, from, to} = move;
  if (from) await pushLargeFiles(canonical, remote, from, to);
  for (const [start, carry] of carriers) if (remote.startsWith(start)) return carry(remote, move);
  if (!isUrl(remote) && existsSync(join(remote, '.git'))) return moveInPlace(canonical, remote, move);

  const ref = `refs/heads/${branch}`;
  const options = ['--quiet', '--no-follow-tags', '--no-recurse-submodules', `--force-with-lease=${ref}:${from ?? ''}`];
  await git(['--git-dir', canonical, 'push', ...options, '--', remote, `${to}:${ref}`]);
}

/** A repository that somebody works in refuses a push to the branch that they have checked out. */
async function moveInPlace(canonical: string, repository: string, {branch, from, to}: Move): Promise<void> {
  const options = ['--quiet', '--no-tags', '--no-recurse-submodules', '--no-write-fetch-head'];
  await git(['fetch', ...options, '--', canonical, to], {cwd: repository});

  const update = {ref: `refs/heads/${branch}`, from, to, note: 'caco: landing'};
  const carry = async () => from && carryWorkingTrees(repository, branch, from, to);
  for (const pause of LOCK_PAUSES_MS) {
    try {
      return await moveRefAround(repository, update, carry);
    } catch (error) {
      if (!(error instanceof GitError && error.message.includes(".lock': File exists"))) throw error;
      await delay(pause);
    }
  }
  return moveRefAround(repository, update, carry);
}
