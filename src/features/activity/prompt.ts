import {basename} from 'node:path';
import type {Request} from '../../platform/runtimes/runtime.ts';
import type {Dialog} from '../../platform/screens/reading.ts';
import type {Asked, Signal} from './signal.ts';

/** Enough of a text to know it by, where a dialog shows only part of it. */
const SAMPLE_LENGTH = 40;

/** What an agent asks: as a hook told it, as its screen shows it, or both. */
export type Prompt = {asked: Asked; dialog?: Dialog} | {asked?: undefined; dialog: Dialog};

/** A hook's words stand for a dialog only if the dialog bears them out, so nothing is approved under another name. */
export function promptOf({activity, asked}: Signal, dialog: Dialog | undefined): Prompt | undefined {
  const latest = activity === 'asking' ? asked.at(-1) : undefined;
  if (!dialog) return latest && {asked: latest};

  const shown = asked
    .filter(({request}) => request && showsRequest(dialog, request, asked.length === 1))
    .toSorted((one, other) => lengthOf(one) - lengthOf(other))
    .at(-1);
  // Too little of it shows to tell what it is, so it can be neither answered nor taken for another.
  if (!shown && latest?.request && dialog.isClipped && dialog.kind === 'other') return {asked: latest};

  const own = shown ?? (latest?.request ? undefined : latest);
  return own ? {asked: own, dialog} : {dialog};
}

export function summaryOf({asked, dialog}: Prompt): string {
  if (asked) return asked.summary;
  return dialog.kind === 'question' ? dialog.text.replace(/\s+/g, ' ').slice(0, 120) || dialog.summary : dialog.summary;
}

/** Text without its wrapping and its frame. */
export function squeezed(text: string): string {
  return text.replace(/[\s\u2500-\u257f\ufffd\p{Cc}\p{Cf}]+/gu, '');
}

function lengthOf({request}: Asked): number {
  return request?.subject.length ?? 0;
}

function showsRequest(dialog: Dialog, request: Request, isOnlyOne: boolean): boolean {
  const [text, subject] = [squeezed(dialog.text), squeezed(request.subject)];
  const isCutOff = dialog.isClipped === true;
  if (request.kind === 'question') {
    const offers = (label: string) => dialog.options.some((option) => startAlike(option.label, label));
    const isAlike = text.includes(subject.slice(0, SAMPLE_LENGTH)) || (isCutOff && request.options.every(offers));
    return dialog.kind !== 'permission' && isAlike;
  }
  if (dialog.kind !== 'permission') return false;
  if (!request.isCommand) return isOnlyOne || text.includes(basename(subject).slice(0, SAMPLE_LENGTH));
  return fillsLines(dialog.text, subject) || (isCutOff && (isOnlyOne || text.includes(subject.slice(-SAMPLE_LENGTH))));
}

/** Whether some whole lines spell the command, so that `ls` is not taken for `ls; rm -r src`. */
function fillsLines(text: string, command: string): boolean {
  const lines = text.split('\n').map(squeezed);
  const ends = new Set<number>([0]);
  let length = 0;
  for (const line of lines) ends.add((length += line.length));

  const whole = lines.join('');
  return [...ends].some((lineStart) =>
    [command, `$${command}`].some((shown) => whole.startsWith(shown, lineStart) && ends.has(lineStart + shown.length)),
  );
}

/** A dialog may cut a label short, or put a description after it. */
export function startAlike(shown: string, label: string): boolean {
  const [one, other] = [squeezed(shown).replace(/…$/, ''), squeezed(label)];
  return one !== '' && (one.startsWith(other) || other.startsWith(one));
}
