import {statfsSync} from 'node:fs';

/** How many more bytes this user can write on the disk that holds a path. */
export function freeBytes(path: string): number {
  const {bavail, bsize} = statfsSync(path);
  return bavail * bsize;
}
