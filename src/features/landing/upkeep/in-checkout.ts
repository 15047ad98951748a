import {lstatSync} from 'node:fs';
import {dirname, resolve} from 'node:path';
import {readTail} from '../../../platform/files/read-file.ts';
import {withGuardedGit, type GuardedGit, type Repository} from '../../../platform/git/guarded-git.ts';
import {git as plainGit, splitZ} from '../../../platform/git/git.ts';
import {CACO_AUTHOR} from '../../checkouts/canonical.ts';
import {sideFile, type CheckoutRow} from '../../checkouts/checkout-row.ts';
import {lfsWherePossible} from '../../checkouts/large-files.ts';

/** Where a `.git` leads. An empty file leads nowhere. */
export function gitFolderAt(dotGit: string): string | undefined {
  const found = lstatSync(dotGit);
  if (found.isDirectory()) return dotGit;
  if (found.isFile() && found.size === 0) return undefined;
  const pointer = /^gitdir: (.+)/.exec(readTail(dotGit, 4096) ?? '')?.[1];
  if (pointer === undefined) throw new Error(`${dotGit} is not a repository`);
  return resolve(dirname(dotGit), pointer);
}

export function sideFolder(checkout: CheckoutRow): string {
  return dirname(sideFile(checkout, 'index'));
}

/** Runs git in a checkout, or in a repository inside it, with nothing that its agent configured. */
export function inRepository<Result>(
  checkout: CheckoutRow,
  repository: Repository,
  work: (git: GuardedGit) => Promise<Result>,
): Promise<Result> {
  const config = [...CACO_AUTHOR, ...lfsWherePossible()];
  return withGuardedGit(repository, {scratch: sideFolder(checkout), config}, work);
}

/** The tracked files that are changed or staged, submodules aside. */
export async function changedTrackedFiles(git: GuardedGit): Promise<string[]> {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=no', '--ignore-submodules=all'];
  return splitZ(await git.run(['status', ...options])).map((entry) => entry.slice(3));
}

export function inCanonical({canonical}: CheckoutRow): Pick<GuardedGit, 'run'> {
  return {run: (args, options) => plainGit(['--git-dir', canonical, ...args], options)};
}
