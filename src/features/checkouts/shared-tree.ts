import {hash} from 'node:crypto';
import {chmodSync, existsSync, lstatSync, rmSync} from 'node:fs';
import {copyFile, mkdir, rename, symlink} from 'node:fs/promises';
import {basename, dirname, join} from 'node:path';
import {makeFolderWhole} from '../../platform/files/make-folder.ts';
import {readTail} from '../../platform/files/read-file.ts';
import {writeFile} from '../../platform/files/write-file.ts';
import {git, splitZ} from '../../platform/git/git.ts';
import {KeyedQueue} from '../../platform/process/keyed-queue.ts';
import {CACO_AUTHOR, targetRef} from './canonical.ts';
import {privateRef, type CheckoutRow} from './checkout-row.ts';
import {lfsWherePossible} from './large-files.ts';
import {addSettings, NO_PUSHES, shapeOf} from './shape.ts';

type Line = Pick<CheckoutRow, 'canonical' | 'target'>;

const REFUSES_COMMITS = '#!/bin/sh\necho "This checkout is read-only, and other agents share it." >&2\nexit 1\n';

const turns = new KeyedQueue();

/** The canonical repository is bare, so the observers of a target share one tree of its files. */
function sharedTree({canonical, target}: Line): string {
  return join(canonical, '../../observed', `${basename(canonical, '.git')}-${hash('sha256', target).slice(0, 8)}`);
}

export async function linkToSharedTree(checkout: CheckoutRow): Promise<void> {
  await followTarget(checkout);
  await mkdir(dirname(checkout.folder), {recursive: true, mode: 0o700});
  // A link to a tree that was deleted is still there.
  rmSync(checkout.folder, {force: true});
  await symlink(sharedTree(checkout), checkout.folder);
}

/** An observer has no work, whatever becomes of the target or the tree. So its one checkpoint is where it started. */
export async function observersCheckpoint(checkout: CheckoutRow): Promise<string> {
  const {canonical, last_checkpoint: last, base_commit: start} = checkout;
  if (last) return last;
  const args = ['commit-tree', `${start}^{tree}`, '-p', String(start), '-m', 'Checkpoint'];
  const commit = await git(['--git-dir', canonical, ...args], {isolated: true, config: CACO_AUTHOR});
  await git(['--git-dir', canonical, 'update-ref', privateRef(checkout, 'latest'), commit]);
  return commit;
}

/** Brings the tree to the target as it was last fetched. Its `.git` is for the observers, and no git of the daemon's reads it. */
export function followTarget(line: Line): Promise<void> {
  const tree = sharedTree(line);
  const index = `${tree}.index`;
  return turns.run(tree, async () => {
    const tip = await git(['--git-dir', line.canonical, 'rev-parse', targetRef(line.target)]);
    if (!existsSync(tree)) {
      rmSync(index, {force: true});
      await makeFolderWhole(tree, (draft) => cloneForObservers(line, draft));
    }
    const head = join(tree, '.git/HEAD');
    if (readTail(head, 1024) === `${tip}\n`) return;

    rmSync(`${index}.lock`, {force: true});
    const own = {
      cwd: tree,
      isolated: true,
      config: ['core.bare=false', ...lfsWherePossible()],
      environment: {GIT_DIR: line.canonical, GIT_WORK_TREE: tree, GIT_INDEX_FILE: index},
    };
    await git(['read-tree', '--reset', '-u', tip], own);
    for (const path of splitZ(await git(['ls-files', '-z'], own))) forbidWriting(join(tree, path));
    await git(['update-index', '-q', '--ignore-submodules', '--refresh'], own);

    await copyFile(index, `${index}.copy`);
    await rename(`${index}.copy`, join(tree, '.git/index'));
    writeFile(join(tree, '.git/refs/remotes/origin', line.target), `${tip}\n`);
    // Last, since it says that the rest is done.
    writeFile(head, `${tip}\n`);
  });
}

async function cloneForObservers({canonical, target}: Line, draft: string): Promise<void> {
  const options = ['--quiet', '--shared', '--no-checkout', '--single-branch', '--origin=origin', '--template='];
  await git(['clone', ...options, `--branch=${target}`, '--', canonical, draft]);
  writeFile(join(draft, '.git/hooks/pre-commit'), REFUSES_COMMITS, {mode: 0o700});
  await addSettings(join(draft, '.git'), [
    ...shapeOf(canonical).settings,
    ['core.hooksPath', '.git/hooks'],
    ['remote.origin.pushurl', NO_PUSHES],
  ]);
}

function forbidWriting(path: string): void {
  const found = lstatSync(path, {throwIfNoEntry: false});
  if (found?.isFile() && found.mode & 0o222) chmodSync(path, found.mode & ~0o222);
}
