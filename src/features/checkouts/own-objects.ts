import {join} from 'node:path';
import {git} from '../../platform/git/git.ts';
import type {CheckoutRow} from './checkout-row.ts';
import {hasOwnObjects, repositoryOf} from './git-folders.ts';
import {withShape} from './shape.ts';

export interface CloneOptions {
  branch?: string | undefined;
  filter?: string | undefined;
  depth?: number | undefined;
  signal?: AbortSignal;
}

/** Clones a project's remote, with the project's key and with no files yet. It shares no object with anything. */
export async function cloneRemote(
  {canonical, remote}: Pick<CheckoutRow, 'canonical' | 'remote'>,
  folder: string,
  {branch, filter, depth, signal}: CloneOptions,
): Promise<void> {
  const chosen = Object.entries({branch, filter, depth}).flatMap(([name, value]) =>
    value ? `--${name}=${value}` : [],
  );
  await git(['clone', '--quiet', '--no-local', '--no-checkout', '--origin=origin', ...chosen, '--', remote, folder], {
    config: withShape(canonical),
    signal,
  });
}

/** Gives a checkout that borrows nothing a commit of the daemon's making. No git runs in the checkout. */
export async function copyCommit(checkout: CheckoutRow, commit: string, itHas: string): Promise<void> {
  if (!hasOwnObjects(checkout)) return;
  const pack = join(repositoryOf(checkout).commonFolder, 'objects/pack/pack');
  await git(['--git-dir', checkout.canonical, 'pack-objects', '--quiet', '--revs', '--non-empty', pack], {
    isolated: true,
    input: `${commit}\n^${itHas}\n`,
  });
}
