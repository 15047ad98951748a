import type {Readable} from 'node:stream';
import {watchFleet} from '../daemon-client/watch.ts';
import {followKeySettings} from './actions/index.ts';
import {followListing} from './agents/listing.ts';
import {followSelection, select} from './agents/selection.ts';
import {followTabs} from './agents/tabs.ts';
import {showProject} from './board/cursor.ts';
import {followBoard} from './board/follow.ts';
import {followConversation} from './conversation/conversation.ts';
import type {Showing} from './history/player.ts';
import {replayAlone} from './history/replay.ts';
import {followAlerts} from './inbox/alerts.ts';
import {followInbox} from './inbox/inbox.ts';
import {followLandings} from './landing/selection.ts';
import {followLandingDetail} from './landing/detail.ts';
import {followOutline} from './lineage/outline.ts';
import {livePane} from './pane/live-pane.ts';
import {followPointing} from './pane/pointing.ts';
import {showFork} from './pane/shown-fork.ts';
import {enterPane} from './pane/typing.ts';
import {followVisits} from './review/visit.ts';
import {startClock} from './stores/clock.ts';
import {applyUpdate, fleetStore} from './stores/fleet.ts';
import {dismissNotice, inBackground, noticeStore, notify} from './stores/notice.ts';
import {loadOptions} from './stores/spawn-options.ts';
import {surroundings} from './stores/surroundings.ts';
import {followThemeSetting} from './stores/theme.ts';
import {uiStore} from './stores/ui.ts';
import {followSuggestions} from './suggest/follow.ts';
import {followDetail} from './viewer/detail.ts';
import {followFeed} from './viewer/feed.ts';
import {followReader} from './viewer/reader.ts';

export interface Opening {
  /** The daemon's event stream, if that is open already. */
  events?: Readable | undefined;
  /** Show only this agent's pane, and quit when the operator leaves it. */
  attachTo?: string;
  fork?: number | undefined;
  /** Only play this, and quit when the operator leaves it. */
  replay?: Showing;
  /** Words that stay in the header. */
  banner?: string;
  /** The project that the Board view opens on, and what is to happen when it first does. */
  board?: {project: string; onOpen: () => Promise<void>};
}

/** Links the stores to each other and to the daemon. It resolves when the first snapshot is in. */
export async function startCockpit(
  {events, attachTo, fork, banner, replay, board}: Opening,
  signal: AbortSignal,
): Promise<void> {
  for (const follow of [
    followListing,
    followSelection,
    followTabs,
    followPointing,
    followThemeSetting,
    followKeySettings,
    followFeed,
    followReader,
    followInbox,
    followAlerts,
    followVisits,
    followOutline,
    followLandings,
  ])
    follow();
  followDetail(signal);
  followLandingDetail(signal);
  followBoard(signal);
  // A pane that is attached takes the size of this terminal, even behind a replay.
  if (!replay) livePane.follow(signal);
  followConversation(signal);
  followSuggestions(signal);
  uiStore.setState({banner});
  if (board) awaitBoard(board);
  if (!(await connect(signal, events))) return;

  if (replay) await replayAlone(replay);
  else if (attachTo) {
    showFork(attachTo, fork);
    select(attachTo);
    enterPane('from_shell');
  } else inBackground(loadOptions());
}

function awaitBoard({project, onOpen}: NonNullable<Opening['board']>): void {
  showProject(project);
  const unsubscribe = uiStore.subscribe(({view}) => {
    if (view !== 'board') return;
    unsubscribe();
    inBackground(onOpen());
  });
}

/** As `startCockpit`, for the Suggest view alone. */
export async function startPicker(signal: AbortSignal): Promise<void> {
  uiStore.setState({view: 'suggest', isInline: true});
  followThemeSetting();
  followKeySettings();
  followSuggestions(signal);
  await connect(signal);
}

/** Resolves to whether the first snapshot came before the signal. */
async function connect(signal: AbortSignal, events?: Readable): Promise<boolean> {
  startClock();
  fleetStore.subscribe(({node}, before) => {
    if (node?.config_error === before.node?.config_error) return;
    if (node?.config_error) notify(node.config_error, 'error');
    else if (noticeStore.getState().notice?.text === before.node?.config_error) dismissNotice();
  });

  const updates = watchFleet(surroundings.reader, signal, events);
  const first = await updates.next();
  if (first.done) return false;
  if (first.value.kind === 'away') throw first.value.cause;
  applyUpdate(first.value);
  inBackground(applyAll(updates));
  return true;
}

async function applyAll(updates: ReturnType<typeof watchFleet>): Promise<void> {
  for await (const update of updates) applyUpdate(update);
}
