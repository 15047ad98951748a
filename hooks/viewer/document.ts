import type {Spot} from '../review/review.ts';
import {paragraph, textOf, type Row} from '../screen/cells.ts';
import type {Theme} from '../screen/themes.ts';

/** Rows to scroll through. Only those on the screen are ever asked for their cells. */
export interface Document {
  length: number;
  /** `left` is how far it is scrolled sideways, where it does not wrap. */
  row(index: number, left: number): Row;
  /** What is searched and copied. */
  text(index: number): string;
  /** Whether the next row is the rest of this line. */
  wraps?(index: number): boolean;
  /** The rows at which files or sections start. */
  sections?: readonly number[];
  /** In a diff, what the cursor can rest on in this row. */
  spots?(index: number): readonly Spot[];
}

/** Lays something out for a width. */
export type Content = (width: number, theme: Theme) => Document;

export function documentOf(rows: readonly Row[]): Document {
  return {length: rows.length, row: (index) => rows[index] ?? [], text: (index) => textOf(rows[index] ?? [])};
}

export function message(text: string, tone: 'muted' | 'bad' = 'muted'): Content {
  return (width, theme) => documentOf(paragraph(text, width, theme[tone]));
}
