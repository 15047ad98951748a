import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {askGit, splitZ} from '../../platform/git/git.ts';
import {repositoryOf} from '../checkouts/git-folders.ts';

/** Git leaves one of these while a merge, rebase, pick or revert is unfinished. */
const MARKERS = ['MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

/** The files of a checkout that have unresolved conflicts. Only its index is read, so no filter of the agent's runs. */
export async function unmergedFiles(checkout: string): Promise<string[]> {
  const gitFolders = (['clone', 'worktree'] as const).map((type) => repositoryOf({type, folder: checkout}).gitFolder);
  return MARKERS.some((name) => gitFolders.some((folder) => existsSync(join(folder, name))))
    ? unmergedInIndex(checkout)
    : [];
}

/** Also those that a `git stash pop` has left, with no marker. */
export async function unmergedInIndex(checkout: string): Promise<string[]> {
  const entries = splitZ((await askGit(['ls-files', '--unmerged', '-z'], {cwd: checkout, isolated: true})) ?? '');
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
}
