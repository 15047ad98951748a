import type {ReviewComment} from '../../../daemon-client/records/review.ts';
import {placeOf} from '../../review/comments.ts';
import type {LineSpot, Spot} from '../../review/review.ts';
import {blanks, fit, paragraph, span, toRow, type Row} from '../../screen/cells.ts';
import type {Theme} from '../../screen/themes.ts';
import type {Entry} from './entry.ts';

const INDENT = 5;
const WIDEST = 100;
/** The daemon keeps only the start of a long line. */
const LONG_QUOTE = 200;

/** Puts each of a file's comments below its line. Those whose line is not there are returned. */
export function withComments(
  entries: readonly Entry[],
  comments: readonly ReviewComment[],
  width: number,
  theme: Theme,
): {entries: readonly Entry[]; strays: ReviewComment[]} {
  if (comments.length === 0) return {entries, strays: []};
  const lines = entries.flatMap(({spots = []}) => spots.filter((spot) => spot.kind === 'line'));
  const placed = comments.map((comment) => ({comment, line: lineOf(comment, lines)}));
  const below = ({spots}: Entry) =>
    placed.flatMap(({comment, line}) => (line && spots?.includes(line) ? block(comment, line, width, theme) : []));
  return {
    entries: entries.flatMap((entry) => [entry, ...below(entry)]),
    strays: placed.flatMap(({comment, line}) => (line ? [] : comment)),
  };
}

/** A comment away from its line says where it was made, and on what. */
export function strayEntries(comment: ReviewComment, width: number, theme: Theme): Entry[] {
  return block(comment, undefined, width, theme);
}

/** The agent may have moved the line since. One with no word in it, such as `}`, could be any other. */
function lineOf({side, line, quote}: ReviewComment, lines: readonly LineSpot[]): LineSpot | undefined {
  const distance = ({number}: LineSpot) => Math.abs(number - line);
  const [nearest] = lines
    .filter(
      (spot) => spot.side === side && (quote.length < LONG_QUOTE ? spot.text === quote : spot.text.startsWith(quote)),
    )
    .sort((one, other) => distance(one) - distance(other));
  return nearest && (distance(nearest) === 0 || /[\p{L}\d]/u.test(quote)) ? nearest : undefined;
}

function block(comment: ReviewComment, on: LineSpot | undefined, width: number, theme: Theme): Entry[] {
  const [from, to] = on?.columns ?? [0, width];
  const room = Math.min(WIDEST, to - from - INDENT - 2);
  const origin = on ? [] : [fit(toRow(span(`${placeOf(comment)}  ${comment.quote.trim()}`, theme.muted)), room)];
  const spot: Spot = {kind: 'comment', path: comment.path, comment, on};
  const framed = (row: Row) => [...blanks(from + INDENT), ...toRow(span('┃ ', theme.warning)), ...row];
  return [...origin, ...paragraph(comment.body, room, theme.warning)].map((row) => ({
    row: () => framed(row),
    spots: [spot],
  }));
}
