import {lstatSync} from 'node:fs';
import {mkdir, rename, rm} from 'node:fs/promises';
import {join} from 'node:path';
import {writeJson} from '../../../platform/files/write-file.ts';
import {git} from '../../../platform/git/git.ts';
import {sideFile, type CheckoutRow} from '../../checkouts/checkout-row.ts';
import {writePatch} from '../../checkouts/diff.ts';
import {Rejection} from '../destination.ts';
import {unlandedWork} from './unlanded-work.ts';

/** Writes the work to `result/` as a patch, with its branch and commits. Resolves to the patch's path. */
export async function recordArtifact(checkout: CheckoutRow, head: string, resultFolder: string): Promise<string> {
  const {canonical, branch, target, friend} = checkout;
  const ending = friend ? `-${friend}` : '';
  await mkdir(resultFolder, {recursive: true, mode: 0o700});
  if (!lstatSync(resultFolder).isDirectory()) throw new Rejection('setup_failed', `${resultFolder} is not a folder`);

  const {base, work} = await unlandedWork(checkout, head);
  const commits =
    (await git(['--git-dir', canonical, 'rev-list', '--reverse', `${base}..${head}`])).match(/\w+/g) ?? [];
  const [draft, patch] = [sideFile(checkout, 'patch'), join(resultFolder, `changes${ending}.patch`)];
  await writePatch(canonical, base, work, draft);
  await rm(patch, {recursive: true, force: true});
  await rename(draft, patch);
  writeJson(join(resultFolder, `artifact${ending}.json`), {branch, target, base, head, commits, patch});
  return patch;
}
