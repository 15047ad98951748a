/** A terminal's text, line by line, without the blank lines at its end. */
export interface Capture {
  lines: string[];
  /** The same lines with their colour sequences. Absent where the text has none. */
  coloured?: string[];
}

const SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?)?/g;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff]/g;

/** A saved file may be of any size, and only its end is a screen. */
const MAX_LINES = 400;
const MAX_COLUMNS = 2000;

export function parseCapture(text: string): Capture {
  const all = withoutSequences(text).split('\n');
  const end = all.findLastIndex((line) => line.trim() !== '') + 1;
  const start = Math.max(0, end - MAX_LINES);
  const lines = all.slice(start, end).map((line) => line.slice(0, MAX_COLUMNS).trimEnd());
  return text.includes('\x1b[') ? {lines, coloured: text.split('\n').slice(start, end)} : {lines};
}

export function withoutSequences(text: string): string {
  return text.replace(SEQUENCE, '').replace(CONTROL, '').replaceAll('\u00a0', ' ');
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** The place of the last line before `end` that matches, or -1. */
export function lastMatch(lines: readonly string[], pattern: RegExp, end = lines.length): number {
  let at = end - 1;
  while (at >= 0 && !pattern.test(lines[at] ?? '')) at -= 1;
  return at;
}

/** A narrow pane wraps text at any point. */
export function squeeze(text: string): string {
  return text.replace(/\s+/g, '');
}
