import {reveal, selectionStore} from '../agents/selection.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isShowingDiff, uiStore} from '../stores/ui.ts';
import {detailViewer} from '../viewer/viewer.ts';
import {reviewStore, type Range} from './review.ts';
import {inTurn} from './writes.ts';

/** What goes sooner was not read: a tab on the way to another, or a version that came as the operator left. */
const TIME_TO_LOOK_MS = 1000;

/** One agent's Diff tab, for as long as it is on the screen. */
interface Visit {
  agentId: string;
  /** From when it counts as looked at: never, for a diff that only passes under the moving selection. */
  countsFrom: number;
  /** The latest two versions that were shown in full, which a single turn is not. */
  shown: {checkpoint: string; countsFrom: number}[];
}

let visit: Visit | undefined;

export function followVisits(): void {
  uiStore.subscribe(keepVisitCurrent);
  selectionStore.subscribe(keepVisitCurrent);
  reviewStore.subscribe(({review}) => {
    if (visit && review && review.range.kind !== 'turn') noteShown(visit, review.checkpoint);
  });
  detailViewer.store.subscribe(({top, content}, before) => {
    if (top !== before.top && content === before.content) countAsLookedAt();
  });
  uiStore.subscribe(({focus}, before) => {
    if (focus === before.focus) return;
    if (focus === 'review') countAsLookedAt();
    else if (before.focus === 'review' && focus !== 'reader') showNewer();
  });
}

export function openDiff(): void {
  uiStore.setState({view: 'agents', tab: 'diff', zoomed: false});
  countAsLookedAt();
}

export function revealDiff(agentId: string): void {
  reveal(agentId);
  openDiff();
}

export function showRange(range: Range): void {
  reviewStore.setState({range, review: undefined, newer: undefined, cursor: undefined});
}

export function showNewer(): void {
  const {review, newer} = reviewStore.getState();
  if (!review || !newer) return;
  reviewStore.setState({review: {...newer, comments: review.comments, folds: review.folds}, newer: undefined});
}

/** Only now does "new" start again, so that it never empties under the operator's eyes. */
export function endVisit(): Promise<unknown> | undefined {
  const ended = visit;
  visit = undefined;
  const version = ended?.shown.findLast(({countsFrom}) => countsFrom <= performance.now())?.checkpoint;
  if (!ended || !version || performance.now() < ended.countsFrom) return undefined;
  const record = () => surroundings.reader.call('review.looked', {agent: ended.agentId, version});
  // If the daemon is away, the same changes are shown as new once more.
  return inTurn(record).catch(() => undefined);
}

function noteShown({shown}: Visit, checkpoint: string): void {
  if (shown.at(-1)?.checkpoint === checkpoint) return;
  shown.push({checkpoint, countsFrom: shown.length === 0 ? 0 : performance.now() + TIME_TO_LOOK_MS});
  shown.splice(0, shown.length - 2);
}

function countAsLookedAt(): void {
  for (const looked of visit ? [visit, ...visit.shown] : []) looked.countsFrom = 0;
}

function keepVisitCurrent(): void {
  const agentId = isShowingDiff() ? selectionStore.getState().shownId : undefined;
  if (agentId === visit?.agentId) return;

  const isPassing = visit !== undefined && agentId !== undefined;
  void endVisit();
  if (agentId) visit = {agentId, shown: [], countsFrom: isPassing ? Infinity : performance.now() + TIME_TO_LOOK_MS};
  // What is new can be followed from agent to agent.
  showRange({kind: isPassing && reviewStore.getState().range.kind === 'new' ? 'new' : 'whole'});
  if (uiStore.getState().focus === 'review' && (isPassing || !agentId)) uiStore.setState({focus: 'list'});
}
