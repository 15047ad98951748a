import {hash} from 'node:crypto';
import {copyFileSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync} from 'node:fs';
import {basename, join} from 'node:path';
import {operatorFolders} from '../../../platform/config/profile-folders.ts';
import {MAX_DOCUMENT_BYTES} from '../../../platform/config/yaml-document.ts';
import {lookUp} from '../../../platform/files/look-up.ts';
import {writeFile} from '../../../platform/files/write-file.ts';

/** In the folders of other tools, and behind links, Caco changes nothing. */
const MAY_RESTORE = /\/(profiles|\.pi\/agent\/agents)$/;

/** `bytes`, in base64, are there for a file that can be put back. */
type Version = {hash: string; bytes?: string; mode: number};
type Listing = Record<string, Version>;

interface Saved {
  /** By folder, then by file. */
  vouched: Record<string, Listing>;
  /** The hashes of files that changed under a child and were left in place. */
  held: Record<string, string>;
}

export interface Change {
  folder: string;
  file: string;
  before: Version | undefined;
  now: Version | undefined;
}

/**
 * The operator's definitions as they were before the children that now work began. They may hold keys, so this is a
 * private file and not a table.
 */
export class DefinitionLedger {
  readonly #stateFolder: string;
  readonly #file: string;

  constructor(stateFolder: string) {
    this.#stateFolder = stateFolder;
    this.#file = join(stateFolder, 'herd', 'definitions.json');
  }

  /** Takes in the folders of this home. `afresh` is for when no child works, so that every change is the operator's. */
  watch(home: string, {afresh}: {afresh: boolean}): void {
    const {vouched, held} = this.#load();
    const current = operatorFolders(this.#stateFolder, home).map((folder) => [folder, listingOf(folder)] as const);
    this.#save({held, vouched: {...Object.fromEntries(current), ...(!afresh && vouched)}});
  }

  changes(): Change[] {
    return Object.entries(this.#load().vouched).flatMap(([folder, before]) => {
      const now = listingOf(folder);
      const files = Object.keys({...before, ...now}).filter((file) => before[file]?.hash !== now[file]?.hash);
      return files.map((file) => ({folder, file, before: before[file], now: now[file]}));
    });
  }

  /** The files that no agent may use until the operator has accepted them. */
  doubtful(): string[] {
    const held = Object.entries(this.#load().held).filter(([file, digest]) => versionOf(file)?.hash === digest);
    return [...new Set([...this.changes().map(({file}) => file), ...held.map(([file]) => file)])];
  }

  accept(files: readonly string[]): void {
    const saved = this.#load();
    for (const change of this.changes()) if (files.includes(change.file)) vouch(saved, change);
    for (const file of files) delete saved.held[file];
    this.#save(saved);
  }

  /** Copies the file as it is into a folder, and then undoes the change or holds the file. It can be repeated. */
  quarantine(change: Change, into: string): void {
    const {file, before, now} = change;
    if (now) {
      const copy = join(into, basename(file));
      const isTaken = lstatSync(copy, {throwIfNoEntry: false}) !== undefined;
      const place = isTaken ? `${copy}.${now.hash.slice(0, 8)}` : copy;
      rmSync(place, {force: true, recursive: true});
      copyFileSync(file, place);
    }
    if (!isUndoable(change)) {
      const saved = this.#load();
      vouch(saved, change);
      if (now) saved.held[file] = now.hash;
      this.#save(saved);
    } else if (before) writeFile(file, Buffer.from(before.bytes ?? '', 'base64'), {mode: before.mode});
    else rmSync(file, {force: true});
  }

  #load(): Saved {
    return existsSync(this.#file) ? (JSON.parse(readFileSync(this.#file, 'utf8')) as Saved) : {vouched: {}, held: {}};
  }

  #save(saved: Saved): void {
    writeFile(this.#file, JSON.stringify(saved), {flush: true});
  }
}

export function isUndoable({folder, before}: Change): boolean {
  return MAY_RESTORE.test(folder) && (!before || before.bytes !== undefined);
}

function vouch({vouched}: Saved, {folder, file, now}: Change): void {
  const listing = (vouched[folder] ??= {});
  if (now) listing[file] = now;
  else delete listing[file];
}

function listingOf(folder: string): Listing {
  const names = lookUp(folder)?.isDirectory() ? readdirSync(folder, {recursive: true, encoding: 'utf8'}) : [];
  const files = names.filter((name) => /\.md$/i.test(name)).map((name) => join(folder, name));
  return Object.fromEntries(files.map((file) => [file, versionOf(file)]).filter(([, version]) => version)) as Listing;
}

/** A file that is too large or cannot be read is no definition. */
function versionOf(file: string): Version | undefined {
  const found = lookUp(file);
  if (!found?.isFile() || found.size > MAX_DOCUMENT_BYTES) return undefined;
  try {
    const bytes = readFileSync(file);
    const isLink = lstatSync(file).isSymbolicLink();
    return {hash: hash('sha256', bytes), mode: found.mode & 0o777, ...(!isLink && {bytes: bytes.toString('base64')})};
  } catch (error) {
    if (['EACCES', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}
