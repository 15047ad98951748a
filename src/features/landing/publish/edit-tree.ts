import {mkdtemp, rm} from 'node:fs/promises';
import {join} from 'node:path';
import {git, type GitOptions} from '../../../platform/git/git.ts';

/** One file of a tree. Its path is spelled byte for byte, as `latin1`, and the mode 000000 means that it is not there. */
export interface TreeEntry {
  mode: string;
  object: string;
  path: string;
}

export async function entryChanges(canonical: string, from: string, to: string) {
  const listing = await git(['--git-dir', canonical, 'diff-tree', '-r', '-z', from, to], {encoding: 'latin1'});
  return [...listing.matchAll(/:(\d+) (\d+) (\w+) (\w+) (\w)\0([^\0]+)\0/g)].map(
    ([, oldMode = '', mode = '', oldObject = '', object = '', letter, path = '']) => ({
      path,
      before: {mode: oldMode, object: oldObject, path},
      after: letter === 'D' ? undefined : {mode, object, path},
    }),
  );
}

/** Resolves to the tree of `start`, or an empty one, with these entries put in. */
export async function editTree(canonical: string, start: string | undefined, entries: readonly TreeEntry[]) {
  const folder = await mkdtemp(join(canonical, 'caco', 'index-'));
  const environment = {GIT_DIR: canonical, GIT_INDEX_FILE: join(folder, 'index')};
  const options: GitOptions = {isolated: true, encoding: 'latin1', environment};
  const input = entries.map(({mode, object, path}) => `${mode} ${object}\t${path}\0`).join('');
  try {
    await git(['read-tree', start ?? '--empty'], options);
    await git(['update-index', '-z', '--index-info'], {...options, input});
    return await git(['write-tree'], options);
  } finally {
    await rm(folder, {recursive: true, force: true});
  }
}
