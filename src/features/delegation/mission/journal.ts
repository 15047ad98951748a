import {renameSync} from 'node:fs';
import {join} from 'node:path';
import {readFrom} from '../../../platform/files/read-file.ts';
import {append, kindAt} from './safe-files.ts';

const JOURNAL = 'user-requests.md';
/** A repeat comes soon after the original. */
const LOOK_BACK_BYTES = 1024 * 1024;

export interface UserRequest {
  at: string;
  text: string;
}

const entryOf = ({at, text}: UserRequest) => `## ${at}\n\n${text}\n\n`;

/** The journal itself is the record of what has been written, so a daemon that is killed writes nothing twice. */
export function isInJournal(folder: string, request: UserRequest): boolean {
  const entry = Buffer.from(entryOf(request));
  return endOf(join(folder, JOURNAL), entry.length + LOOK_BACK_BYTES).includes(entry);
}

/** Appends the operator's words exactly as they were given. */
export function addToJournal(folder: string, request: UserRequest): void {
  const path = join(folder, JOURNAL);
  if ((kindAt(path) ?? 'file') !== 'file') renameSync(path, `${path}.displaced-${Date.now()}`);
  const isMidLine = /[^\n]/.test(endOf(path, 1).toString('latin1'));
  append(path, `${isMidLine ? '\n\n' : ''}${entryOf(request)}`);
}

function endOf(path: string, length: number): Buffer {
  const size = readFrom(path, 0, 0)?.size ?? 0;
  return readFrom(path, Math.max(0, size - length), length)?.bytes ?? Buffer.of();
}
