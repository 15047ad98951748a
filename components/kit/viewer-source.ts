import {wheelLines, type Mouse} from '../../hooks/input/input.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {crop, restyle, type Row} from '../../hooks/screen/cells.ts';
import {sgrOf, type Style} from '../../hooks/screen/style.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {activeViewer, pointInReader, readerStore} from '../../hooks/viewer/reader.ts';
import {matchesIn} from '../../hooks/viewer/search.ts';
import type {Viewer} from '../../hooks/viewer/viewer.ts';

const SELECTED: Style = {inverse: true};
const CURSOR_LINE: Style = {underline: true};

/** Paints a viewer, with the reader's cursor, selection and matches while it is being read. */
export function viewerSource(viewer: Viewer, onClickRow?: (index: number) => void): Source {
  const isRead = () => uiStore.getState().focus === 'reader' && activeViewer() === viewer;
  return {
    watches: [viewer.store, readerStore, themeStore, uiStore],
    paint({width, height}) {
      viewer.size = {width, height};
      const {document, top} = viewer;
      const {left} = viewer.store.getState();
      const rows = Array.from({length: Math.min(height, document.length - top)}, (_, y) => document.row(top + y, left));
      return {rows: isRead() ? rows.map((row, y) => markUp(crop(row, 0, width), top + y)) : rows};
    },
    onMouse(mouse: Mouse) {
      if (isRead()) return pointInReader(mouse);
      if (mouse.action !== 'press') return viewer.scrollBy(wheelLines(mouse));
      onClickRow?.(viewer.top + mouse.y);
    },
  };
}

function markUp(row: Row, index: number): Row {
  const {cursor = -1, anchor, query} = readerStore.getState();
  const theme = themeStore.getState();
  let marked = row;
  if (anchor !== undefined && index >= Math.min(anchor, cursor) && index <= Math.max(anchor, cursor)) {
    marked = marked.map(({text}) => ({text, sgr: sgrOf(SELECTED)}));
  } else if (index === cursor) marked = restyle(marked, theme.tints?.selected ?? CURSOR_LINE);
  for (const [from, to] of query ? matchesIn(row, query) : []) marked = restyle(marked, theme.found, from, to);
  return marked;
}
