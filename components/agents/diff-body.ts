import {count} from '../../daemon-client/text.ts';
import {actionById, keyText, perform} from '../../hooks/actions/index.ts';
import {wheelLines} from '../../hooks/input/input.ts';
import {currentCursor, enterReview, goToRow, scrollWithCursor} from '../../hooks/review/cursor.ts';
import {openFile} from '../../hooks/review/files.ts';
import {fileAt, reviewStore, type Range, type Review, type Spot} from '../../hooks/review/review.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {crop, restyle, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import {sgrOf, type Span} from '../../hooks/screen/style.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {detailViewer} from '../../hooks/viewer/viewer.ts';
import {bar, spread} from '../kit/bar.ts';
import {viewerSource} from '../kit/viewer-source.ts';

const document = viewerSource(detailViewer);

/** The diff, with the cursor while it is under review. */
export const diffBody: Source = {
  watches: [...document.watches, reviewStore],
  paint(size) {
    const {rows} = document.paint(size);
    const cursor = uiStore.getState().focus === 'review' ? currentCursor() : undefined;
    const y = (cursor?.row ?? -1) - detailViewer.top;
    const row = rows[y];
    return {rows: cursor && row ? rows.with(y, underCursor(crop(row, 0, size.width), cursor.spot)) : rows};
  },
  onMouse(mouse) {
    const {focus} = uiStore.getState();
    if (focus === 'review' && wheelLines(mouse) !== 0) return scrollWithCursor(wheelLines(mouse));
    if (focus === 'reader' || mouse.action !== 'press') return document.onMouse?.(mouse);

    enterReview();
    goToRow(detailViewer.top + mouse.y, mouse.x);
    const [{review}, spot] = [reviewStore.getState(), currentCursor()?.spot];
    const file = fileAt(spot);
    if (review && file && spot?.kind === 'listed') openFile(review, file);
  },
};

/** Which diff this is and how far its review has got, and the file whose heading has scrolled away. */
export const diffBar = bar([reviewStore, detailViewer.store], (width, theme) => {
  const {range, review, newer} = reviewStore.getState();
  const left = [
    {
      row: toRow(span(` ${titleOf(range)}`, {...theme.accent, bold: true})),
      onClick: () => perform(actionById('diff_range')),
    },
    {row: toRow(span(newer ? ` · changed since: ${keyText('show_newer')} refreshes` : '', theme.warning))},
    {row: review ? toRow(...progress(review, theme)) : []},
  ];
  const [above] = [1, 2].flatMap((offset) => detailViewer.document.spots?.(detailViewer.top + offset - 1) ?? []);
  const path = above?.kind === 'line' || above?.kind === 'comment' ? above.path : '';
  return spread(left, [{row: toRow(span(`  ${path} `, theme.muted))}], width);
});

function titleOf(range: Range): string {
  if (range.kind === 'turn') return `Turn ${range.turn} of ${range.last}`;
  return range.kind === 'new' ? 'New since you looked' : 'Whole diff';
}

function progress({files, comments, range}: Review, theme: Theme): Span[] {
  const total = (key: 'added' | 'removed') => files.reduce((sum, file) => sum + file[key], 0);
  const seen = files.filter((file) => file.seen).length;
  const parts: Span[][] = [];
  if (files.length > 0) {
    const lines = [span(` +${total('added')}`, theme.good), span(` -${total('removed')}`, theme.bad)];
    parts.push([span(`${count(files.length, 'file')} changed`), ...lines]);
  }
  if (files.length > 0 && range.kind !== 'turn') {
    parts.push([span(`${seen}/${files.length} seen`, seen === files.length ? theme.good : undefined)]);
  }
  if (comments.length > 0) parts.push([span(count(comments.length, 'comment'), theme.warning)]);
  return parts.flatMap((part) => [span(' · ', theme.muted), ...part]);
}

/** A changed line keeps its own tint, so its number is what stands out. */
function underCursor(row: Row, spot: Spot): Row {
  const theme = themeStore.getState();
  const [from, to] = (spot.kind === 'line' && spot.columns) || [0, row.length];
  const beneath = sgrOf(theme.tints?.selected) + sgrOf(theme.strong);
  const lit = row.map((cell, x) => (x >= from && x < to ? {...cell, sgr: beneath + cell.sgr} : cell));
  lit.splice(from, 1, ...toRow(span('▌', theme.accent)));
  if (spot.kind !== 'line') return lit;

  const digits = lit.findIndex(({text}, x) => x > from && text !== ' ');
  const end = lit.findIndex(({text}, x) => x > digits && text === ' ');
  const plain = lit.map((cell, x) => (x > from && x <= end ? {...cell, sgr: ''} : cell));
  return restyle(plain, {...theme.accent, inverse: true}, from + 1, end + 1);
}
