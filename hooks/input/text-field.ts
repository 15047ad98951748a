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
