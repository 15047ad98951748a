import {realpathSync} from 'node:fs';
import {basename, dirname} from 'node:path';
import {Refusal} from '../../../daemon-client/errors.ts';
import {lookUp} from '../../platform/files/look-up.ts';
import {askGit} from '../../platform/git/git.ts';

/** A repository on this machine. A linked worktree belongs to the repository that it was made from. */
export interface LocalRepository {
  root: string;
  bare: boolean;
  origin: string | undefined;
}

export async function findRepository(folder: string): Promise<LocalRepository | undefined> {
  if (!lookUp(folder)?.isDirectory()) return undefined;
  const ask = (...args: string[]) => askGit(args, {cwd: folder});
  const [gitFolder, top, origin] = await Promise.all([
    ask('rev-parse', '--path-format=absolute', '--git-common-dir'),
    ask('rev-parse', '--show-toplevel'),
    ask('config', '--get', 'remote.origin.url'),
  ]);
  if (!gitFolder) return undefined;

  const workingFolder = basename(gitFolder) === '.git' ? dirname(gitFolder) : top;
  return {root: realpathSync(workingFolder ?? gitFolder), bare: !workingFolder, origin};
}

export async function hasCommit(repository: string, commit: string): Promise<boolean> {
  const options = {cwd: repository, environment: {GIT_NO_LAZY_FETCH: '1'}};
  return (await askGit(['cat-file', '-e', commit], options)) !== undefined;
}

/** The branch that was asked for, or else the one that is checked out in this folder. */
export async function localTarget(folder: string, base: string | undefined): Promise<string> {
  if (!lookUp(folder)) {
    throw new Refusal('repository_unreachable', `The project's repository, ${folder}, is gone`, {
      guidance: 'If it was moved, run `caco project move PROJECT PATH`. `caco project remove` forgets it.',
    });
  }
  const ask = (...args: string[]) => askGit(args, {cwd: folder});
  const branch = base ?? (await ask('symbolic-ref', '--quiet', 'HEAD'))?.replace(/^refs\/heads\//, '');
  if (branch === undefined) {
    throw new Refusal('base_required', `HEAD is detached in ${folder}, so there is no branch to work towards`, {
      guidance: 'Name one with `--base BRANCH`, or make one with `git switch -c BRANCH`.',
    });
  }
  if (await ask('show-ref', '--verify', `refs/heads/${branch}`)) return branch;

  if (base === undefined) {
    throw new Refusal('repository_empty', `${folder} has no commits on ${branch}`, {
      guidance: 'Make the first one: `git commit --allow-empty -m "Start"`.',
    });
  }
  throw new Refusal('base_not_found', `${folder} has no branch named ${branch}`, {
    guidance: '`git branch` lists the local branches.',
  });
}
