import {currentHints, type Hint} from '../../hooks/actions/hints.ts';
import {keymapStore} from '../../hooks/actions/index.ts';
import {selectionStore} from '../../hooks/agents/selection.ts';
import {boardStore} from '../../hooks/board/store.ts';
import {landingStore} from '../../hooks/landing/selection.ts';
import {nodeCursorStore} from '../../hooks/nodes/cursor.ts';
import {reviewStore} from '../../hooks/review/review.ts';
import type {TextField} from '../../hooks/input/text-field.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {span, toRow} from '../../hooks/screen/cells.ts';
import {filterStore} from '../../hooks/stores/filter.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {suggestStore} from '../../hooks/suggest/store.ts';
import {runPaneStore} from '../../hooks/suggest/typing.ts';
import {readerStore} from '../../hooks/viewer/reader.ts';
import {bar, widthOf, type Piece} from '../kit/bar.ts';
import {lineInput} from '../kit/text-input.ts';

const FILTER_EXAMPLES = {
  agents: 'words, state:waiting, type:codex, project:NAME, -word',
  inbox: 'words, kind:permission, agent:NAME, project:NAME, -word',
  landing: 'words, status:rejected, agent:NAME, project:NAME, -word',
  board: 'text in an ID, a title, a label or a holder',
  suggest: 'words, state:ready, type:bash, -word',
  feed: 'words, kind:agent.failed, agent:NAME, project:NAME, -word',
  nodes: 'a name, a label, a runtime, standing:blocked, -word',
};

const WATCHED = [
  ...[uiStore, selectionStore, fleetStore, filterStore, keymapStore],
  ...[reviewStore, landingStore, boardStore, suggestStore, runPaneStore, nodeCursorStore],
];

const hintBar = bar(WATCHED, (width, theme) => {
  const piece = ({key, label, run}: Hint): Piece => ({
    row: toRow(span(` ${key}`, theme.accent), span(` ${label} `)),
    onClick: run,
  });
  const {hints, always} = currentHints();
  const last = always.map(piece);
  const kept: Piece[] = [];
  let room = width - widthOf(last);
  for (const hint of hints) {
    const next = piece(hint);
    room -= next.row.length;
    if (room < 0 && kept.length > 0) break;
    kept.push(next);
  }
  return [...kept, ...last];
});

/** The keys that work just now, or the filter or search that is being typed. */
export const footer: Source = {
  ...hintBar,
  watches: [...hintBar.watches, readerStore],
  paint(size) {
    const typing = beingTyped();
    if (!typing) return hintBar.paint(size);
    const theme = themeStore.getState();
    return lineInput(toRow(span(' / ', theme.accent)), typing.field, typing.example, size.width, theme);
  },
  onMouse: (mouse) => beingTyped() ?? hintBar.onMouse?.(mouse),
};

function beingTyped(): {field: TextField; example: string} | undefined {
  const {focus, view} = uiStore.getState();
  const {typing} = readerStore.getState();
  if (focus === 'filter') return {field: filterStore.getState()[view], example: FILTER_EXAMPLES[view]};
  return focus === 'reader' && typing ? {field: typing, example: 'text to find'} : undefined;
}
