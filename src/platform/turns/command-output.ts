import {redactSecrets} from '../guard/redact.ts';
import {Entries} from '../hosts/none/entries.ts';
import type {Entry, Protocol} from '../hosts/none/protocol.ts';
import type {Reading} from '../screens/reading.ts';

const BODY_LENGTH = 400;

/** One turn of a `command`. All that it prints is its reply, and nothing steers it. */
export class CommandOutput implements Protocol {
  readonly interrupt = undefined;
  readonly #entries = new Entries();
  #reply: Entry | undefined;
  #gap = '';

  constructor(prompt: string) {
    this.#entries.add({kind: 'prompt', text: prompt.trim()});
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

  reading(): Reading {
    const body = this.#reply?.text.slice(-BODY_LENGTH) ?? '';
    const evidence = [{rule: 'turn', text: 'its turn is under way'}];
    return {screen: 'working', evidence, isBusy: true, input: 'absent', body};
  }

  summary = () => undefined;
  answer = () => undefined;
}
