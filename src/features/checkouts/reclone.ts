import {basename, join} from 'node:path';
import {readTail} from '../../platform/files/read-file.ts';
import {writeFile} from '../../platform/files/write-file.ts';
import {git} from '../../platform/git/git.ts';
import {PLAIN_FETCH} from './plain-fetch.ts';
import {shapeFile, shapeOf} from './shape.ts';

const FETCH = [...PLAIN_FETCH, '--update-shallow'];

/**
 * Makes a canonical repository's branches and tags anew from the remote, if its cache identity has changed. That is
 * done in place. Live agents borrow its objects and keep their checkpoints there, and so they share one merge queue and
 * one radar with the agents that follow.
 */
export async function recloneIfChanged(canonical: string, remote: string): Promise<void> {
  const inCanonical = (...args: string[]) => git(['--git-dir', canonical, ...args]);
  const record = join(canonical, 'caco', 'cache-identity');
  const [recorded, wanted] = [readTail(record, 1024), shapeOf(canonical).cacheIdentity];
  if (recorded === wanted) return;

  if (recorded === undefined) {
    // It has just been cloned, or was by a release that recorded no identity.
    await inCanonical('config', 'include.path', `../../shapes/${basename(shapeFile(canonical, 'gitconfig'))}`);
  } else {
    // An agent may have pushed a branch here that the remote lacks.
    await inCanonical(...FETCH, '--', canonical, `+refs/heads/*:refs/caco/former/${Date.now()}/*`);
    await inCanonical(...FETCH, '--prune', '--', remote, '+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*');
  }
  writeFile(record, wanted);
}
