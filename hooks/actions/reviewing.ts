import type {Agent} from '../../daemon-client/records/agent.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {count} from '../../daemon-client/text.ts';
import {selectedAgent} from '../agents/selection.ts';
import {askToDelete, askToSend, writeComment} from '../review/comments.ts';
import {currentCursor, enterReview, hasTwoSides, switchSide} from '../review/cursor.ts';
import {openFile, toggleFold, toggleSeen} from '../review/files.ts';
import {nextRange, stepTurn} from '../review/ranges.ts';
import {fileAt, isFolded, reviewStore, type Review, type ReviewedFile, type Spot} from '../review/review.ts';
import {showNewer} from '../review/visit.ts';
import {isShowingDiff} from '../stores/ui.ts';
import {openReader, startSearch} from '../viewer/reader.ts';
import {stepping, type Action, type Step} from './action.ts';
import {onSelected} from './visiting.ts';

interface Target {
  review: Review;
  file: ReviewedFile;
  spot: Spot;
}

const NEXT_RANGE = {whole: "what's new", new: 'last turn', turn: 'whole diff'};

function atCursor(stepFor: (target: Target) => Step): Pick<Action, 'place' | 'label' | 'whyNot' | 'run'> {
  return stepping('review', () => {
    const [{review}, spot] = [reviewStore.getState(), currentCursor()?.spot];
    const file = fileAt(spot);
    return review && file && spot ? stepFor({review, file, spot}) : 'The cursor is not on a file of this diff';
  });
}

function commenting({review, file, spot}: Target): Step {
  if (spot.kind === 'line') return {label: 'comment', run: () => writeComment(review, file, spot)};
  if (spot.kind !== 'comment') return {label: 'comment', run: () => writeComment(review, file)};
  const {on, comment} = spot;
  if (!on) return 'The line of this comment is not shown, so it cannot be edited';
  return {label: 'edit', run: () => writeComment(review, file, on, comment)};
}

function opening({review, file, spot}: Target): Step {
  if (spot.kind === 'listed') return {label: 'open', run: () => openFile(review, file)};
  if (spot.kind === 'heading') {
    return {label: isFolded(review, file) ? 'unfold' : 'fold', run: () => toggleFold(review, file)};
  }
  if (spot.kind !== 'left_out') return "Move to a file's name to open or fold it";
  return {label: 'load', run: async () => (await import('../review/loading.ts')).loadLeftOut(review, file)};
}

function marking({review, file, spot}: Target): Step {
  if (review.range.kind === 'turn') return 'One turn is not all of a file. Mark it in the whole diff.';
  return {label: file.seen ? 'not seen' : 'seen', run: () => toggleSeen(review, file, spot)};
}

function deleting(): Step {
  const spot = currentCursor()?.spot;
  if (spot?.kind !== 'comment') return 'Move to a comment to delete it';
  return {label: 'delete', run: () => askToDelete(spot.comment)};
}

function unlessEnded({state}: Agent): string | undefined {
  return hasEnded(state) ? `is ${state}. Resume it first: comments are kept.` : undefined;
}

function sendLabel(): string | undefined {
  const waiting = selectedAgent()?.comments;
  return waiting ? `send ${count(waiting, 'comment')}` : undefined;
}

const turnLabel = (label: string) => () => (reviewStore.getState().range.kind === 'turn' ? label : undefined);

export const diffActions: Action[] = [
  {
    id: 'review',
    keys: ['enter'],
    summary: 'Review the diff, with a cursor',
    label: 'review',
    place: 'diff',
    ...onSelected(enterReview),
  },
  {
    id: 'diff_range',
    keys: ['t'],
    summary: 'Show the whole diff, the new part, a turn',
    label: () => (isShowingDiff() ? NEXT_RANGE[reviewStore.getState().range.kind] : undefined),
    ...onSelected(nextRange),
  },
  {
    id: 'previous_turn',
    keys: ['<'],
    summary: 'Show the diff of the turn before',
    label: turnLabel('earlier'),
    ...onSelected((agent) => stepTurn(agent, -1)),
  },
  {
    id: 'next_turn',
    keys: ['>'],
    summary: 'Show the diff of the turn after',
    label: turnLabel('later'),
    ...onSelected((agent) => stepTurn(agent, 1)),
  },
  {
    id: 'send_comments',
    keys: ['C'],
    summary: 'Send the comments, as one message',
    label: sendLabel,
    ...onSelected(askToSend, unlessEnded),
  },
];

export const reviewActions: Action[] = [
  {id: 'comment', keys: ['c'], summary: 'Comment on the line, or edit the comment', ...atCursor(commenting)},
  {id: 'delete_comment', keys: ['x', 'delete'], summary: 'Delete the comment', ...stepping('review', deleting)},
  {id: 'seen', keys: ['space'], summary: 'Mark the file as seen, or as not seen', ...atCursor(marking)},
  {id: 'open_file', keys: ['enter'], summary: 'Open or fold the file; load a huge one', ...atCursor(opening)},
  {
    id: 'other_side',
    keys: ['h', 'l'],
    summary: 'Cross between the old line and the new',
    isMotion: true,
    ...stepping('review', () =>
      hasTwoSides() ? {label: 'other side', run: switchSide} : 'This row has only one line',
    ),
  },
  {
    id: 'show_newer',
    keys: ['R'],
    summary: 'Take in what the agent has changed since',
    ...stepping('review', () =>
      reviewStore.getState().newer ? {label: 'refresh', run: showNewer} : 'The diff is up to date',
    ),
  },
  {
    id: 'search_diff',
    keys: ['/'],
    summary: 'Search the diff',
    label: 'search',
    place: 'review',
    run() {
      openReader();
      startSearch();
    },
  },
];
