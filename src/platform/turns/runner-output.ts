import {redactKeys} from '../guard/redact-keys.ts';
import {redactSecrets} from '../guard/redact.ts';
import {Entries} from '../hosts/none/entries.ts';
import type {Entry, Protocol} from '../hosts/none/protocol.ts';
import {inBrief} from '../runtimes/reports.ts';
import {sameDialog} from '../screens/dialog-key.ts';
import type {Answer, Dialog, Reading} from '../screens/reading.ts';
import {jsonOf, turnEvent, type TurnEvent, type TurnOrder} from './events.ts';
import {turnReading} from './reading.ts';

const asLine = (order: TurnOrder) => JSON.stringify(order);

/** One turn, as the runner tells it. */
export class RunnerOutput implements Protocol {
  readonly interrupt = asLine({type: 'abort'});
  readonly #entries = new Entries();
  readonly #calls = new Map<string, Entry>();
  /** Oldest first, which is the order in which they are put to the operator. */
  readonly #dialogs = new Map<string, Dialog>();

  constructor(prompt: string) {
    this.#entries.add({kind: 'prompt', text: redactSecrets(prompt.trim())});
  }

  get entries(): readonly Entry[] {
    return this.#entries.all;
  }

  take(printed: string): void {
    const line = redactSecrets(printed);
    const {data: event} = turnEvent.safeParse(jsonOf(line));
    if (event) this.#follow(event);
    else if (line.trim()) this.#entries.add({kind: 'notice', text: redactKeys(line)});
  }

  reading(): Reading {
    const reading = turnReading(this.entries);
    const [dialog] = this.#dialogs.values();
    if (!dialog) return reading;
    const evidence = [{rule: 'turn', text: inBrief(dialog.text)}];
    return {...reading, screen: 'asking', evidence, isBusy: false, input: 'absent', dialog};
  }

  answer(dialog: Dialog, answer: Answer): string | undefined {
    const [first] = this.#dialogs;
    return first && sameDialog(dialog, first[1]) ? asLine({type: 'answer', id: first[0], answer}) : undefined;
  }

  summary = () => undefined;

  #follow(event: TurnEvent): void {
    switch (event.caco) {
      case 'entry': {
        const entry = this.#entries.add(event.entry);
        return void (event.id && this.#calls.set(event.id, entry));
      }
      case 'result': {
        const entry = this.#calls.get(event.id);
        if (entry) this.#entries.change(entry, event);
        return void this.#calls.delete(event.id);
      }
      case 'ask':
        return void this.#dialogs.set(event.id, event.dialog);
      case 'settled':
        return void this.#dialogs.delete(event.id);
    }
  }
}
