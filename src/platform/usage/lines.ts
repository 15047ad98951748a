import {createHash} from 'node:crypto';
import {readFrom} from '../files/read-file.ts';

const MOST_BYTES = 1024 * 1024;
const FINGERPRINT_BYTES = 4096;
const LINE_FEED = 0x0a;

export interface Position {
  offset: number;
  /** The offset is in the middle of a line that is too long to read. */
  isInGiantLine: boolean;
}

export interface Lines {
  /** `end` is the offset after the line. */
  lines: {text: string; end: number}[];
  next: Position;
  hasMore: boolean;
}

/** The whole lines in the next MiB of a file. A last line that has no end yet is left for later. */
export function readLines(path: string, {offset, isInGiantLine}: Position): Lines | undefined {
  const found = readFrom(path, offset, MOST_BYTES);
  if (!found) return undefined;
  const {bytes, size} = found;

  const lines: Lines['lines'] = [];
  let start = 0;
  for (let end; (end = bytes.indexOf(LINE_FEED, start) + 1) > 0; start = end) {
    if (start > 0 || !isInGiantLine) lines.push({text: bytes.toString('utf8', start, end), end: offset + end});
  }

  const isGiant = start === 0 && (isInGiantLine || bytes.length === MOST_BYTES);
  const next = {offset: offset + (isGiant ? bytes.length : start), isInGiantLine: isGiant};
  return {lines, next, hasMore: offset + bytes.length < size};
}

/** Stands for the text just before an offset. It changes when the file is cut short, rewritten or replaced. */
export function fingerprintBefore(path: string, offset: number): string | undefined {
  const length = Math.min(offset, FINGERPRINT_BYTES);
  const found = readFrom(path, offset - length, length);
  return found && createHash('sha256').update(found.bytes).digest('base64url');
}
