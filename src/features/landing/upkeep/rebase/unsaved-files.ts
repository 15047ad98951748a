import {lstatSync} from 'node:fs';
import {join} from 'node:path';
import {Refusal} from '../../../../../daemon-client/errors.ts';
import {splitZ} from '../../../../platform/git/git.ts';
import type {GuardedGit} from '../../../../platform/git/guarded-git.ts';
import {changedTrackedFiles, someOf} from '../in-checkout.ts';

const ADDED = ['-z', '--name-only', '--no-renames', '--diff-filter=A'];

export async function refuseChangedFiles(git: GuardedGit): Promise<void> {
  const files = await changedTrackedFiles(git);
  if (files.length === 0) return;
  throw new Refusal('checkout_dirty', `The checkout has changes that are not committed: ${someOf(files)}`, {
    guidance: 'Commit them, or give `--commit`.',
    files,
  });
}

/** git writes over an ignored file without a word, and no checkpoint holds one. Any commit on the way may do that. */
export async function refuseFilesInTheWay(git: GuardedGit, folder: string, upstream: string, tip: string) {
  const arriving = [
    ...splitZ(await git.run(['diff-tree', '-r', ...ADDED, 'HEAD', tip])),
    ...splitZ(await git.run(['log', '--format=', ...ADDED, `${upstream}..HEAD`])),
  ];
  const tracked = new Set(splitZ(await git.run(['ls-files', '-z'])));
  const taken = [...new Set(arriving.flatMap((path) => occupant(folder, path) ?? []))].filter(
    (path) => !tracked.has(path),
  );
  const files = taken.length > 0 ? splitZ(await git.run(['ls-files', '-z', '--others', '--', ...taken])) : [];
  if (files.length === 0) return;
  throw new Refusal('checkout_dirty', `The rebase would write over files that git does not track: ${someOf(files)}`, {
    guidance: 'Move them away, or commit them.',
    files,
  });
}

/** What stands at a path, or stands where it needs a folder. */
function occupant(folder: string, path: string): string | undefined {
  const parts = path.split('/');
  for (let length = 1; length <= parts.length; length += 1) {
    const start = parts.slice(0, length).join('/');
    const found = lstatSync(join(folder, start), {throwIfNoEntry: false});
    if (!found) return undefined;
    if (!found.isDirectory()) return start;
  }
  return path;
}
