import {dirname, join} from 'node:path';
import {withGuardedGit, type GuardedGit, type Repository} from '../../../platform/git/guarded-git.ts';
import {git as plainGit, splitZ} from '../../../platform/git/git.ts';
import {CACO_AUTHOR} from '../../checkouts/canonical.ts';
import {sideFile, type CheckoutRow} from '../../checkouts/checkout-row.ts';
import {lfsWherePossible} from '../../checkouts/large-files.ts';

export function repositoryOf({folder}: CheckoutRow): Repository {
  return {gitFolder: join(folder, '.git'), workTree: folder};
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
