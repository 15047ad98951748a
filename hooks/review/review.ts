import {createStore} from 'zustand/vanilla';
import type {ChangedFile} from '../../daemon-client/records/diff.ts';
import type {ReviewComment} from '../../daemon-client/records/review.ts';
import type {FilePatch} from '../viewer/diff/patch.ts';

/** Which of an agent's changes the Diff tab shows. */
export type Range = {kind: 'whole' | 'new'} | {kind: 'turn'; turn: number; last: number};

export interface ReviewedFile extends ChangedFile {
  patch: FilePatch | undefined;
  /** It is huge, or the patch was cut before its end. */
  isLeftOut: boolean;
  /** The commit that each side's lines come from. A file that was loaded later may be newer than the rest. */
  versions: Record<ReviewComment['side'], string>;
}

/** A diff of one agent, and what the operator has made of it. */
export interface Review {
  agentId: string;
  range: Range;
  checkpoint: string;
  patch: string;
  files: readonly ReviewedFile[];
  comments: readonly ReviewComment[];
  /** The files that were folded or unfolded by hand. */
  folds: ReadonlyMap<string, boolean>;
}

export interface LineSpot {
  kind: 'line';
  path: string;
  side: ReviewComment['side'];
  number: number;
  text: string;
  /** Which half of a side-by-side row it is, where the halves differ. */
  columns?: [from: number, to: number] | undefined;
}

/** Something in a diff that the cursor can rest on. */
export type Spot =
  | LineSpot
  | {kind: 'listed' | 'heading' | 'left_out'; path: string}
  | {kind: 'comment'; path: string; comment: ReviewComment; on: LineSpot | undefined};

interface ReviewState {
  range: Range;
  review: Review | undefined;
  /** What the agent has done since, which waits so that no line moves under the cursor. */
  newer: Review | undefined;
  cursor: Spot | undefined;
  /** The half that the cursor keeps to, side by side. */
  side: ReviewComment['side'];
}

export const reviewStore = createStore<ReviewState>(() => ({
  range: {kind: 'whole'},
  review: undefined,
  newer: undefined,
  cursor: undefined,
  side: 'new',
}));

/** Changes the review that is shown, if it is still that agent's. */
export function amendReview(agentId: string, change: (review: Review) => Partial<Review>): void {
  const {review} = reviewStore.getState();
  if (review?.agentId === agentId) reviewStore.setState({review: {...review, ...change(review)}});
}

/** A mark is for a file's whole change, so it says nothing of one turn. */
export function isSeen({range}: Review, file: ChangedFile): boolean {
  return file.seen && range.kind !== 'turn';
}

export function isFolded(review: Review, file: ChangedFile): boolean {
  return review.folds.get(file.path) ?? isSeen(review, file);
}

export function fileAt(spot: Spot | undefined): ReviewedFile | undefined {
  return reviewStore.getState().review?.files.find(({path}) => path === spot?.path);
}

/** The same for the same spot, however the diff is laid out. */
export function keyOf(spot: Spot): string {
  if (spot.kind === 'comment') return spot.comment.id;
  return spot.kind === 'line' ? `${spot.side} ${spot.number} ${spot.path}` : `${spot.kind} ${spot.path}`;
}
