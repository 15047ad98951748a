import {redactSecrets} from '../guard/redact.ts';
import {Entries} from '../hosts/none/entries.ts';
import type {Entry, Protocol} from '../hosts/none/protocol.ts';
import {turnReading} from './reading.ts';

/** One turn of a `command`. All that it prints is its reply, and nothing steers it. */
export class CommandOutput implements Protocol {
  readonly interrupt = undefined;
  readonly #entries = new Entries();
  #reply: Entry | undefined;
  #gap = '';

  constructor(prompt: string) {
    this.#entries.add({kind: 'prompt', text: redactSecrets(prompt.trim())});
  }

  get entries(): readonly Entry[] {
    return this.#entries.all;
  }

  take(line: string): void {
    if (!line.trim()) return void (this.#gap = '\n');
    const text = redactSecrets(line);
    if (this.#reply) this.#entries.extend(this.#reply, `\n${this.#gap}${text}`);
    else this.#reply = this.#entries.add({kind: 'reply', text});
    this.#gap = '';
  }

  reading = () => turnReading(this.entries);
  summary = () => undefined;
  answer = () => undefined;
}
