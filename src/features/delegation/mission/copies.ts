import {renameSync, rmSync} from 'node:fs';
import {basename, dirname, join, sep} from 'node:path';
import {writeFile} from '../../../platform/files/write-file.ts';
import {filesBelow, kindAt, makeFolder, readStart, RUNTIME_FOLDER} from './safe-files.ts';

export const COPY_LIMITS = {names: 2000, bytes: 32 * 1024 * 1024};

/** Profiles are the repository's, and the rest is Caco's own. */
const NOT_COPIED = ['agents', '.gitignore', RUNTIME_FOLDER];
const MARK = 'filled';

/** A folder without the mark is new, or was deleted whole. What it lacks has been lost, and not removed by its owner. */
export function isFilled(folder: string): boolean {
  return kindAt(join(folder, RUNTIME_FOLDER, MARK)) !== undefined;
}

/** Gives a folder each file that it lacks, and then the mark. */
export function fill(folder: string, source: string | undefined): void {
  if (source) forEachFile(source, (file, bytes) => kindAt(join(folder, file)) ?? put(folder, file, bytes));
  put(folder, join(RUNTIME_FOLDER, MARK), Buffer.of());
}

/** Makes `copy` like `source`. What has gone from there moves to `deleted`. Returns whether all was within the limits. */
export function mirror(source: string, copy: string, deleted: string): boolean {
  for (const file of filesBelow(copy, Infinity, NOT_COPIED).files) {
    const kind = kindAt(join(source, file));
    if (kind === undefined || kind === 'folder') moveAside(copy, file, deleted);
  }
  return forEachFile(source, (file, bytes) => {
    if (readStart(copy, file, bytes.length + 1)?.bytes.equals(bytes)) return;
    if (kindAt(join(copy, file)) === 'folder' && folderFor(copy, file)) rmSync(join(copy, file), {recursive: true});
    put(copy, file, bytes);
  });
}

function forEachFile(folder: string, take: (file: string, bytes: Buffer) => void): boolean {
  const listing = filesBelow(folder, COPY_LIMITS.names, NOT_COPIED);
  let [room, isWhole] = [COPY_LIMITS.bytes, listing.isWhole];
  for (const file of listing.files) {
    const size = readStart(folder, file, 0)?.size ?? 0;
    const bytes = size > room ? undefined : readStart(folder, file, room)?.bytes;
    isWhole &&= size <= room;
    if (!bytes) continue;
    room -= bytes.length;
    take(file, bytes);
  }
  return isWhole;
}

function folderFor(root: string, file: string): string | undefined {
  return makeFolder(root, ...dirname(file).split(sep));
}

function put(root: string, file: string, bytes: Buffer): void {
  const folder = folderFor(root, file);
  if (folder) writeFile(join(folder, basename(file)), bytes, {flush: true});
}

/** `deleted` is flat, so that no name there can stand in another's way. */
function moveAside(copy: string, file: string, deleted: string): void {
  renameSync(join(copy, file), join(deleted, [...file.replaceAll(sep, '--')].slice(-60).join('')));
}
