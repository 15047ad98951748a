import {copyFile, mkdir} from 'node:fs/promises';
import {dirname, join} from 'node:path';
import {makeFolderWhole} from '../../platform/files/make-folder.ts';
import {readTail} from '../../platform/files/read-file.ts';
import type {Setting} from '../../platform/git/config-text.ts';
import {askGit, git} from '../../platform/git/git.ts';
import {targetRef} from './canonical.ts';
import {privateRef, sideFile, type CheckoutRow} from './checkout-row.ts';
import {changedPaths} from './diff.ts';
import {hasOwnObjects, isObserver, repositoryOf} from './git-folders.ts';
import {copyIncludedFiles, excludeInCheckout, hideIncludedFiles} from './included-files.ts';
import {fetchLargeFiles, LFS_OFF, lfsWherePossible} from './large-files.ts';
import {cloneRemote} from './own-objects.ts';
import {PLAIN_FETCH} from './plain-fetch.ts';
import {addSettings, NO_PUSHES, shapeOf} from './shape.ts';
import {linkToSharedTree} from './shared-tree.ts';
import {setCone} from './sparse.ts';
import {fillSubmodules, restoreSubmoduleCommits} from './submodules.ts';
import {addWorktree, aimSubmodules} from './worktree.ts';

/** Makes the checkout's folder: on its branch at `commit`, then as its restore point left it. Resolves to warnings. */
export async function cloneCheckout(checkout: CheckoutRow, commit: string, signal: AbortSignal): Promise<string[]> {
  if (isObserver(checkout)) return linkToSharedTree(checkout).then(() => []);

  const warnings: string[] = [];
  await makeFolderWhole(checkout.folder, async (cwd) => {
    const {gitFolder, commonFolder} = repositoryOf(
      checkout.type === 'worktree' ? checkout : {...checkout, folder: cwd},
    );
    const {settings, sparse} = shapeOf(checkout.canonical);
    await makeRepository(checkout, cwd, commit, signal);
    await addSettings(commonFolder, [...(await copyLocalSettings(checkout, commonFolder)), ...settings]);
    await setCone(cwd, await coneFor(checkout, sparse));
    await git(['checkout', '--quiet', '--no-track', '-B', checkout.branch, commit], {cwd, config: LFS_OFF, signal});
    warnings.push(...(await fillSubmodules(checkout, cwd, signal)), ...(await fetchLargeFiles(checkout, cwd, signal)));

    // No agent has touched this index yet, and it saves the first checkpoint from reading every file.
    await mkdir(dirname(sideFile(checkout, 'index')), {recursive: true});
    await copyFile(join(gitFolder, 'index'), sideFile(checkout, 'index'));

    if (checkout.restore_point) await restoreWork(checkout, cwd, checkout.restore_point);
    await hideIncludedFiles(checkout, commonFolder, await copyIncludedFiles(checkout, cwd));
    if (hasOwnObjects(checkout)) await aimAtRemote(checkout, cwd);
    if (checkout.type === 'worktree') await aimSubmodules(checkout, cwd);
  });
  return warnings;
}

/** Puts the restore point in place of the last checkpoint, in a folder that is there. Ignored files stay. */
export async function replaceWork(checkout: CheckoutRow): Promise<void> {
  const {folder: cwd, canonical, branch} = checkout;
  const [before, after] = [String(checkout.last_checkpoint), String(checkout.restore_point)];
  if (hasOwnObjects(checkout)) await git([...PLAIN_FETCH, '--', canonical, before, after], {cwd});
  // Files that were never committed are then removed too, if the restore point lacks them.
  await git(['read-tree', before], {cwd});
  await git(['update-ref', `refs/heads/${branch}`, `${after}^`], {cwd});
  await git(['symbolic-ref', 'HEAD', `refs/heads/${branch}`], {cwd});
  await restoreWork(checkout, cwd, after);
}

/** A repository that has the commit, with no files checked out. */
async function makeRepository(checkout: CheckoutRow, cwd: string, commit: string, signal: AbortSignal): Promise<void> {
  const {canonical, target, restore_point: restorePoint} = checkout;
  // The remote may have deleted the branch, and with it a fresh clone of the canonical repository.
  if (restorePoint) await askGit(['--git-dir', canonical, 'update-ref', `refs/heads/${target}`, targetRef(target), '']);
  if (checkout.type === 'worktree') return addWorktree(checkout, cwd, signal);
  if (!hasOwnObjects(checkout)) {
    const options = ['--quiet', '--shared', '--no-checkout', '--single-branch', '--origin=origin'];
    return void (await git(['clone', ...options, `--branch=${target}`, '--', canonical, cwd], {signal}));
  }

  // Work is restored from the canonical repository alone, so a remote that is out of reach does not stand in its way.
  await cloneRemote(restorePoint ? {canonical, remote: canonical} : checkout, cwd, {branch: target, signal});
  await git([...PLAIN_FETCH, '--', canonical, restorePoint ?? commit], {cwd, signal});
}

async function aimAtRemote(checkout: CheckoutRow, cwd: string): Promise<void> {
  const {canonical, remote, branch, target, type, friend} = checkout;
  if (checkout.restore_point) await git(['remote', 'set-url', '--', 'origin', remote], {cwd});
  if (type === 'pr_branch') await git(['branch', '--quiet', `--set-upstream-to=origin/${target}`, '--', branch], {cwd});
  const isOperatorsOwn = type === 'full' && checkout.source_path !== null;
  if (friend || isOperatorsOwn || !shapeOf(canonical).pushesToOrigin) {
    await addSettings(join(cwd, '.git'), [['remote.origin.pushurl', NO_PUSHES]]);
  }
  if (friend) await addSettings(join(cwd, '.git'), [['include.path', sideFile(checkout, 'access')]]);
}

/** The agent may have widened its cone, and what it left uncommitted there has to be on disk again. */
async function coneFor({canonical, restore_point: checkpoint}: CheckoutRow, sparse: string[]): Promise<string[]> {
  if (sparse.length === 0 || !checkpoint) return sparse;
  const folders = (await changedPaths(canonical, `${checkpoint}^`, checkpoint)).map(({path}) => dirname(path));
  return [...new Set([...sparse, ...folders])].filter((folder) => folder !== '.');
}

/** An author or ignore rule that the operator set for this repository alone holds for its agents too. */
async function copyLocalSettings({source_path: source}: CheckoutRow, gitFolder: string): Promise<Setting[]> {
  if (!source) return [];
  const settings: Setting[] = [];
  for (const key of ['user.name', 'user.email']) {
    const value = await askGit(['config', '--get', key], {cwd: source});
    if (value) settings.push([key, value]);
  }
  await excludeInCheckout(gitFolder, readTail(join(source, '.git/info/exclude'), 1024 * 1024) ?? '');
  return settings;
}

async function restoreWork(checkout: CheckoutRow, cwd: string, checkpoint: string): Promise<void> {
  await restoreBranches(checkout, cwd);
  const config = lfsWherePossible();
  await git(['read-tree', '--reset', '-u', checkpoint], {cwd, config});
  await git(['reset', '--quiet'], {cwd, config});
  await restoreSubmoduleCommits(checkout, cwd, checkpoint);
}

/** HEAD stays at its commit, which the agent may have reached on another branch than its own, or on none. */
async function restoreBranches(checkout: CheckoutRow, cwd: string): Promise<void> {
  await git(['update-ref', '--no-deref', 'HEAD', 'HEAD'], {cwd});
  const refspec = `+${privateRef(checkout, 'heads/*')}:refs/heads/*`;
  await git(['fetch', '--quiet', '--no-recurse-submodules', '--', checkout.canonical, refspec], {cwd});

  const atHead = (await git(['for-each-ref', '--points-at=HEAD', '--format=%(refname)', 'refs/heads'], {cwd})).split(
    '\n',
  );
  const branch = atHead.find((ref) => ref === `refs/heads/${checkout.branch}`) ?? atHead[0];
  if (branch) await git(['symbolic-ref', 'HEAD', branch], {cwd});
}
