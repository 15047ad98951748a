import {indentOf} from './capture.ts';

/** A dialog's list of options, and the lines that it takes. */
export interface OptionList {
  start: number;
  end: number;
  /** Each option's lines, from the column at which the labels start. */
  options: string[][];
  /** The column at which the labels start. */
  column: number;
  selected: number;
  isNumbered: boolean;
}

const NUMBER = /^ *(\d{1,2})\. +/;

export function findOptions(framed: readonly string[], cursors: string): OptionList | undefined {
  const cursor = framed.findLastIndex((line) => hasCursor(line, cursors));
  const marked = framed[cursor];
  if (marked === undefined) return undefined;
  const lines = framed.with(cursor, marked.replace(/\S/, ' '));
  return NUMBER.test(lines[cursor] ?? '') ? numbered(lines, cursor) : unnumbered(lines, cursor);
}

function hasCursor(line: string, cursors: string): boolean {
  const at = indentOf(line);
  return at <= 4 && line.charAt(at + 1) === ' ' && cursors.includes(line.charAt(at));
}

function numbered(lines: readonly string[], cursor: number): OptionList {
  const [lead = '', number] = NUMBER.exec(lines[cursor] ?? '') ?? [];
  const numberAt = (at: number) => {
    const line = lines[at] ?? '';
    return indentOf(line) < lead.indexOf('.') ? Number(NUMBER.exec(line)?.[1]) : NaN;
  };

  let start = cursor;
  for (let at = cursor - 1, wanted = Number(number) - 1; at >= 0 && wanted > 0; at -= 1) {
    if (numberAt(at) === wanted) [start, wanted] = [at, wanted - 1];
  }

  const options: string[][] = [];
  let end = start;
  for (let at = start; at < lines.length; at += 1) {
    const line = lines[at] ?? '';
    if (numberAt(at) === numberAt(start) + options.length) options.push([line.replace(NUMBER, '')]);
    else if (at === end && indentOf(line) > lead.indexOf('.')) options.at(-1)?.push(fromColumn(line, lead.length));
    else continue;
    end = at + 1;
  }
  return {start, end, options, column: lead.length, selected: Number(number) - numberAt(start), isNumbered: true};
}

function fromColumn(line: string, column: number): string {
  return line.slice(Math.min(column, indentOf(line)));
}

/** The options are the paragraph around the cursor. A line that starts in another column continues a label. */
function unnumbered(lines: readonly string[], cursor: number): OptionList {
  const column = indentOf(lines[cursor] ?? '');
  let [start, end] = [cursor, cursor + 1];
  while (lines[start - 1]) start -= 1;
  while (indentOf(lines[start] ?? '') !== column) start += 1;
  while (lines[end]) end += 1;

  const options: string[][] = [];
  let selected = 0;
  for (const [offset, line] of lines.slice(start, end).entries()) {
    if (start + offset === cursor) selected = options.length;
    if (indentOf(line) === column) options.push([line.trim()]);
    else options.at(-1)?.push(line.trim());
  }
  return {start, end, options, column, selected, isNumbered: false};
}
