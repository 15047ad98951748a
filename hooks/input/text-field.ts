import {nameOf, type Typed} from './input.ts';

/** Text that is being edited, split at the cursor. */
export interface TextField {
  before: string;
  after: string;
}

const NEWLINE_KEYS = ['shift+enter', 'alt+enter', 'ctrl+j'];

export function fieldWith(text = ''): TextField {
  return {before: text, after: ''};
}

export function valueOf({before, after}: TextField): string {
  return before + after;
}

/** The usual keys of a shell's command line. */
export function edit(field: TextField, input: Typed, {multiline = false} = {}): TextField {
  const {before, after} = field;
  const insert = (text: string) => ({before: before + text, after});
  if (input.kind === 'paste') {
    const text = input.text.replace(/\r\n?/g, '\n');
    return insert(multiline ? text : text.replace(/\n+$/, '').replaceAll('\n', ' '));
  }
  if (input.text !== undefined) return insert(input.text);
  if (multiline && NEWLINE_KEYS.includes(input.name)) return insert('\n');

  const cut = (passed: string) => before.slice(0, before.length - passed.length);
  const left = (passed: string) => ({before: cut(passed), after: passed + after});
  const right = (passed: string) => ({before: before + passed, after: after.slice(passed.length)});
  switch (nameOf(input)) {
    case 'backspace':
    case 'ctrl+h':
      return {before: cut(lastGrapheme(before)), after};
    case 'delete':
    case 'ctrl+d':
      return {before, after: after.slice(firstGrapheme(after).length)};
    case 'ctrl+w':
    case 'alt+backspace':
      return {before: cut(lastWord(before)), after};
    case 'ctrl+u':
      return {before: '', after};
    case 'ctrl+k':
      return {before, after: ''};
    case 'left':
    case 'ctrl+b':
      return left(lastGrapheme(before));
    case 'right':
    case 'ctrl+f':
      return right(firstGrapheme(after));
    case 'ctrl+left':
    case 'alt+left':
    case 'alt+b':
      return left(lastWord(before));
    case 'ctrl+right':
    case 'alt+right':
    case 'alt+f':
      return right(/^\s*\S*/.exec(after)?.[0] ?? '');
    case 'home':
    case 'ctrl+a':
      return left(before);
    case 'end':
    case 'ctrl+e':
      return right(after);
    default:
      return field;
  }
}

/** Moves the cursor to the line above or below, as near to its column as that line allows. */
export function changeLine(field: TextField, step: number): TextField {
  const lines = valueOf(field).split('\n');
  const passed = field.before.split('\n');
  const wanted = passed.length - 1 + step;
  const line = lines[wanted];
  if (line === undefined) return field;
  const column = passed.at(-1)?.length ?? 0;
  const within = new Intl.Segmenter().segment(line).containing(column)?.index ?? line.length;
  const before = [...lines.slice(0, wanted), line.slice(0, within)].join('\n');
  return {before, after: valueOf(field).slice(before.length)};
}

function lastGrapheme(text: string): string {
  return new Intl.Segmenter().segment(text).containing(text.length - 1)?.segment ?? '';
}

function firstGrapheme(text: string): string {
  return new Intl.Segmenter().segment(text).containing(0)?.segment ?? '';
}

function lastWord(text: string): string {
  const word = text.trimEnd().split(/\s/).at(-1) ?? '';
  return text.slice(text.trimEnd().length - word.length);
}
