import {closeSync, constants, openSync, rmSync, writeSync} from 'node:fs';
import {join} from 'node:path';
import {readFrom, readTail} from '../../files/read-file.ts';
import {writeFile} from '../../files/write-file.ts';
import {entrySchema, type Entry, type Protocol} from './protocol.ts';

/** Of more than this that is unread, the start is skipped. */
const WINDOW_BYTES = 8 * 1024 * 1024;
/** A longer stream is replaced by its summary between two turns. */
const LONGEST_BYTES = 6 * 1024 * 1024;
const LINE_FEED = 0x0a;

export const outputPath = (folder: string) => join(folder, 'output.jsonl');
const savedPath = (folder: string) => join(folder, 'conversation.json');

/** All that a run prints goes to a file, so that no daemon has to be there to read it. */
export class OutputFile {
  readonly #folder: string;
  readonly #newProtocol: (folder: string) => Protocol;
  #protocol: Protocol;
  #offset = 0;

  constructor(folder: string, newProtocol: (folder: string) => Protocol) {
    this.#folder = folder;
    this.#newProtocol = newProtocol;
    this.#protocol = newProtocol(folder);
  }

  /** Gives the protocol the whole lines that it has not had. */
  catchUp(): Protocol {
    const path = outputPath(this.#folder);
    const size = readFrom(path, 0, 0)?.size ?? 0;
    if (size <= this.#offset) return this.#protocol;

    const start = Math.max(this.#offset, size - WINDOW_BYTES);
    const bytes = readFrom(path, start, WINDOW_BYTES)?.bytes ?? Buffer.alloc(0);
    let from = start > this.#offset ? bytes.indexOf(LINE_FEED) + 1 : 0;
    for (let end; (end = bytes.indexOf(LINE_FEED, from)) >= 0; from = end + 1) {
      this.#protocol.take(bytes.toString('utf8', from, end));
    }
    if (from > 0) this.#offset = start + from;
    const summary = this.#offset > LONGEST_BYTES ? this.#protocol.summary() : undefined;
    return summary && readFrom(path, 0, 0)?.size === this.#offset ? this.#startOver(summary) : this.#protocol;
  }

  /** The program appends to this very file, so it is emptied in place. */
  #startOver(summary: string): Protocol {
    const {O_WRONLY, O_APPEND, O_TRUNC, O_NOFOLLOW, O_NONBLOCK} = constants;
    const descriptor = openSync(outputPath(this.#folder), O_WRONLY | O_APPEND | O_TRUNC | O_NOFOLLOW | O_NONBLOCK);
    this.#offset = 0;
    try {
      writeSync(descriptor, `${summary}\n`);
    } finally {
      closeSync(descriptor);
    }
    this.#protocol = this.#newProtocol(this.#folder);
    return this.catchUp();
  }

  /** Once the run is over, keeps its conversation and drops the stream, which is many times as large. */
  compact(): void {
    if (!readFrom(outputPath(this.#folder), 0, 0)) return;
    const {entries} = this.catchUp();
    const ended = entries.map((entry) => (entry.status === 'running' ? {...entry, status: 'failed'} : entry));
    writeFile(savedPath(this.#folder), JSON.stringify(ended));
    rmSync(outputPath(this.#folder));
  }
}

/** The conversation of a run that is over. The agent can reach the file, so one that makes no sense reads as empty. */
export function savedConversation(folder: string): Entry[] {
  try {
    return entrySchema.array().parse(JSON.parse(readTail(savedPath(folder), WINDOW_BYTES) ?? '[]'));
  } catch {
    return [];
  }
}
