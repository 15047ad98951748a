import {indentOf, lastMatch, oneLine} from './capture.ts';
import {unframe, type Framed} from './dialog-frame.ts';
import {findOptions, type OptionList} from './dialog-options.ts';
import type {DialogLayout, KnownDialog} from './layout.ts';
import type {Dialog, DialogOption} from './reading.ts';

export const UNKNOWN_DIALOG = {kind: 'other', summary: 'a question in its terminal'} as const;

const MEANINGS = ['allow', 'deny', 'text', 'dismiss'] as const;

/**
 * The dialog at the foot of a screen. It is known by its shape and only named by its words, since an agent may quote
 * one, and each release of a CLI brings new ones.
 */
export function findDialog(lines: readonly string[], layout: DialogLayout): Dialog | undefined {
  const framed = unframe(lines, layout);
  if (!framed) return undefined;

  const end = lastMatch(framed.lines, /\S/) + 1;
  const lastParagraph = lastMatch(framed.lines, /^$/, end) + 1;
  const hasHints = layout.keyHints.test(oneLine(framed.lines.slice(lastParagraph, end).join(' ')));
  const list = findOptions(framed.lines, layout.cursors);
  if (!hasHints && !(list?.isNumbered && list.options.length > 1 && list.end >= lastParagraph)) return undefined;

  const whole = oneLine(framed.lines.join(' '));
  const known: Omit<KnownDialog, 'match'> = layout.known.find(({match}) => match.test(whole)) ?? UNKNOWN_DIALOG;
  const labels = list && !known.isManual ? labelsOf(list, known.kind, framed) : [];
  const options = labels.map((label) => withMeaning(label, known.meanings));
  return {
    kind: known.kind,
    summary: known.summary,
    text: asText(framed.lines.slice(0, list?.start ?? (lastParagraph || end))),
    options,
    takesText: options.some(({meaning}) => meaning === 'text'),
    ...(list && options.length > 0 && {selected: list.selected}),
    ...(framed.isClipped && {isClipped: true}),
  };
}

/** The options of a question have descriptions, beside or under them. A label goes on only where a line was full. */
function labelsOf(
  {options, column, isNumbered}: OptionList,
  kind: Dialog['kind'],
  {width = Infinity}: Framed,
): string[] {
  if (kind !== 'question' || !isNumbered) return options.map((lines) => oneLine(lines.join(' ')));
  return options.map((lines) => {
    const isFull = (line: string, next = '') => column + line.length + 1 + (next.split(' ')[0] ?? '').length > width;
    const last = lines.findIndex((line, at) => !isFull(line, lines[at + 1]));
    const label = lines.slice(0, last < 0 ? undefined : last + 1).join(' ');
    return label.split('  ')[0] ?? label;
  });
}

function withMeaning(label: string, meanings: KnownDialog['meanings']): DialogOption {
  const meaning = MEANINGS.find((name) => meanings?.[name]?.test(label));
  return meaning ? {label, meaning} : {label};
}

function asText(lines: readonly string[]): string {
  const margin = Math.min(...lines.filter(Boolean).map(indentOf));
  const text = lines.map((line) => line.slice(margin)).join('\n');
  return text.replace(/\n{3,}/g, '\n\n').trim();
}
