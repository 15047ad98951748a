import {uiStore} from '../stores/ui.ts';
import type {Document} from '../viewer/document.ts';
import {detailViewer} from '../viewer/viewer.ts';
import {keyOf, reviewStore, type Spot} from './review.ts';

/** How many rows stay in view beyond the cursor. */
const MARGIN = 2;

interface Cursor {
  row: number;
  spot: Spot;
}

/** Where the stored spot was last found, since a search of a long diff would slow each move. */
let found: {document: Document; stored: Spot; cursor: Cursor | undefined} | undefined;

const spotsAt = (row: number) => detailViewer.document.spots?.(row) ?? [];

/** The cursor follows its spot through folds, resizes and newer diffs. If the spot has gone, it stays near. */
export function currentCursor(): Cursor | undefined {
  const {cursor: stored} = reviewStore.getState();
  const {document, top} = detailViewer;
  if (!stored) return nearest(top, 1);
  if (found?.document !== document || found.stored !== stored) {
    found = {document, stored, cursor: locate(stored) ?? nearest(found?.cursor?.row ?? top, -1)};
  }
  return found.cursor;
}

export function moveCursor(rows: number): void {
  const cursor = currentCursor();
  if (!cursor) return;
  const next = nearest(cursor.row + rows, rows < 0 ? -1 : 1);
  // What follows the last spot, such as the rest of a long comment, has to be scrolled to.
  if (next?.row === cursor.row) detailViewer.scrollBy(rows);
  else putCursor(next);
}

/** The cursor keeps its place on the screen. */
export function scrollWithCursor(rows: number): void {
  const {top} = detailViewer;
  const row = currentCursor()?.row ?? top;
  detailViewer.scrollBy(rows);
  putCursor(nearest(row + (detailViewer.top - top || rows), rows < 0 ? -1 : 1));
}

export function goToRow(row: number, column?: number): void {
  const half = spotsAt(row).findLast((spot) => spot.kind === 'line' && (spot.columns?.[0] ?? 0) <= (column ?? -1));
  if (half?.kind === 'line' && half.columns) reviewStore.setState({side: half.side});
  putCursor(nearest(row, -1));
}

/** A file's heading goes to the top, so that the file is in view below it. */
export function goToSpot(spot: Spot): void {
  const cursor = locate(spot);
  putCursor(cursor);
  if (cursor && spot.kind === 'heading') detailViewer.scrollTo(cursor.row);
}

export function goToFile(direction: 1 | -1): void {
  const row = detailViewer.sectionFrom(currentCursor()?.row ?? 0, direction);
  putCursor(nearest(row, 1));
  detailViewer.scrollTo(row);
}

export function hasTwoSides(): boolean {
  return spotsAt(currentCursor()?.row ?? -1).length > 1;
}

export function switchSide(): void {
  reviewStore.setState(({side}) => ({side: side === 'new' ? 'old' : 'new'}));
  putCursor(nearest(currentCursor()?.row ?? 0, 1));
}

/** The cursor is where it was left if that is still in view, and else at the top. */
export function enterReview(): void {
  const {top, size} = detailViewer;
  const row = currentCursor()?.row ?? top;
  if (row < top || row >= top + size.height) reviewStore.setState({cursor: undefined});
  uiStore.setState({tab: 'diff', zoomed: false, focus: 'review'});
}

function putCursor(cursor: Cursor | undefined): void {
  if (!cursor) return;
  found = {document: detailViewer.document, stored: cursor.spot, cursor};
  reviewStore.setState({cursor: cursor.spot});
  for (const offset of [MARGIN, -MARGIN, 0]) detailViewer.bringIntoView(cursor.row + offset);
}

function locate(wanted: Spot): Cursor | undefined {
  const [key, {length}] = [keyOf(wanted), detailViewer.document];
  for (let row = 0; row < length; row += 1) {
    const spot = spotsAt(row).find((candidate) => candidate.path === wanted.path && keyOf(candidate) === key);
    if (spot) return {row, spot};
  }
  return undefined;
}

/** The first row with a spot from here in one direction, or else in the other. */
function nearest(from: number, direction: 1 | -1): Cursor | undefined {
  const {length} = detailViewer.document;
  for (const step of [direction, -direction]) {
    for (let row = Math.max(0, Math.min(from, length - 1)); row >= 0 && row < length; row += step) {
      const spot = spotsAt(row).at(reviewStore.getState().side === 'old' ? 0 : -1);
      if (spot) return {row, spot};
    }
  }
  return undefined;
}
