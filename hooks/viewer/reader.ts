import {createStore} from 'zustand/vanilla';
import {count} from '../../daemon-client/text.ts';
import {LEAVE_KEYS, nameOf, wheelLines, type Mouse, type Typed} from '../input/input.ts';
import {edit, fieldWith, valueOf, type TextField} from '../input/text-field.ts';
import {currentCursor, goToRow} from '../review/cursor.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore, type Focus} from '../stores/ui.ts';
import {needsScrolling} from '../suggest/detail.ts';
import {chosen} from '../suggest/store.ts';
import {detailStore} from './detail.ts';
import {findRow, textBetween} from './search.ts';
import {
  beadViewer,
  detailViewer,
  feedViewer,
  inboxViewer,
  landingViewer,
  outputViewer,
  suggestionViewer,
  type Viewer,
} from './viewer.ts';

export const SIDEWAYS = 8;

interface Reader {
  cursor: number | undefined;
  /** The other end of the selection. */
  anchor: number | undefined;
  query: string;
  /** The query, while it is being typed. */
  typing: TextField | undefined;
  returnTo: Focus;
  /** Opened by scrolling up, it closes when it is scrolled back down. */
  isGlance: boolean;
}

/** Scrollback mode: a cursor, a search and a selection in whichever viewer is on the screen. */
export const readerStore = createStore<Reader>(() => ({
  cursor: undefined,
  anchor: undefined,
  query: '',
  typing: undefined,
  returnTo: 'list',
  isGlance: false,
}));

/** What was asked while the document was still on its way. */
let waiting: (() => void)[] = [];

export function activeViewer(): Viewer {
  const {view} = uiStore.getState();
  if (view === 'suggest') return isOnOutput() ? outputViewer : suggestionViewer;
  if (view === 'nodes') return detailViewer;
  return {agents: detailViewer, inbox: inboxViewer, landing: landingViewer, board: beadViewer, feed: feedViewer}[view];
}

/** The output of a run is what gets read. It is scrolled too, unless the suggestion itself needs that. */
function isOnOutput(): boolean {
  const fits = !needsScrolling(suggestionViewer.size.height);
  return Boolean(chosen()?.item.run_count) && (fits || uiStore.getState().focus === 'reader');
}

export function followReader(): void {
  detailStore.subscribe(({isLoading}) => {
    if (!isLoading) for (const work of waiting.splice(0)) if (uiStore.getState().focus === 'reader') work();
  });
}

export function openReader({scrollBy = 0} = {}): void {
  const {focus} = uiStore.getState();
  const returnTo = focus === 'pane' || focus === 'review' || focus === 'lineage' ? focus : 'list';
  waiting = [];
  readerStore.setState({...readerStore.getInitialState(), returnTo, isGlance: scrollBy !== 0});
  uiStore.setState({focus: 'reader', zoomed: false});
  whenLoaded(() => {
    const viewer = activeViewer();
    const isAtEnd = viewer.store.getState().top === 'end';
    viewer.scrollBy(scrollBy);
    const bottom = Math.min(viewer.top + viewer.size.height, viewer.document.length) - 1;
    const reviewed = returnTo === 'review' ? currentCursor()?.row : undefined;
    readerStore.setState({cursor: reviewed ?? (isAtEnd ? bottom : viewer.top)});
  });
}

export function closeReader(): void {
  const {returnTo} = readerStore.getState();
  uiStore.setState({focus: returnTo});
  if (returnTo === 'review') goToRow(cursorRow());
}

export function startSearch(): void {
  readerStore.setState({typing: fieldWith(), query: ''});
}

export function pressInReader(input: Typed): void {
  if (LEAVE_KEYS.includes(nameOf(input))) return closeReader();
  whenLoaded(() => {
    const {typing} = readerStore.getState();
    if (typing) pressInSearch(typing, input);
    else readerKeys.find(({keys}) => keys.includes(nameOf(input)))?.run();
  });
}

/** A drag selects rows, and letting go copies them. */
export function pointInReader(mouse: Mouse): void {
  whenLoaded(() => {
    const viewer = activeViewer();
    const {cursor, anchor} = readerStore.getState();
    if (wheelLines(mouse) !== 0) return scroll(wheelLines(mouse));
    if (mouse.action === 'release') return anchor === undefined ? undefined : copy();
    readerStore.setState({anchor: mouse.action === 'drag' ? (anchor ?? cursor) : undefined});
    moveTo(viewer.top + mouse.y);
  });
}

const cursorRow = () => readerStore.getState().cursor ?? 0;
const page = () => activeViewer().size.height - 1;

/** These keys are fixed. `label` is for the footer. */
export const readerKeys: {keys: string[]; summary: string; label?: string; run: () => void}[] = [
  {keys: ['j', 'down'], summary: 'Move down', label: 'down', run: () => moveTo(cursorRow() + 1)},
  {keys: ['k', 'up'], summary: 'Move up', label: 'up', run: () => moveTo(cursorRow() - 1)},
  {keys: ['J'], summary: 'Scroll down', run: () => scroll(3)},
  {keys: ['K'], summary: 'Scroll up', run: () => scroll(-3)},
  {keys: ['pagedown', 'ctrl+d', 'ctrl+f'], summary: 'Scroll a page down', run: () => scroll(page())},
  {keys: ['pageup', 'ctrl+u', 'ctrl+b'], summary: 'Scroll a page up', run: () => scroll(-page())},
  {keys: ['g', 'home'], summary: 'Go to the start', run: () => moveTo(0)},
  {keys: ['G', 'end'], summary: 'Go to the end', run: () => moveTo(Infinity)},
  {keys: ['h', 'left'], summary: 'Scroll left', run: () => activeViewer().scrollSideways(-SIDEWAYS)},
  {keys: ['l', 'right'], summary: 'Scroll right', run: () => activeViewer().scrollSideways(SIDEWAYS)},
  {keys: ['}'], summary: 'Go to the next file or section', run: () => jump(1)},
  {keys: ['{'], summary: 'Go to the previous file or section', run: () => jump(-1)},
  {keys: ['/'], summary: 'Search', label: 'search', run: startSearch},
  {keys: ['n'], summary: 'Go to the next match', label: 'next', run: () => search(cursorRow() + 1, 1)},
  {keys: ['N'], summary: 'Go to the previous match', label: 'previous', run: () => search(cursorRow() - 1, -1)},
  {keys: ['v', 'V', 'space'], summary: 'Start or drop a selection', label: 'select', run: toggleSelection},
  {keys: ['y', 'enter'], summary: 'Copy the selection or the line, and leave', label: 'copy', run: copy},
  {keys: ['esc', 'q', 'ctrl+c'], summary: 'Leave', label: 'leave', run: closeReader},
];

export function whenLoaded(work: () => void): void {
  if (detailStore.getState().isLoading) waiting.push(work);
  else work();
}

function moveTo(row: number): void {
  const viewer = activeViewer();
  const cursor = Math.max(0, Math.min(row, viewer.document.length - 1));
  readerStore.setState({cursor, isGlance: false});
  viewer.bringIntoView(cursor);
}

function scroll(rows: number): void {
  const viewer = activeViewer();
  viewer.scrollBy(rows);
  if (readerStore.getState().isGlance && rows > 0 && viewer.store.getState().top === 'end') return closeReader();
  const bottom = Math.min(viewer.top + viewer.size.height, viewer.document.length) - 1;
  readerStore.setState({cursor: Math.max(viewer.top, Math.min(cursorRow() + rows, bottom))});
}

function jump(direction: 1 | -1): void {
  const row = activeViewer().sectionFrom(cursorRow(), direction);
  activeViewer().scrollTo(row);
  moveTo(row);
}

function pressInSearch(typing: TextField, input: Typed): void {
  if (['esc', 'ctrl+c'].includes(nameOf(input))) return readerStore.setState({typing: undefined, query: ''});
  if (nameOf(input) !== 'enter') {
    const field = edit(typing, input);
    return readerStore.setState({typing: field, query: valueOf(field)});
  }
  readerStore.setState({typing: undefined});
  // From the end of a log, the match that is wanted is the latest.
  search(cursorRow(), activeViewer().store.getState().top === 'end' ? -1 : 1);
}

function search(from: number, direction: 1 | -1): void {
  const {query} = readerStore.getState();
  const row = findRow(activeViewer().document, query, from, direction);
  if (row !== undefined) moveTo(row);
  else notify(query ? `Nothing matches ${query}` : 'Press / to search', 'warning');
}

function toggleSelection(): void {
  readerStore.setState(({anchor, cursor}) => ({anchor: anchor === undefined ? cursor : undefined, isGlance: false}));
}

function copy(): void {
  const {anchor = cursorRow()} = readerStore.getState();
  const text = textBetween(activeViewer().document, Math.min(anchor, cursorRow()), Math.max(anchor, cursorRow()));
  surroundings.copy(text);
  closeReader();
  notify(`Copied ${count(text.split('\n').length, 'line')}`);
}
