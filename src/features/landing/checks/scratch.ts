import {hash} from 'node:crypto';
import {existsSync} from 'node:fs';
import {copyFile, rm} from 'node:fs/promises';
import {basename, join} from 'node:path';
import {makeFolderWhole} from '../../../platform/files/make-folder.ts';
import {git} from '../../../platform/git/git.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {copyIncludedFiles} from '../../checkouts/included-files.ts';
import {fetchLargeFiles, LFS_OFF} from '../../checkouts/large-files.ts';
import {fillSubmodules} from '../../checkouts/submodules.ts';
import type {Line} from '../target-watch.ts';

/** The commit to check, and the target's own at the time. */
export interface Subject {
  commit: string;
  onto: string;
}

/** Each queue has one scratch checkout. It is kept, since most of its files are the same for the next landing. */
export function scratchFolder(stateFolder: string, {canonical, target}: Line): string {
  return join(stateFolder, 'scratch', `${basename(canonical, '.git')}-${hash('sha256', target).slice(0, 8)}`);
}

/** Makes the folder as a fresh checkout of the commit would be, with nothing left of an earlier check. Resolves to warnings. */
export async function prepareScratch(folder: string, checkout: CheckoutRow, subject: Subject, signal: AbortSignal) {
  const isReused = existsSync(folder) && (await reset(folder, checkout, subject, signal).then(Boolean, () => false));
  if (!isReused) {
    // A check may have done anything to it, and a killed daemon may have left it locked.
    signal.throwIfAborted();
    await rm(folder, {recursive: true, force: true});
    await clone(folder, checkout, signal);
    await reset(folder, checkout, subject, signal);
  }
  await copyIncludedFiles(checkout, folder);
  return [...(await fillSubmodules(checkout, folder, signal)), ...(await fetchLargeFiles(checkout, folder, signal))];
}

async function clone(folder: string, {canonical, target}: Line, signal: AbortSignal): Promise<void> {
  await makeFolderWhole(folder, async (draft) => {
    const options = ['--quiet', '--shared', '--no-checkout', '--single-branch', '--origin=origin', '--template='];
    await git(['clone', ...options, `--branch=${target}`, '--', canonical, draft], {signal});
    await copyFile(join(draft, '.git/config'), join(draft, '.git/config.fresh'));
  });
}

async function reset(folder: string, {target}: Line, {commit, onto}: Subject, signal: AbortSignal): Promise<true> {
  await copyFile(join(folder, '.git/config.fresh'), join(folder, '.git/config'));
  // Named outright, so that git never cleans a repository further up in its place.
  const environment = {GIT_DIR: join(folder, '.git'), GIT_WORK_TREE: folder};
  const options = {cwd: folder, environment, config: [...LFS_OFF, 'submodule.recurse=false'], signal};
  // Nothing else cleans inside a submodule. Its objects stay, so filling it again is quick.
  if (existsSync(join(folder, '.gitmodules')))
    await git(['submodule', '--quiet', 'deinit', '--all', '--force'], options);
  await git(['checkout', '--quiet', '--force', '--detach', commit], options);
  await Promise.all([
    git(['clean', '--quiet', '-ffdx'], options),
    git(['update-ref', `refs/remotes/origin/${target}`, onto], options),
  ]);
  return true;
}
