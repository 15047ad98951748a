import {readTail} from '../../../platform/files/read-file.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import {redactSecrets} from '../../../platform/guard/redact.ts';

const KEPT_LENGTH = 256 * 1024;

/** The end of what a landing's checks print. */
export class CheckLog {
  readonly #file: string;
  #text = '';

  constructor(file: string) {
    this.#file = file;
  }

  static read(file: string): string {
    return readTail(file, 4 * KEPT_LENGTH) ?? '';
  }

  get text(): string {
    return redactSecrets(this.#text).slice(-KEPT_LENGTH);
  }

  add(text: string): void {
    this.#text += text;
    if (this.#text.length > 2 * KEPT_LENGTH) this.#text = this.text;
  }

  addLine(line: string): void {
    this.add(`${this.#text === '' || this.#text.endsWith('\n') ? '' : '\n'}${line}\n`);
  }

  save(): void {
    if (this.#text) writeFile(this.#file, this.text);
  }
}
