import {copyFile, mkdir} from 'node:fs/promises';
import {dirname, join} from 'node:path';
import {makeFolderWhole} from '../../platform/files/make-folder.ts';
import {readTail} from '../../platform/files/read-file.ts';
import {askGit, git} from '../../platform/git/git.ts';
import {privateRef, sideFile, type CheckoutRow} from './checkout-row.ts';
import {copyIncludedFiles, excludeInCheckout, hideIncludedFiles} from './included-files.ts';
import {fetchLargeFiles, LFS_OFF, lfsWherePossible} from './large-files.ts';
import {fillSubmodules, restoreSubmoduleCommits} from './submodules.ts';

/** Makes the checkout's folder: on its branch at `commit`, then as its restore point left it. Resolves to warnings. */
export async function cloneCheckout(checkout: CheckoutRow, commit: string, signal: AbortSignal): Promise<string[]> {
  const warnings: string[] = [];
  await makeFolderWhole(checkout.folder, async (cwd) => {
    const options = ['--quiet', '--shared', '--no-checkout', '--single-branch', '--origin=origin'];
    await git(['clone', ...options, `--branch=${checkout.target}`, '--', checkout.canonical, cwd], {signal});
    await git(['checkout', '--quiet', '--no-track', '-b', checkout.branch, commit], {cwd, config: LFS_OFF, signal});
    await copyLocalSettings(checkout, cwd);
    warnings.push(...(await fillSubmodules(checkout, cwd, signal)), ...(await fetchLargeFiles(checkout, cwd, signal)));

    // No agent has touched this index yet, and it saves the first checkpoint from reading every file.
    await mkdir(dirname(sideFile(checkout, 'index')), {recursive: true});
    await copyFile(join(cwd, '.git/index'), sideFile(checkout, 'index'));

    if (checkout.restore_point) await restoreWork(checkout, cwd, checkout.restore_point);
    await hideIncludedFiles(checkout, cwd, await copyIncludedFiles(checkout, cwd));
  });
  return warnings;
}

/** An author or ignore rule that the operator set for this repository alone holds for its agents too. */
async function copyLocalSettings({source_path: source}: CheckoutRow, cwd: string): Promise<void> {
  if (!source) return;
  for (const key of ['user.name', 'user.email']) {
    const value = await askGit(['config', '--get', key], {cwd: source});
    if (value) await git(['config', '--', key, value], {cwd});
  }
  await excludeInCheckout(cwd, readTail(join(source, '.git/info/exclude'), 1024 * 1024) ?? '');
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
