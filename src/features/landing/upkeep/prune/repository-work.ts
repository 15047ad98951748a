import {existsSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import {count} from '../../../../../daemon-client/text.ts';
import type {GuardedGit} from '../../../../platform/git/guarded-git.ts';
import {unfinishedOperation} from '../../../checkouts/commit-work.ts';

type Git = Pick<GuardedGit, 'run'>;

export interface Ref {
  ref: string;
  object: string;
}

/** What a repository holds that is neither a file nor a branch. */
export async function workInProgress(gitFolder: string, git: Git): Promise<string | undefined> {
  const operation = unfinishedOperation(gitFolder);
  if (operation) return `it has an unfinished ${operation}`;
  // A linked worktree keeps its index and its HEAD here, and its commits too.
  const worktrees = join(gitFolder, 'worktrees');
  if (existsSync(worktrees) && readdirSync(worktrees).length > 0) return 'it has a linked worktree';
  return (await refsOf(git, 'refs/stash')).length > 0 ? 'it has a stash' : undefined;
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
