import {stripVTControlCharacters} from 'node:util';
import type {Entry} from './protocol.ts';

const LONGEST = {text: 32 * 1024, output: 2000};
/** The daemon holds this much of each live run. The program's own transcript has the rest. */
const MOST = {entries: 1000, characters: 512 * 1024};
const CUT = '… ';

/** The end of a conversation, as plain text of a bounded size. */
export class Entries {
  readonly all: Entry[] = [];

  add(entry: Entry): Entry {
    const {all} = this;
    all.push(this.change(entry, entry));
    let characters = 0;
    const tooOld = all.findLastIndex(({text, output = ''}, index) => {
      characters += text.length + output.length;
      return characters > MOST.characters || all.length - index > MOST.entries;
    });
    all.splice(0, tooOld + 1);
    return entry;
  }

  change(entry: Entry, {text, output, status}: Partial<Entry>): Entry {
    if (text !== undefined) entry.text = endOf(text, LONGEST.text);
    if (output !== undefined) entry.output = endOf(output.trimEnd(), LONGEST.output);
    if (status !== undefined) entry.status = status;
    return entry;
  }

  /** For text that streams in, which is too often to clean the whole of it each time. */
  extend(entry: Entry, more: string): void {
    entry.text += plain(more);
    if (entry.text.length > 2 * LONGEST.text) this.change(entry, {text: entry.text});
  }
}

function endOf(text: string, longest: number): string {
  if (text.length <= longest) return plain(text);
  // Through a buffer, since a slice would keep the whole of a long text in memory.
  return CUT + plain(Buffer.from(text.slice(-longest)).toString());
}

function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '');
}
