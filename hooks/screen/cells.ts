import stringWidth from 'string-width';
import {isSimple, printable} from '../../daemon-client/text.ts';
import {sgrOf, type Span, type Style} from './style.ts';

/** One column of the screen. The columns that a wide character also covers have empty text. */
export interface Cell {
  readonly text: string;
  readonly sgr: string;
}

export type Row = readonly Cell[];

export const BLANK: Cell = {text: ' ', sgr: ''};

const TAB_STOP = 4;

let segmenter: Intl.Segmenter | undefined;

/** Lays text out in cells. Whatever would be a control becomes a visible mark. */
export function appendText(row: Cell[], text: string, sgr: string): void {
  // The radar's sign has one column, and is not worth loading the emoji tables before the first frame.
  if (isSimple(text) || isSimple(text.replaceAll('⚠', ''))) {
    for (const character of text) row.push({text: character, sgr});
    return;
  }
  segmenter ??= new Intl.Segmenter();
  // The segmenter takes quadratic time on a long string.
  for (const piece of printable(text).match(/.{1,256}(?=[ -~]|$)|.{1,256}/gsu) ?? []) {
    for (const {segment} of segmenter.segment(piece)) appendGrapheme(row, segment, sgr);
  }
}

function appendGrapheme(row: Cell[], grapheme: string, sgr: string): void {
  if (grapheme === '\t') return appendText(row, ' '.repeat(TAB_STOP - (row.length % TAB_STOP)), sgr);
  if (grapheme === '\n') return void row.push({text: ' ', sgr});

  const width = isSimple(grapheme) ? grapheme.length : stringWidth(grapheme);
  for (let column = 0; column < width; column += 1) row.push({text: column === 0 ? grapheme : '', sgr});
}

export function span(text: string, style?: Style): Span {
  return {text, style};
}

export function toRow(...spans: readonly Span[]): Cell[] {
  const row: Cell[] = [];
  for (const {text, style} of spans) appendText(row, text, sgrOf(style));
  return row;
}

/** `flatMap` would take the cells one by one, which is many times slower. */
export function joinRows(rows: readonly Row[]): Cell[] {
  return new Array<Cell>().concat(...rows);
}

export function textOf(row: Row): string {
  return row.map(({text}) => text).join('');
}

export function blanks(width: number): Cell[] {
  return new Array<Cell>(Math.max(0, width)).fill(BLANK);
}

/** Exactly these columns of a row. A wide character that is cut leaves spaces. */
export function crop(row: Row, from: number, width: number): Cell[] {
  const cells = row.slice(from, from + Math.max(0, width));
  const blankOut = (index: number) => (cells[index] = {text: ' ', sgr: cells[index]?.sgr ?? ''});
  for (let index = 0; cells[index]?.text === ''; index += 1) blankOut(index);
  if (row[from + width]?.text === '') {
    const start = cells.findLastIndex(({text}) => text !== '');
    for (let index = Math.max(0, start); index < cells.length; index += 1) blankOut(index);
  }
  return cells.concat(blanks(width - cells.length));
}

/** Pads a row to a width, or cuts it with an ellipsis. */
export function fit(row: Row, width: number, align: 'left' | 'right' = 'left'): Cell[] {
  if (width <= 0) return [];
  if (row.length > width) return [...crop(row, 0, width - 1), {text: '…', sgr: row[width - 1]?.sgr ?? ''}];
  const padding = blanks(width - row.length);
  return align === 'left' ? [...row, ...padding] : [...padding, ...row];
}

/** Lays a style over some columns. */
export function restyle(row: Row, style: Style, from = 0, to = row.length): Cell[] {
  const sgr = sgrOf(style);
  return row.map((cell, column) => (column >= from && column < to ? {text: cell.text, sgr: cell.sgr + sgr} : cell));
}

/** Breaks a row into rows of at most this width, after a space where `atWords` allows. No cell is lost. */
export function wrap(row: Row, width: number, {atWords = false} = {}): Row[] {
  const rows: Row[] = [];
  let start = 0;
  while (row.length - start > Math.max(2, width)) {
    let end = start + Math.max(2, width);
    const space = atWords ? row.slice(start, end).findLastIndex(({text}) => text === ' ') : -1;
    if (space > 0 && row[end]?.text !== ' ') end = start + space + 1;
    while (row[end]?.text === '' && end > start + 1) end -= 1;
    rows.push(row.slice(start, end));
    start = end;
  }
  return [...rows, row.slice(start)];
}

/** Text of several lines, wrapped at words. */
export function paragraph(text: string, width: number, style?: Style): Row[] {
  return text.split(/\r?\n/).flatMap((line) => {
    const rows = wrap(toRow(span(line, style)), width, {atWords: true});
    // The space after a word that fills its row would indent the next.
    return rows.map((row, index) => (index > 0 && row[0]?.text === ' ' ? row.slice(1) : row));
  });
}
