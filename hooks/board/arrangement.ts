import type {Card} from '../../daemon-client/records/bead.ts';
import {cursorAt, cursorOn} from './cursor.ts';
import type {Board, Column, Cursor} from './store.ts';

/** The least that a card takes on the screen. */
const CARD_ROWS = 2;
const SMALLEST_STEP = 12;
const LARGEST_STEP = 160;

/** The page of a queue that reaches at least a screenful above and below a card. */
export function pageAround(index: number, screenRows: number): {offset: number; limit: number} {
  const step = Math.min(LARGEST_STEP, Math.max(SMALLEST_STEP, Math.ceil(screenRows / CARD_ROWS)));
  return {offset: Math.max(0, Math.floor(index / step) - 1) * step, limit: 3 * step};
}

/** A board with queues of its own hides the built-in ones that are empty, unless work begins there or a role waits. */
export function columnsToShow({columns, default_queue: first}: Board): Column[] {
  if (columns.every((column) => column.built_in)) return columns;
  return columns.filter(({name, built_in, count, owners}) => !built_in || count + owners.length > 0 || name === first);
}

/** A selected bead that lies beyond its queue's page is put at the top, for as long as it is selected. */
export function withPinned(columns: readonly Column[], card: Card): Column[] {
  return columns.map((column) => {
    if (column.name !== card.queue) return column;
    return {...column, offset: 0, cards: [card, ...(column.offset === 0 ? column.cards : [])]};
  });
}

/** The cursor stays with its bead, or else in its place. After a search, or at first, it finds a card to be on. */
export function settledCursor(columns: readonly Column[], cursor: Cursor, {isSearch}: {isSearch: boolean}): Cursor {
  const own = columns.find(({name}) => name === cursor.queue);
  const stays = own && (own.count > 0 || !isSearch);
  const other = columns.find(({count}) => count > 0) ?? columns[0];
  return cursorOn(columns, cursor.id) ?? (stays ? cursorAt(own, isSearch ? 0 : cursor.index) : cursorAt(other, 0));
}
