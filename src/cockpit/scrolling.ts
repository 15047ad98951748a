import type {Point, Size} from '../../hooks/screen/area.ts';
import {blanks, type Row} from '../../hooks/screen/cells.ts';
import {costOfChange} from './row-changes.ts';

export type Box = Point & Size;

/** The rows of a box move up by `lines`, or down if that is negative. */
export interface Scroll {
  box: Box;
  lines: number;
}

/** About what the sequences of one scroll take. */
const SCROLL_BYTES = 45;
const FEWEST_ROWS = 3;

/**
 * The scroll that brings a box on the terminal nearest to what is wanted there, if one is worth its cost.
 * A terminal with no side margins can scroll only whole rows, and what stands beside the box must then be put back.
 */
export function findScroll(
  shown: readonly Row[],
  wanted: readonly Row[],
  box: Box,
  {hasMargins}: {hasMargins: boolean},
): Scroll | undefined {
  const [before, after] = [rowsOf(shown, box), rowsOf(wanted, box)];
  const changed = [...after.keys()].filter((y) => after[y] !== before[y]);
  if (before.length < box.height || changed.length < FEWEST_ROWS) return undefined;

  const textsOf = (rows: readonly Row[]) => new Map(changed.map((y) => [y, textIn(rows[y] ?? [], box)]));
  const lines = likeliestMove(textsOf(before), textsOf(after));
  if (lines === 0) return undefined;
  const scroll = {lines, box: hasMargins ? box : {...box, x: 0, width: before[0]?.length ?? 0}};
  if (before.some((row) => isCutBy(scroll.box, row))) return undefined;

  const left = costOfChange(rowsOf(scrolled(shown, scroll), box), after);
  return left + SCROLL_BYTES < costOfChange(before, after) ? scroll : undefined;
}

/** What a terminal shows after a scroll. */
export function scrolled(shown: readonly Row[], {box, lines}: Scroll): Row[] {
  const isInside = (y: number) => y >= box.y && y < box.y + box.height;
  return shown.map((row, y) => {
    if (!isInside(y)) return row;
    const source = isInside(y + lines) ? shown[y + lines] : undefined;
    return row.toSpliced(box.x, box.width, ...(source?.slice(box.x, box.x + box.width) ?? blanks(box.width)));
  });
}

/** It deletes or inserts lines, which more terminals know than the sequences for scrolling. */
export function scrollSequence({box: {x, y, width, height}, lines}: Scroll, screenWidth: number): string {
  const move = `\x1b[${y + 1};${x + 1}H\x1b[${Math.abs(lines)}${lines > 0 ? 'M' : 'L'}`;
  const withinRows = `\x1b[${y + 1};${y + height}r${move}\x1b[r`;
  return width === screenWidth ? withinRows : `\x1b[?69h\x1b[${x + 1};${x + width}s${withinRows}\x1b[?69l`;
}

function rowsOf(rows: readonly Row[], {y, height}: Box): Row[] {
  return rows.slice(y, y + height);
}

function textIn(row: Row, {x, width}: Box): string {
  let text = '';
  for (let column = x; column < x + width; column += 1) text += row[column]?.text ?? '';
  return text.trimEnd();
}

/** Each row that was elsewhere votes for its move, with the length of its text. The texts are by row. */
function likeliestMove(before: ReadonlyMap<number, string>, after: ReadonlyMap<number, string>): number {
  const places = new Map([...before].map(([y, text]) => [text, y]));
  const votes = new Map([[0, 0]]);
  after.forEach((text, y) => {
    const place = text === before.get(y) ? undefined : places.get(text);
    if (place !== undefined) votes.set(place - y, (votes.get(place - y) ?? 0) + text.length);
  });
  return [...votes].reduce((best, next) => (next[1] > best[1] ? next : best))[0];
}

/** Terminals differ on what becomes of a wide character that a margin cuts. */
function isCutBy({x, width}: Box, row: Row): boolean {
  return x < 0 || x + width > row.length || row[x]?.text === '' || row[x + width]?.text === '';
}
