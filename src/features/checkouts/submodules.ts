import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {messageOf} from '../../../daemon-client/errors.ts';
import {askGit, git, splitZ} from '../../platform/git/git.ts';
import {privateRef, type CheckoutRow} from './checkout-row.ts';
import {diffBase} from './diff-base.ts';
import {withShape} from './shape.ts';

const FETCH = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--update-shallow'];

/** Fills each submodule, from the operator's own copy where there is one. Resolves to warnings. */
export async function fillSubmodules(checkout: CheckoutRow, folder: string, signal: AbortSignal): Promise<string[]> {
  const query = ['config', '-z', '--file=.gitmodules', '--get-regexp', String.raw`^submodule\..*\.path$`];
  const warnings: string[] = [];
  for (const entry of splitZ((await askGit(query, {cwd: folder})) ?? '')) {
    const [key = '', path = ''] = entry.split('\n');
    // It lies outside a sparse checkout's cone.
    if (!existsSync(join(folder, path))) continue;
    const ownCopy = checkout.source_path && join(checkout.source_path, path);
    const config =
      ownCopy && existsSync(join(ownCopy, '.git'))
        ? [`${key.replace(/path$/, 'url')}=${ownCopy}`, 'protocol.file.allow=always']
        : [...withShape(checkout.canonical), `remote.origin.url=${checkout.remote}`];
    try {
      await git(['submodule', 'update', '--init', '--recursive', '--', path], {cwd: folder, config, signal});
    } catch (error) {
      signal.throwIfAborted();
      warnings.push(`The submodule ${path} is empty: ${messageOf(error).split('\n')[0]}`);
    }
  }
  return warnings;
}

/** A checkpoint only names a submodule's commit, so the commit itself is fetched into the canonical repository. */
export async function keepSubmoduleCommits(checkout: CheckoutRow, tree: string): Promise<void> {
  for (const {path, commit} of await movedSubmodules(checkout, tree)) {
    const refspec = `+${commit}:${privateRef(checkout, `submodules/${commit}`)}`;
    // The agent may have named a commit that it does not have.
    await askGit(['--git-dir', checkout.canonical, ...FETCH, '--', join(checkout.folder, path), refspec], {
      isolated: true,
    });
  }
}

export async function restoreSubmoduleCommits(checkout: CheckoutRow, folder: string, checkpoint: string) {
  for (const {path, commit} of await movedSubmodules(checkout, checkpoint)) {
    const cwd = join(folder, path);
    if (!existsSync(join(cwd, '.git'))) continue;
    const fetched = await askGit([...FETCH, '--', checkout.canonical, privateRef(checkout, `submodules/${commit}`)], {
      cwd,
    });
    if (fetched !== undefined) await git(['checkout', '--quiet', '--detach', commit], {cwd});
  }
}

/** The submodules that the work moves to a commit which nobody else could fetch. */
export async function unpushedSubmodules(checkout: CheckoutRow, checkpoint: string): Promise<string[]> {
  if (!existsSync(join(checkout.folder, '.gitmodules'))) return [];
  const unpushed: string[] = [];
  for (const {path, commit} of await movedSubmodules(checkout, checkpoint, await diffBase(checkout, checkpoint))) {
    const query = ['for-each-ref', '--count=1', `--contains=${commit}`, 'refs/remotes'];
    const holders = await askGit(['--git-dir', join(checkout.folder, path, '.git'), ...query], {
      isolated: true,
      environment: {GIT_NO_LAZY_FETCH: '1'},
    });
    if (holders === '') unpushed.push(path);
  }
  return unpushed;
}

async function movedSubmodules(checkout: CheckoutRow, tree: string, since = checkout.base_commit) {
  if (!since) return [];
  const changes = await git(['--git-dir', checkout.canonical, 'diff-tree', '-r', '-z', since, tree]);
  return [...changes.matchAll(/:\d+ 160000 \w+ (\w+) \w\0([^\0]+)\0/g)].map(([, commit = '', path = '']) => ({
    path,
    commit,
  }));
}
