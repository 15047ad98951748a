import {existsSync, lstatSync, readdirSync} from 'node:fs';
import {join, relative} from 'node:path';
import {readTail} from '../../../platform/files/read-file.ts';
import {askGit, git, splitZ} from '../../../platform/git/git.ts';
import {unfinishedOperation} from '../../checkouts/commit-work.ts';
import {changedPaths} from '../../checkouts/diff.ts';
import {Rejection} from '../destination.ts';
import {foldersOf, meets, someOf} from '../overlap.ts';

const MOST_FILES = 1000;
/** A branch that is being rebased or bisected looks as if it were not checked out. These files name it. */
const BRANCH_NOTES = ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START'];

/** Brings each working tree that has the branch checked out from one commit to the next, and keeps its edits. */
export async function carryWorkingTrees(repository: string, branch: string, from: string, to: string): Promise<void> {
  await refuseIfBeingRewritten(repository, branch);
  const folders = await workingTreesOn(repository, branch);
  for (const folder of folders) await refuseIfInTheWay(folder, from, to);
  for (const cwd of folders) await git(['read-tree', '-m', '-u', '--no-recurse-submodules', from, to], {cwd});
}

async function workingTreesOn(repository: string, branch: string): Promise<string[]> {
  const listing = await git(['worktree', 'list', '--porcelain', '-z'], {cwd: repository});
  return listing
    .split('\0\0')
    .map((entry) => entry.split('\0'))
    .filter((lines) => lines.includes(`branch refs/heads/${branch}`))
    .map(([first = '']) => first.replace(/^worktree /, ''))
    .filter((folder) => existsSync(folder));
}

async function refuseIfBeingRewritten(repository: string, branch: string): Promise<void> {
  const common = await git(['rev-parse', '--path-format=absolute', '--git-common-dir'], {cwd: repository});
  const linked = existsSync(join(common, 'worktrees')) ? readdirSync(join(common, 'worktrees')) : [];
  const named = [common, ...linked.map((name) => join(common, 'worktrees', name))]
    .flatMap((gitFolder) => BRANCH_NOTES.map((note) => readTail(join(gitFolder, note), 4096)?.trim()))
    .some((name) => name === branch || name === `refs/heads/${branch}`);
  if (named) throw new Rejection('target_dirty', `you are in the middle of a rebase or bisect of ${branch}`);
}

async function refuseIfInTheWay(folder: string, from: string, to: string): Promise<void> {
  const operation = unfinishedOperation(await git(['rev-parse', '--absolute-git-dir'], {cwd: folder}));
  if (operation) throw new Rejection('target_dirty', `you are in the middle of a ${operation} in ${folder}`);

  const files = await editsInTheWay(folder, from, to);
  if (files.length === 0) return;
  throw new Rejection('target_dirty', `it would overwrite your own changes to ${someOf(files)} in ${folder}`, files);
}

/** git itself would overwrite an ignored file, and bring back one that was deleted. */
async function editsInTheWay(cwd: string, from: string, to: string): Promise<string[]> {
  // Its exit status only says that something has been edited.
  await askGit(['update-index', '-q', '--ignore-submodules', '--refresh'], {cwd});
  const names = async (command: string, ...args: string[]) =>
    splitZ(await git([command, '-z', '--name-only', '--ignore-submodules=dirty', ...args], {cwd}));
  const [landing, unstaged, staged, unlikeResult] = await Promise.all([
    changedPaths(cwd, from, to),
    names('diff-files', '--ignore-submodules=all'),
    names('diff-index', '--cached', from),
    names('diff-index', '--cached', to).then((paths) => new Set(paths)),
  ]);

  // What is staged just as it will land, as after a daemon was killed halfway, is in nobody's way.
  const toDo = landing.filter(({path}) => unlikeResult.has(path));
  const edits = [...unstaged, ...staged.filter((path) => unlikeResult.has(path))];
  const deleted = new Set(toDo.filter(({letter}) => letter === 'D').map(({path}) => path));
  const untracked = toDo.flatMap(({path, letter}) => {
    // A file that changes its type stands in its own place, but a submodule has files of its own.
    if (letter === 'T') return occupantsOf(cwd, path).filter((occupant) => occupant !== path);
    return letter === 'A' ? occupantsOf(cwd, path) : [];
  });

  const inTheWay = [
    ...edits.filter(meets(toDo.map(({path}) => path))),
    ...untracked.filter((path) => !deleted.has(path)),
  ];
  return [...new Set(inTheWay)].sort().slice(0, MOST_FILES);
}

/** Whatever stands where a new file is to go. */
export function occupantsOf(cwd: string, path: string): string[] {
  for (const place of [...foldersOf(path).reverse(), path]) {
    const found = lstatSync(join(cwd, place), {throwIfNoEntry: false});
    if (!found) return [];
    if (!found.isDirectory()) return [place];
  }
  return readdirSync(join(cwd, path), {recursive: true, withFileTypes: true})
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(cwd, join(entry.parentPath, entry.name)));
}
