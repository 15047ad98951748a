import {existsSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import {count} from '../../../../../daemon-client/text.ts';
import {lookUp} from '../../../../platform/files/look-up.ts';
import {splitZ} from '../../../../platform/git/git.ts';
import type {GuardedGit, Repository} from '../../../../platform/git/guarded-git.ts';
import {unfinishedOperation} from '../../../checkouts/commit-work.ts';

type Git = Pick<GuardedGit, 'run'>;

export interface Ref {
  ref: string;
  object: string;
}

/** What a repository holds that is neither a file nor a branch. */
export async function workInProgress(
  {gitFolder, commonFolder = gitFolder}: Omit<Repository, 'workTree'>,
  git: Git,
): Promise<string | undefined> {
  const operation = unfinishedOperation(gitFolder);
  if (operation) return `it has an unfinished ${operation}`;
  // A linked worktree keeps its index and its HEAD here, and its commits too.
  const worktrees = join(commonFolder, 'worktrees');
  const linked = existsSync(worktrees) ? readdirSync(worktrees) : [];
  if (linked.some((name) => join(worktrees, name) !== gitFolder)) return 'it has a linked worktree';
  return (await refsOf(git, 'refs/stash')).length > 0 ? 'it has a stash' : undefined;
}

/** git shows nothing of what lies in the folder of a submodule that was never filled. */
export async function filesInEmptySubmodule(workTree: string, git: Git): Promise<string | undefined> {
  const entries = splitZ(await git.run(['ls-files', '-z', '--stage'])).filter((entry) => entry.startsWith('160000'));
  const holdsFiles = (path: string) => {
    const names = lookUp(join(workTree, path))?.isDirectory() ? readdirSync(join(workTree, path)) : [];
    return names.length > 0 && !names.includes('.git');
  };
  const path = entries.map((entry) => entry.replace(/^[^\t]*\t/, '')).find(holdsFiles);
  return path && `it has files in ${path}, a submodule that is not checked out`;
}

/** The refs below a prefix, or else every ref that is not a copy of a remote's, and HEAD. */
export async function refsOf(git: Git, prefix?: string): Promise<Ref[]> {
  // `for-each-ref` would pass over a broken ref with a warning, which `rev-list` does not.
  if (!prefix) await git.run(['rev-list', '--max-count=0', '--all']);
  const listing = await git.run(['for-each-ref', '--format=%(refname) %(objectname)', prefix ?? 'refs']);
  const refs = [...listing.matchAll(/^([^ ]+) (\w+)$/gm)].map(([, ref = '', object = '']) => ({ref, object}));
  return prefix ? refs : [...refs.filter(({ref}) => !ref.startsWith('refs/remotes/')), {ref: 'HEAD', object: 'HEAD'}];
}

/** Describes the commits of the first ref that has any outside the history of `safe`. */
export async function commitsBeyond(git: Git, refs: readonly Ref[], safe: readonly string[]) {
  const countFrom = async (starts: readonly Ref[]) => {
    const input = [...starts.map(({object}) => object), ...safe.map((commit) => `^${commit}`), ''].join('\n');
    return Number(await git.run(['rev-list', '--count', '--stdin', '--'], {input}));
  };
  if ((await countFrom(refs)) === 0) return undefined;
  for (const start of refs) {
    const commits = await countFrom([start]);
    if (commits > 0) return `${count(commits, 'commit')} on ${start.ref.replace(/^refs\/heads\//, '')}`;
  }
  return 'some commits';
}
