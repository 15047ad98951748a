import {cardAt, type Column} from '../../hooks/board/store.ts';
import type {Size} from '../../hooks/screen/area.ts';
import {fit, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {withCursor} from '../kit/table.ts';
import {cardRows} from './card.ts';

/** From this height, or with this many rows for each card, a title may wrap and cards have a line between them. */
const AIRY = {height: 18, rowsPerCard: 6};
const KINDS = {work: '', landing: 'lands', closed: ''};

export interface PaintedColumn {
  rows: Row[];
  /** The first card that is shown. */
  top: number;
  /** The card on each row. */
  indexes: (number | undefined)[];
}

interface Place {
  top: number;
  /** The card under the cursor, if the cursor is in this column. */
  selected: number | undefined;
}

/** One queue in its border. Only the cards on the screen are laid out. */
export function paintColumn(column: Column, {width, height}: Size, place: Place, theme: Theme): PaintedColumn {
  const {selected} = place;
  const room = {width: width - 2, height: height - 2};
  const isAiry = height >= AIRY.height || column.count * AIRY.rowsPerCard <= room.height;
  const rowsAt = (index: number): Row[] => {
    const card = cardAt(column, index);
    const rows = card ? cardRows(card, room.width - 1, isAiry ? 2 : 1, theme) : [toRow(span('…', theme.muted)), []];
    return rows.map((row) => withCursor(row, index === selected, room.width, theme));
  };

  const gap = isAiry ? 1 : 0;
  const top =
    selected === undefined ? 0 : topToShow(selected, place.top, room.height + gap, (at) => rowsAt(at).length + gap);
  const lines: {row: Row; index?: number}[] = [];
  let next = top;
  for (; next < column.count && lines.length < room.height; next += 1) {
    const rows = rowsAt(next);
    if (next > top && lines.length + rows.length > room.height) break;
    lines.push(...rows.map((row) => ({row, index: next})), ...(isAiry ? [{row: []}] : []));
  }

  const {color, dimColor} = selected === undefined ? theme.border : theme.accent;
  const line = (text: string) => toRow(span(text, {color, dimColor}));
  const edge = ([start = '', end = '']: string, left: Row, right: Row): Row => {
    const spaced = (row: Row, most: number) =>
      row.length > 0 && most > 3 ? [...line(' '), ...fit(row, Math.min(row.length, most - 2)), ...line(' ')] : [];
    const after = spaced(right, room.width);
    const before = spaced(left, room.width - after.length);
    return [
      ...line(start),
      ...before,
      ...line('─'.repeat(room.width - before.length - after.length)),
      ...after,
      ...line(end),
    ];
  };

  const amount = toRow(span(` ${column.count}`, theme.muted));
  const name = toRow(span(column.name, selected === undefined ? theme.strong : {...theme.accent, bold: true}));
  const title = [...fit(name, Math.min(name.length, room.width - 2 - amount.length)), ...amount];
  const owners = toRow(span(column.owners.join(', ') || KINDS[column.kind], theme.muted));
  const hidden = [top > 0 && `↑${top}`, next < column.count && `↓${column.count - next}`].filter(Boolean).join(' ');
  const body = Array.from({length: room.height}, (_, y) => [
    ...line('│'),
    ...fit(lines[y]?.row ?? [], room.width),
    ...line('│'),
  ]);
  return {
    rows: [edge('╭╮', title, []), ...body, edge('╰╯', owners, toRow(span(hidden, theme.muted)))],
    top,
    indexes: [undefined, ...lines.map(({index}) => index)],
  };
}

/** Scrolls as little as it must to show the selected card whole. */
function topToShow(selected: number, top: number, height: number, heightOf: (index: number) => number): number {
  let [first, used] = [selected, heightOf(selected)];
  while (first > top && (used += heightOf(first - 1)) <= height) first -= 1;
  return first;
}
