import type {Column} from '../../hooks/board/store.ts';

export const NARROWEST_COLUMN = 24;
const NARROWEST_EMPTY = 10;
/** What a border needs besides a name: its corners, spaces, and a count of one digit. */
const TRIMMINGS = 6;

export interface Slot {
  column: Column;
  x: number;
  width: number;
}

const total = (widths: readonly number[]) => widths.reduce((sum, width) => sum + width, 0);

function leastWidth({name, count, owners}: Column): number {
  if (count > 0) return NARROWEST_COLUMN;
  return Math.min(NARROWEST_COLUMN, Math.max(NARROWEST_EMPTY, name.length + TRIMMINGS, owners.join(', ').length + 4));
}

/**
 * The columns on the screen, from `first` or as near to it as shows the selected one. They are all as wide, where
 * there is room for that. Otherwise the empty ones give way, and then the rest scroll.
 */
export function slotsOf(columns: readonly Column[], selected: number, wantedFirst: number, width: number): Slot[] {
  const isRoomy = columns.length * NARROWEST_COLUMN <= width;
  const least = columns.map((column) => (isRoomy ? NARROWEST_COLUMN : leastWidth(column)));
  const fits = (from: number, to: number) => total(least.slice(from, to)) <= width;

  let first = Math.min(wantedFirst, selected);
  while (first < selected && !fits(first, selected + 1)) first += 1;
  let end = selected + 1;
  while (end < columns.length && fits(first, end + 1)) end += 1;
  while (first > 0 && fits(first - 1, end)) first -= 1;

  const shown = columns.slice(first, end);
  const grows = (column: Column) => isRoomy || column.count > 0 || shown.every(({count}) => count === 0);
  let [spare, growing, x] = [width - total(least.slice(first, end)), shown.filter(grows).length, 0];
  return shown.map((column, index) => {
    const share = grows(column) ? Math.floor(spare / growing--) : 0;
    const slot = {column, x, width: (least[first + index] ?? 0) + share};
    spare -= share;
    x += slot.width;
    return slot;
  });
}
