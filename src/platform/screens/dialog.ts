import {indentOf, lastMatch, oneLine} from './capture.ts';
import {takeField} from './dialog-field.ts';
import {unframe} from './dialog-frame.ts';
import {labelsOf} from './dialog-labels.ts';
import {findOptions} from './dialog-options.ts';
import type {DialogLayout, FieldLayout, KnownDialog} from './layout.ts';
import type {Dialog, DialogOption} from './reading.ts';

export const UNKNOWN_DIALOG = {kind: 'other', summary: 'a question in its terminal'} as const;

const MEANINGS = ['allow', 'deny', 'dismiss'] as const;

const LEFTOVER_LINES = 6;

type Known = Omit<KnownDialog, 'match'>;

/**
 * The dialog at the foot of a screen. It is known by its shape and only named by its words, since an agent may quote
 * one, and each release of a CLI brings new ones.
 */
export function findDialog(screen: readonly string[], layout: DialogLayout): Dialog | undefined {
  const framed = unframe(screen, layout);
  if (!framed || screen.slice(-LEFTOVER_LINES).some((line) => layout.leftover?.test(line))) return undefined;
  const {lines, held} = takeField(framed.lines, layout.field);

  const end = lastMatch(lines, /\S/) + 1;
  const lastParagraph = lastMatch(lines, /^$/, end) + 1;
  const hints = oneLine(lines.slice(lastParagraph, end).join(' '));
  const list = findOptions(lines, layout.cursors);
  const endsInList = list?.isNumbered && list.options.length > 1 && list.end >= lastParagraph;
  if (!layout.keyHints.test(hints) && !endsInList) return undefined;

  const whole = oneLine(lines.join(' '));
  const known: Known = layout.known.find(({match}) => match.test(whole)) ?? UNKNOWN_DIALOG;
  const isAnswerable = !known.isManual;
  const isQuestion = isAnswerable && known.kind === 'question';
  const labels = list && isAnswerable ? labelsOf(list, isQuestion, framed.width) : [];
  if (!list && known.enterMeans) labels.push(known.enterMeans);

  const isInPlace = isQuestion && list && layout.field.inPlace?.test(hints);
  const typed = isInPlace ? oneLine(list.options[list.selected]?.join(' ') ?? '') : isQuestion ? held : undefined;
  if (isInPlace) labels[list.selected] = layout.field.label;

  const options = labels.map((label) => withMeaning(label, known, layout.field));
  const said = lines.slice(layout.echo?.test(lines[0] ?? '') ? 1 : 0, list?.start ?? (lastParagraph || end));
  const isClipped = framed.isClipped || lines.some((line) => layout.elision?.test(line));
  return {
    kind: known.kind,
    summary: known.summary,
    text: asText(said),
    options,
    takesText: typed !== undefined || options.some(({meaning}) => meaning === 'text'),
    ...(options.length > 0 && {selected: list?.selected ?? 0}),
    ...(isClipped && {isClipped}),
    ...(typed !== undefined && {field: layout.field.placeholder?.test(typed) ? '' : typed}),
  };
}

function withMeaning(label: string, {kind, meanings}: Known, field: FieldLayout): DialogOption {
  if (kind === 'question' && label === field.label) {
    return {label, meaning: 'text', ...(field.opensWith && {opensWith: field.opensWith})};
  }
  const meaning = MEANINGS.find((name) => meanings?.[name]?.test(label));
  return meaning ? {label, meaning} : {label};
}

function asText(lines: readonly string[]): string {
  const margin = Math.min(...lines.filter(Boolean).map(indentOf));
  const text = lines.map((line) => line.slice(margin)).join('\n');
  return text.replace(/\n{3,}/g, '\n\n').trim();
}
