import {needsYou} from '../agents/groups.ts';
import {moveSelection, reveal, selectedAgent, selectionStore} from '../agents/selection.ts';
import {tabsOf} from '../agents/tabs.ts';
import {moveInColumn} from '../board/cursor.ts';
import {conversationStore} from '../conversation/conversation.ts';
import {inboxStore, moveInInbox, openEntry, turnEntry} from '../inbox/inbox.ts';
import {moveInLandings} from '../landing/selection.ts';
import {moveInOutline} from '../lineage/outline.ts';
import {moveInNodes} from '../nodes/cursor.ts';
import {livePane} from '../pane/live-pane.ts';
import {goToFile, moveCursor, scrollWithCursor} from '../review/cursor.ts';
import {fleetStore} from '../stores/fleet.ts';
import {uiStore, views} from '../stores/ui.ts';
import {moveInSuggestions} from '../suggest/store.ts';
import {activeViewer, openReader, SIDEWAYS} from '../viewer/reader.ts';
import {feedViewer} from '../viewer/viewer.ts';
import type {Action} from './action.ts';

const SCROLL_ROWS = 5;

const isReviewing = () => uiStore.getState().focus === 'review';

function move(steps: number): void {
  const {view} = uiStore.getState();
  if (view === 'feed') feedViewer.scrollBy(steps);
  else if (view === 'inbox') moveInInbox(steps);
  else if (view === 'landing') moveInLandings(steps);
  else if (view === 'board') moveInColumn(steps);
  else if (view === 'suggest') moveInSuggestions(steps);
  else if (view === 'nodes') moveInNodes(steps);
  else if (isReviewing()) moveCursor(steps);
  else if (uiStore.getState().focus === 'lineage') moveInOutline(steps);
  else moveSelection(steps);
}

function turnPage(direction: 1 | -1): void {
  const {view, zoomed, size} = uiStore.getState();
  if (isReviewing()) return scrollWithCursor(direction * (activeViewer().size.height - 1));
  move(direction * (view === 'feed' || zoomed ? size.height - 6 : Math.max(3, Math.floor(size.height / 2) - 6)));
}

/** A live pane has only its scrollback to scroll. */
function scroll(rows: number): void {
  if (isReviewing()) scrollWithCursor(rows);
  else if (!livePane.session && !conversationStore.getState().agentId) activeViewer().scrollBy(rows);
  else if (rows < 0) openReader({scrollBy: rows});
}

function jump(direction: 1 | -1): void {
  if (isReviewing()) return goToFile(direction);
  const viewer = activeViewer();
  viewer.scrollTo(viewer.sectionFrom(viewer.top, direction));
}

function turnTab(step: number): void {
  const tabs = tabsOf(selectedAgent());
  const index = tabs.findIndex(({id}) => id === uiStore.getState().tab);
  uiStore.setState({tab: tabs.at((index + step) % tabs.length)?.id, zoomed: false});
}

/** Oldest wait first. */
function agentsInNeed(): string[] {
  const inNeed = [...fleetStore.getState().agents.values()].filter(needsYou);
  return inNeed.sort((one, other) => one.state_since.localeCompare(other.state_since)).map(({id}) => id);
}

function nextInNeed(): void {
  const ids = agentsInNeed();
  const next = ids[(ids.indexOf(selectionStore.getState().selectedId ?? '') + 1) % ids.length];
  uiStore.setState({tab: 'pane'});
  if (next) reveal(next);
}

export const movingActions: Action[] = [
  {
    id: 'down',
    keys: ['j', 'down'],
    summary: 'Move down',
    isMotion: true,
    run: () => move(1),
    inInbox: {label: () => openEntry() && 'move', run: () => move(1)},
  },
  {id: 'up', keys: ['k', 'up'], summary: 'Move up', isMotion: true, run: () => move(-1)},
  {id: 'page_down', keys: ['pagedown'], summary: 'Move a page down', isMotion: true, run: () => turnPage(1)},
  {id: 'page_up', keys: ['pageup'], summary: 'Move a page up', isMotion: true, run: () => turnPage(-1)},
  {id: 'first', keys: ['g', 'home'], summary: 'Go to the first row', isMotion: true, run: () => move(-Infinity)},
  {
    id: 'last',
    keys: ['G', 'end'],
    summary: 'Go to the last row, or follow the feed',
    label: () => (uiStore.getState().view === 'feed' ? 'follow' : undefined),
    isMotion: true,
    run: () => move(Infinity),
  },
  {
    id: 'next_in_need',
    keys: ['w'],
    summary: 'Go to the next agent that needs you',
    label: 'needs you',
    whyNot: () => (agentsInNeed().length === 0 ? 'No agent needs you' : undefined),
    run: nextInNeed,
  },
  ...views.map(({id, title, key}) => ({
    id: `view_${id}`,
    keys: [key],
    summary: `Open the ${title} view`,
    run: () => uiStore.setState({view: id}),
  })),
  {
    id: 'next_tab',
    keys: ['tab', ']'],
    summary: 'Open the next tab, or prompt',
    label: 'tabs',
    view: 'agents',
    run: () => turnTab(1),
    inInbox: {label: () => (inboxStore.getState().entries.length > 1 ? 'next' : undefined), run: () => turnEntry(1)},
  },
  {
    id: 'previous_tab',
    keys: ['shift+tab', '['],
    summary: 'Open the previous tab, or prompt',
    view: 'agents',
    run: () => turnTab(-1),
    inInbox: {run: () => turnEntry(-1)},
  },
  {
    id: 'scroll_down',
    keys: ['J', 'ctrl+d'],
    summary: 'Scroll the detail down',
    label() {
      const {view, tab, zoomed} = uiStore.getState();
      return view !== 'landing' && view !== 'board' && (tab === 'pane' || zoomed) ? undefined : 'scroll';
    },
    isMotion: true,
    run: () => scroll(SCROLL_ROWS),
    inInbox: {label: () => openEntry() && 'scroll', run: () => scroll(SCROLL_ROWS)},
  },
  {
    id: 'scroll_up',
    keys: ['K', 'ctrl+u'],
    summary: 'Scroll the detail up',
    isMotion: true,
    run: () => scroll(-SCROLL_ROWS),
  },
  {
    id: 'scroll_right',
    keys: ['right'],
    summary: 'Scroll a diff right',
    isMotion: true,
    run: () => activeViewer().scrollSideways(SIDEWAYS),
  },
  {
    id: 'scroll_left',
    keys: ['left'],
    summary: 'Scroll a diff left',
    isMotion: true,
    run: () => activeViewer().scrollSideways(-SIDEWAYS),
  },
  {
    id: 'next_file',
    keys: ['}'],
    summary: 'Scroll to the next file or section',
    label: () => (uiStore.getState().tab === 'diff' ? 'next file' : undefined),
    view: 'agents',
    isMotion: true,
    run: () => jump(1),
  },
  {
    id: 'previous_file',
    keys: ['{'],
    summary: 'Scroll to the previous one',
    view: 'agents',
    isMotion: true,
    run: () => jump(-1),
  },
];
