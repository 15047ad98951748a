import {existsSync} from 'node:fs';
import {mkdir, readdir, readFile, rename, writeFile} from 'node:fs/promises';
import {basename, join} from 'node:path';
import {removeTree} from '../../platform/files/folder-tree.ts';
import {askGit, git} from '../../platform/git/git.ts';
import {privateRef, type CheckoutRow} from './checkout-row.ts';
import {repositoryOf} from './git-folders.ts';
import {PLAIN_FETCH} from './plain-fetch.ts';

/**
 * Makes the draft an empty worktree of a new repository. `git worktree add` would record the draft's name, so the
 * files of gitrepository-layout(5) are written with the final one.
 */
export async function addWorktree(checkout: CheckoutRow, draft: string, signal: AbortSignal): Promise<void> {
  const {canonical, target, folder} = checkout;
  const {gitFolder, commonFolder} = repositoryOf(checkout);
  if (existsSync(commonFolder)) await retire(checkout);

  const options = ['--quiet', '--bare', '--shared', '--single-branch', '--origin=origin', '--template='];
  await git(['clone', ...options, `--branch=${target}`, '--', canonical, commonFolder], {signal});
  const tracking = `refs/remotes/origin/${target}`;
  await git(['--git-dir', commonFolder, 'config', 'remote.origin.fetch', `+refs/heads/${target}:${tracking}`]);
  await git(['--git-dir', commonFolder, 'update-ref', tracking, `refs/heads/${target}`]);
  // Once the worktree is sparse, git takes the branch of the bare repository's HEAD to be checked out.
  await git(['--git-dir', commonFolder, 'update-ref', '--no-deref', 'HEAD', tracking]);

  await mkdir(gitFolder, {recursive: true});
  await writeFile(join(gitFolder, 'HEAD'), `ref: refs/heads/${target}\n`);
  await writeFile(join(gitFolder, 'commondir'), '../..\n');
  await writeFile(join(gitFolder, 'gitdir'), `${join(folder, '.git')}\n`);
  await writeFile(join(draft, '.git'), `gitdir: ${gitFolder}\n`);
}

/** Each submodule's repository lies outside a worktree, and has recorded the way back to the draft. */
export async function aimSubmodules(checkout: CheckoutRow, draft: string): Promise<void> {
  const modules = join(repositoryOf(checkout).gitFolder, 'modules');
  if (!existsSync(modules)) return;
  for (const path of await readdir(modules, {recursive: true})) {
    const file = join(modules, path);
    if (basename(path) !== 'config' || !existsSync(join(file, '../HEAD'))) continue;
    await writeFile(file, (await readFile(file, 'utf8')).replaceAll(basename(draft), basename(checkout.folder)));
  }
}

/** The repository outlives a deleted worktree, and may have branches and a stash that no checkpoint has seen. */
async function retire(checkout: CheckoutRow): Promise<void> {
  const {commonFolder} = repositoryOf(checkout);
  const refspecs = [
    `+refs/heads/*:${privateRef(checkout, 'heads/*')}`,
    `+refs/stash*:${privateRef(checkout, 'heads/stashed*')}`,
  ];
  const fetches = async (...flags: string[]) => {
    const args = ['--git-dir', checkout.canonical, ...PLAIN_FETCH, ...flags, '--', commonFolder, ...refspecs];
    return (await askGit(args, {isolated: true, environment: {GIT_NO_LAZY_FETCH: '1'}})) !== undefined;
  };
  // A deleted branch `lens` may be in the way of `lens/polish`.
  const isSaved = !checkout.last_checkpoint || (await fetches()) || (await fetches('--prune'));
  await (isSaved ? removeTree(commonFolder) : rename(commonFolder, `${commonFolder}.unreadable-${Date.now()}`));
}
