import {crop, fit, joinRows, restyle, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';

const END_KEPT = 3;

export interface Column<Item> {
  title: string;
  /** The least that it needs. */
  width: number;
  /** What it makes do with, before the last dispensable column is left out. */
  squeezed?: number;
  /** Its share of the room that is left over. */
  grow?: number;
  align?: 'right';
  /** Too long a text is cut before its end, in which the names of siblings differ. */
  keepsEnd?: true;
  /** On a narrow screen, the column with the highest number is left out first. */
  dispensable?: number;
  cell: (item: Item, theme: Theme) => Row;
}

/** The columns that fit, each at its final width, with a space after each. */
export function fitColumns<Fitted extends Omit<Column<never>, 'cell'>>(
  columns: readonly Fitted[],
  width: number,
): Fitted[] {
  const spare = width - columns.reduce((sum, column) => sum + column.width + 1, 0);
  const worst = Math.max(...columns.map(({dispensable = 0}) => dispensable));
  if (spare < 0 && worst === 1 && columns.some(({width: wanted, squeezed = wanted}) => squeezed < wanted)) {
    return fitColumns(
      columns.map((column) => ({...column, width: column.squeezed ?? column.width})),
      width,
    );
  }
  if (spare < 0 && worst > 0)
    return fitColumns(
      columns.filter(({dispensable}) => dispensable !== worst),
      width,
    );

  const shares = columns.reduce((sum, {grow = 0}) => sum + grow, 0) || 1;
  return columns.map((column) => ({
    ...column,
    width: column.width + Math.floor((spare * (column.grow ?? 0)) / shares),
  }));
}

export function tableRow<Item>(columns: readonly Column<Item>[], item: Item, theme: Theme): Row {
  return joinRows(
    columns.map(({cell, width, align, keepsEnd}) => {
      const row = cell(item, theme);
      return fit(keepsEnd ? withEnd(row, width) : fit(row, width, align), width + 1);
    }),
  );
}

export function withEnd(row: Row, width: number): Row {
  if (row.length <= width || width <= 2 * END_KEPT) return fit(row, width);
  return [...fit(row, width - END_KEPT), ...crop(row, row.length - END_KEPT, END_KEPT)];
}

/** Puts the cursor's bar before a row, or the room for it. */
export function withCursor(row: Row, isSelected: boolean, width: number, theme: Theme): Row {
  const whole = [...toRow(span(isSelected ? '▌' : ' ', theme.accent)), ...fit(row, width - 1)];
  return isSelected ? restyle(whole, theme.tints?.selected ?? theme.strong) : whole;
}

/** Scrolls as little as it must to show the rows from `first` to `last`. */
export function scrolledTo(
  top: number,
  [first, last]: readonly [number, number],
  total: number,
  height: number,
): number {
  return Math.max(0, Math.min(Math.max(Math.min(top, first), last - height + 1), total - height));
}
