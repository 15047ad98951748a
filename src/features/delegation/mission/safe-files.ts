import {closeSync, constants, fstatSync, lstatSync, mkdirSync, openSync, readdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {liesWithin} from '../../../platform/files/lies-within.ts';
import {readFrom} from '../../../platform/files/read-file.ts';

// A model owns the mission's folder, so any name there may be a link, a FIFO or the wrong kind of thing.

export const MISSION_FOLDER = ['.pi', 'agi'] as const;
export const RUNTIME_FOLDER = '.runtime';

const {O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_WRONLY} = constants;

/** What is at a path itself, and not where a link there leads. */
export function kindAt(path: string): 'file' | 'folder' | 'other' | undefined {
  try {
    const found = lstatSync(path);
    return found.isFile() ? 'file' : found.isDirectory() ? 'folder' : 'other';
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '') ? undefined : 'other';
  }
}

/** Makes a folder below one that exists, and returns its path. It gives nothing if a link or a file is in the way. */
export function makeFolder(root: string, ...steps: string[]): string | undefined {
  if (kindAt(root) !== 'folder') return undefined;
  let path = root;
  for (const step of steps) {
    path = join(path, step);
    if (!kindAt(path)) mkdirSync(path);
    if (kindAt(path) !== 'folder') return undefined;
  }
  return path;
}

/** As `makeFolder`, below `.pi/agi/.runtime` of a checkout. */
export function runtimeFolder(checkout: string, ...steps: string[]): string | undefined {
  return makeFolder(checkout, ...MISSION_FOLDER, RUNTIME_FOLDER, ...steps);
}

/** The start of a regular file, and its whole size. Whatever cannot be read is as good as missing. */
export function readStart(folder: string, file: string, maxBytes: number): {bytes: Buffer; size: number} | undefined {
  const path = join(folder, file);
  try {
    return liesWithin(folder, path) ? readFrom(path, 0, maxBytes) : undefined;
  } catch {
    return undefined;
  }
}

export function append(path: string, text: string): void {
  const descriptor = openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
  try {
    if (!fstatSync(descriptor).isFile()) throw new Error(`${path} is not a regular file`);
    writeFileSync(descriptor, text, {flush: true});
  } finally {
    closeSync(descriptor);
  }
}

/** The regular files below a folder, those nearest the top first. It looks at `most` names, and follows no link. */
export function filesBelow(folder: string, most: number, leftOut: readonly string[] = []) {
  const files: string[] = [];
  const folders = kindAt(folder) === 'folder' ? [''] : [];
  let [seen, isWhole] = [0, true];
  for (const below of folders) {
    const entries = entriesOf(join(folder, below));
    isWhole &&= entries !== undefined;
    for (const entry of entries ?? []) {
      const path = join(below, entry.name);
      if (leftOut.includes(path)) continue;
      if ((seen += 1) > most) return {files, isWhole: false};
      if (entry.isFile()) files.push(path);
      else if (entry.isDirectory()) folders.push(path);
    }
  }
  return {files, isWhole};
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, {withFileTypes: true}).sort((one, other) => (one.name < other.name ? -1 : 1));
  } catch {
    return undefined;
  }
}
