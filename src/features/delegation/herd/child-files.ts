import {lstatSync, mkdirSync, renameSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod';
import {RESULT_BYTES} from '../../../../daemon-client/catalog/herd.ts';
import {parseJson} from '../../../platform/files/parse-json.ts';
import {readFrom} from '../../../platform/files/read-file.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import {redactSecrets} from '../../../platform/guard/redact.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import type {AgentRow} from '../../agents/rows.ts';

export const RESULT = 'result.md';
export const ASK = 'ask.json';
const QUESTION_BYTES = 128 * 1024;
const WRITING_MS = 1000;

const asked = z.union([
  z.string().transform((question) => ({question, options: []})),
  z.object({question: z.string(), options: z.array(z.string()).catch([])}),
]);

export function withOptions(question: string, options: readonly string[]): string {
  return options.length > 0 ? `${question}\nOptions: ${options.join(' | ')}` : question;
}

/** A child's `$CACO_RESULT_DIR`. The child can put anything there, so nothing is read or written through a link. */
export class ChildFiles {
  readonly folder: string;

  constructor(stateFolder: string, agent: Pick<AgentRow, 'project' | 'id'>) {
    this.folder = agentFiles(stateFolder, agent).result;
  }

  /** Tells one version of a file from another. Nothing, unless it is a plain file. */
  stamp(name: string): string | undefined {
    const found = this.#look(name);
    return found && `${found.ino}:${found.size}:${found.mtimeMs}`;
  }

  /** Nothing, for a report that is blank or that has the stamp `spent`. */
  result(spent: string | null = null): {text: string; isCut: boolean} | undefined {
    return this.#read(RESULT, RESULT_BYTES, spent);
  }

  question(spent: string | null, hasEnded: boolean): string | undefined {
    const text = this.#read(ASK, QUESTION_BYTES, spent)?.text;
    if (text === undefined) return undefined;
    const parsed = asked.safeParse(parseJson(text)).data;
    if (parsed?.question.trim()) return withOptions(parsed.question.trim(), parsed.options);
    return hasEnded || !this.isFresh(ASK) ? text.trim() : undefined;
  }

  /** Whether it changed so lately that it may be half written. */
  isFresh(name: string): boolean {
    return Math.abs(Date.now() - (this.#look(name)?.mtimeMs ?? 0)) <= WRITING_MS;
  }

  write(name: string, text: string): void {
    const file = join(this.ownFolder(), name);
    if (lstatSync(file, {throwIfNoEntry: false})?.isDirectory()) rmSync(file, {recursive: true});
    writeFile(file, text);
  }

  /** Renames or deletes a file, if it is still the version that has this stamp. */
  retire(name: string, stamp: string | null, newName?: string): void {
    if (stamp === null || this.stamp(name) !== stamp) return;
    if (newName) renameSync(join(this.folder, name), join(this.folder, newName));
    else rmSync(join(this.folder, name));
  }

  /** Makes the folder, or one in it, in place of a link. */
  ownFolder(name?: string): string {
    const folder = name ? join(this.ownFolder(), name) : this.folder;
    if (lstatSync(folder, {throwIfNoEntry: false})?.isDirectory() === false) rmSync(folder);
    mkdirSync(folder, {recursive: true, mode: 0o700});
    return folder;
  }

  #look(name: string) {
    if (!lstatSync(this.folder, {throwIfNoEntry: false})?.isDirectory()) return undefined;
    const found = lstatSync(join(this.folder, name), {throwIfNoEntry: false});
    return found?.isFile() ? found : undefined;
  }

  #read(name: string, maxBytes: number, spent: string | null) {
    const stamp = this.stamp(name);
    const part =
      stamp && stamp !== spent ? unlessForbidden(() => readFrom(join(this.folder, name), 0, maxBytes)) : null;
    const text = part ? new TextDecoder().decode(part.bytes).replace(/\r\n?/g, '\n') : '';
    return part && text.trim() ? {text: redactSecrets(text), isCut: part.size > maxBytes} : undefined;
  }
}

function unlessForbidden<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EACCES') return undefined;
    throw error;
  }
}
