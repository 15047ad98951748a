import {readdirSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {lookUp} from '../files/look-up.ts';
import {readFrom} from '../files/read-file.ts';
import {writeFile} from '../files/write-file.ts';

const PART_NAME = /^(\d{9})-(\d{9})$/;
export const MOST_PART_BYTES = 256 * 1024;
/** A time in milliseconds as a double, columns and rows in two bytes each, and the output's length in four. */
const HEADER_BYTES = 16;

/** One file of a recording. Names sort by time. */
export interface Part {
  name: string;
  run: number;
  /** Counts from 1 in each run. */
  number: number;
}

/** What a terminal was sent at one moment, and its size then. */
export interface RecordedFrame {
  at: number;
  columns: number;
  rows: number;
  bytes: Buffer;
}

export function partsIn(folder: string): Part[] {
  const names = lookUp(folder)?.isDirectory() ? readdirSync(folder).sort() : [];
  return names.flatMap((name) => {
    const [, run, number] = PART_NAME.exec(name) ?? [];
    return run ? {name, run: Number(run), number: Number(number)} : [];
  });
}

/** Reads up to the first frame that is torn or makes no sense. A part that has made room meanwhile has none. */
export function framesOf(folder: string, {name}: Part): RecordedFrame[] {
  const bytes = readFrom(join(folder, name), 0, MOST_PART_BYTES)?.bytes ?? Buffer.alloc(0);
  const frames: RecordedFrame[] = [];
  for (let start = 0; start + HEADER_BYTES <= bytes.length;) {
    const at = Math.round(bytes.readDoubleBE(start));
    const end = start + HEADER_BYTES + bytes.readUInt32BE(start + 12);
    if (end > bytes.length || !(at > 0) || Number.isNaN(new Date(at).getTime())) break;
    const size = {columns: bytes.readUInt16BE(start + 8), rows: bytes.readUInt16BE(start + 10)};
    frames.push({at, ...size, bytes: bytes.subarray(start + HEADER_BYTES, end)});
    start = end;
  }
  return frames;
}

/** Makes these frames the recording of a run that took place elsewhere. */
export function replaceParts(folder: string, run: number, frames: readonly RecordedFrame[]): void {
  for (const part of partsIn(folder)) if (part.run === run) rmSync(join(folder, part.name));
  const parts: {records: Buffer[]; size: number}[] = [];
  for (const record of frames.flatMap(recordsOf)) {
    const last = parts.at(-1);
    if (last && last.size + record.length <= MOST_PART_BYTES) {
      last.records.push(record);
      last.size += record.length;
    } else parts.push({records: [record], size: record.length});
  }
  const digits = (number: number) => String(number).padStart(9, '0');
  parts.forEach(({records}, index) =>
    writeFile(join(folder, `${digits(run)}-${digits(index + 1)}`), Buffer.concat(records)),
  );
}

/** A frame that no part could hold becomes several. */
function recordsOf({at, columns, rows, bytes}: RecordedFrame): Buffer[] {
  const room = MOST_PART_BYTES - HEADER_BYTES;
  return Array.from({length: Math.ceil(bytes.length / room)}, (_, index) => {
    const piece = bytes.subarray(index * room, (index + 1) * room);
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeDoubleBE(at);
    header.writeUInt16BE(columns, 8);
    header.writeUInt16BE(rows, 10);
    header.writeUInt32BE(piece.length, 12);
    return Buffer.concat([header, piece]);
  });
}
