import {chmodSync, lstatSync, type Stats} from 'node:fs';
import {readdir, rm} from 'node:fs/promises';

const BLOCK_BYTES = 512;
const SLASH = Buffer.from('/');

/** Visits a path and all below it, a folder before its contents, and follows no link. Names need not be UTF-8. */
async function walk(path: Buffer, visit: (path: Buffer, found: Stats) => void): Promise<void> {
  const found = lstatSync(path, {throwIfNoEntry: false});
  if (!found) return;
  visit(path, found);
  if (!found.isDirectory()) return;
  for (const name of await readdir(path, {encoding: 'buffer'})) await walk(Buffer.concat([path, SLASH, name]), visit);
}

/** The disk space that a path and all below it take, with the paths there that `wanted` picks. */
export async function surveyTree(root: string, wanted: (path: string) => boolean) {
  const survey = {bytes: 0, paths: [] as string[]};
  await walk(Buffer.from(root), (path, {blocks}) => {
    survey.bytes += blocks * BLOCK_BYTES;
    if (wanted(path.toString())) survey.paths.push(path.toString());
  });
  return survey;
}

/** Deletes a path and all below it, also from read-only folders, such as those of Go's module cache. */
export async function removeTree(root: string): Promise<void> {
  await walk(Buffer.from(root), (path, found) => {
    if (found.isDirectory() && (found.mode & 0o700) !== 0o700) chmodSync(path, 0o700);
  });
  await rm(root, {recursive: true, force: true, maxRetries: 3});
}
