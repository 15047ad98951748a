import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {messageOf} from '../../../daemon-client/errors.ts';
import {count} from '../../../daemon-client/text.ts';
import {git, splitZ} from '../../platform/git/git.ts';
import {findProgram} from '../../platform/process/find-program.ts';
import type {CheckoutRow} from './checkout-row.ts';
import {withShape} from './shape.ts';

/** Leaves pointers in place, also where the user's config demands a git-lfs that is not installed. */
export const LFS_OFF = ['filter.lfs.process=', 'filter.lfs.smudge=', 'filter.lfs.clean=', 'filter.lfs.required=false'];

const LFS_ON = ['filter.lfs.clean=git-lfs clean -- %f', 'filter.lfs.smudge=git-lfs smudge -- %f'];

/** The one filter that a checkpoint runs, as Caco spells it and not as any config does. */
export function lfsSettings(): string[] {
  return findProgram('git-lfs', process.env) ? LFS_ON : [];
}

/** Writes each large file that can be had, such as one that a checkpoint stored, and a pointer for any other. */
export function lfsWherePossible(): string[] {
  return lfsSettings().length > 0 ? [...LFS_ON, 'lfs.skipDownloadErrors=true'] : LFS_OFF;
}

/** Sends the large files that a commit changes, which a plain push leaves behind. Checkpoints have stored them. */
export async function pushLargeFiles(canonical: string, remote: string, onto: string, commit: string): Promise<void> {
  if (!existsSync(join(canonical, 'lfs/objects')) || lfsSettings().length === 0) return;
  const listing = await git(['lfs', 'ls-files', '--long', onto, commit], {cwd: canonical});
  const isStored = (object: string) =>
    existsSync(join(canonical, 'lfs/objects', object.slice(0, 2), object.slice(2, 4), object));
  const objects = (listing.match(/^[\da-f]{64}/gm) ?? []).filter(isStored);
  if (objects.length === 0) return;
  await git(['lfs', 'push', '--object-id', 'source', ...objects], {
    cwd: canonical,
    config: [`remote.source.url=${remote}`],
  });
}

/** Replaces Git LFS pointers with their files. Resolves to warnings. */
export async function fetchLargeFiles(checkout: CheckoutRow, cwd: string, signal: AbortSignal): Promise<string[]> {
  // Looking up every file's attributes takes far longer than finding that no file sets any.
  if (!(await git(['ls-files', '--', '*.gitattributes'], {cwd}))) return [];
  const files = splitZ(await git(['ls-files', '-z', '--', ':(attr:filter=lfs)'], {cwd}));
  if (files.length === 0) return [];

  const pointers = `The checkout has pointers in place of ${count(files.length, 'Git LFS file')}`;
  const installed = lfsSettings().length > 0;
  for (const setting of installed ? LFS_ON : LFS_OFF) {
    const [key = '', value = ''] = setting.split('=');
    await git(['config', key, value], {cwd});
  }
  if (!installed) return [`${pointers}, because git-lfs is not installed.`];

  try {
    await git(['lfs', 'pull', 'source'], {
      cwd,
      config: [...withShape(checkout.canonical), `remote.source.url=${checkout.remote}`],
      signal,
    });
    return [];
  } catch (error) {
    signal.throwIfAborted();
    return [`${pointers}: ${messageOf(error).split('\n')[0]}`];
  }
}
