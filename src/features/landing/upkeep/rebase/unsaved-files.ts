import {lstatSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import {Refusal} from '../../../../../daemon-client/errors.ts';
import {splitZ} from '../../../../platform/git/git.ts';
import type {GuardedGit} from '../../../../platform/git/guarded-git.ts';
import {someOf} from '../../overlap.ts';
import {changedTrackedFiles} from '../in-checkout.ts';

const ARRIVING = ['-z', '--raw', '--no-renames', '--diff-filter=AT'];
const SUBMODULE = '160000';

export async function refuseChangedFiles(git: GuardedGit): Promise<void> {
  const files = await changedTrackedFiles(git);
  if (files.length === 0) return;
  throw new Refusal('checkout_dirty', `The checkout has changes that are not committed: ${someOf(files)}`, {
    guidance: 'Commit them, or give `--commit`.',
    files,
  });
}

/**
 * git writes over an ignored file or a submodule's folder without a word, and no checkpoint holds either. Any commit on
 * the way may do that.
 */
export async function refuseFilesInTheWay(git: GuardedGit, folder: string, upstream: string, tip: string) {
  const changes = await Promise.all([
    git.run(['diff-tree', '-r', ...ARRIVING, 'HEAD', tip]),
    git.run(['log', '--format=', ...ARRIVING, `${upstream}..HEAD`]),
  ]);
  const index = await git.run(['ls-files', '-z', '--stage']);
  const tracked = [...index.matchAll(/(\d+) [^\t]+\t([^\0]+)\0/g)].map(([, mode, path = '']) => ({mode, path}));
  const look = (path: string) => lstatSync(join(folder, path), {throwIfNoEntry: false});
  const paths = new Set(tracked.map(({path}) => path));
  // Where letter case does not count, a file that the target renames to `README` is already there.
  const spellings = new Map(tracked.map(({path}) => [path.toLowerCase(), path]));
  const isTracked = (path: string) => {
    const twin = spellings.get(path.toLowerCase());
    return paths.has(path) || (twin !== undefined && look(twin)?.ino === look(path)?.ino);
  };
  const submodules = tracked
    .filter(({mode, path}) => mode === SUBMODULE && look(path)?.isDirectory())
    .map(({path}) => path)
    .filter((path) => readdirSync(join(folder, path)).length > 0);

  const found = new Set<string>();
  for (const [, mode, arriving = ''] of changes.join('').matchAll(/:\d+ (\d+) [^\0]+\0([^\0]+)\0/g)) {
    const path = occupant(folder, arriving);
    if (path === undefined) continue;
    if (!look(path)?.isDirectory()) {
      if (!isTracked(path)) found.add(path);
    } else if (mode !== SUBMODULE) {
      const others = splitZ(await git.run(['ls-files', '-z', '--others', '--', path]));
      for (const lost of [...others, ...submodules.filter((one) => `${one}/`.startsWith(`${path}/`))]) found.add(lost);
    }
  }
  if (found.size === 0) return;
  const files = [...found].sort();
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
