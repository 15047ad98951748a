import type {Diff} from '../../daemon-client/records/diff.ts';
import {notify, withdrawNews} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import {readPatch} from '../viewer/diff/patch.ts';
import {diffContent} from '../viewer/diff/diff-document.ts';
import {detailViewer} from '../viewer/viewer.ts';
import {currentCursor, goToSpot} from './cursor.ts';
import {amendReview, reviewStore, type Range, type Review, type ReviewedFile} from './review.ts';
import {afterWrites} from './writes.ts';

const MOST_BYTES_OF_ONE_FILE = 8 * 1024 * 1024;

reviewStore.subscribe(({review}, before) => {
  if (review && review !== before.review) detailViewer.update(diffContent(review));
});

/** `version` tells whether anything has changed since the last time. */
export async function loadReview(agentId: string): Promise<{version: string; show: () => void}> {
  const {reader} = surroundings;
  const {range} = reviewStore.getState();
  const [diff, comments] = await afterWrites(() =>
    Promise.all([
      reader.call('agent.diff', {agent: agentId, ...inputFor(range), skip_huge: true}),
      reader.call('review.list', {agent: agentId}),
    ]),
  );
  const {checkpoint, patch, files} = diff;
  return {
    version: JSON.stringify([checkpoint, files, comments]) + patch,
    show: () => offer({agentId, range, checkpoint, patch, files: filesOf(diff), comments, folds: new Map()}),
  };
}

export async function loadLeftOut({agentId, range}: Review, {path}: ReviewedFile): Promise<void> {
  notify(`Loading ${path}…`);
  const input = {agent: agentId, ...inputFor(range), path, max_diff_bytes: MOST_BYTES_OF_ONE_FILE};
  const diff = await surroundings.reader.call('agent.diff', input);
  const loaded = filesOf(diff).find((file) => file.path === path);
  if (!loaded) return notify(`${path} is no longer changed`, 'warning');

  if (diff.truncated) notify(`Only the first 8 MiB of ${path} are shown`, 'warning');
  else withdrawNews();
  if (reviewStore.getState().range !== range) return;
  const isStillThere = currentCursor()?.spot.path === path;
  amendReview(agentId, ({files}) => ({
    files: files.map((file) => (file.path === path ? {...loaded, isLeftOut: false} : file)),
  }));
  if (isStillThere) goToSpot({kind: 'heading', path});
}

function inputFor(range: Range): {turn?: number; new?: boolean} {
  return range.kind === 'turn' ? {turn: range.turn} : {new: range.kind === 'new'};
}

export function filesOf({files, patch, truncated, base_commit: base, checkpoint}: Diff): ReviewedFile[] {
  const patches = readPatch(patch);
  return files.map((file) => ({
    ...file,
    patch: file.skipped ? undefined : patches.shift(),
    isLeftOut: file.skipped || (truncated && patches.length === 0),
    versions: {old: base, new: checkpoint},
  }));
}

function offer(fresh: Review): void {
  const {review} = reviewStore.getState();
  if (!review) return reviewStore.setState({review: fresh});

  const newer = {...fresh, folds: review.folds, files: withLoadedPatches(fresh.files, review)};
  const hasMoved = fresh.patch !== review.patch || sizesOf(newer) !== sizesOf(review);
  if (hasMoved && uiStore.getState().focus === 'review') {
    reviewStore.setState({review: {...review, comments: fresh.comments}, newer});
  } else reviewStore.setState({review: newer, newer: undefined});
}

/** A huge file that was loaded stays loaded while it looks the same. */
function withLoadedPatches(files: readonly ReviewedFile[], review: Review): ReviewedFile[] {
  const loaded = new Map(review.files.filter(({isLeftOut}) => !isLeftOut).map((file) => [sizeOf(file), file]));
  return files.map((file) => ({...((file.isLeftOut && loaded.get(sizeOf(file))) || file), seen: file.seen}));
}

function sizeOf({path, added, removed, bytes}: ReviewedFile): string {
  return [path, added, removed, bytes].join(' ');
}

function sizesOf({files}: Review): string {
  return files.map(sizeOf).join('\n');
}
