import {surroundings} from '../stores/surroundings.ts';
import {goToSpot} from './cursor.ts';
import {amendReview, isFolded, type Review, type ReviewedFile, type Spot} from './review.ts';
import {inTurn} from './writes.ts';

/** The file folds at once, and the cursor goes on to the next one that has not been seen. */
export async function toggleSeen(review: Review, file: ReviewedFile, from: Spot): Promise<void> {
  const {agentId, files} = review;
  const mark = (seen: boolean) =>
    amendReview(agentId, (current) => ({
      files: current.files.map((each) => (each.path === file.path ? {...each, seen} : each)),
      folds: new Map([...current.folds].filter(([path]) => path !== file.path)),
    }));
  mark(!file.seen);

  const at = files.indexOf(file);
  const next = file.seen ? file : [...files.slice(at + 1), ...files.slice(0, at)].find(({seen}) => !seen);
  goToSpot({kind: from.kind === 'listed' ? 'listed' : 'heading', path: (next ?? file).path});

  const input = {agent: agentId, path: [file.path], undo: file.seen, version: file.versions.new};
  await inTurn(() => surroundings.daemon.call('review.seen', input)).catch((error: unknown) => {
    mark(file.seen);
    throw error;
  });
}

export function toggleFold(review: Review, file: ReviewedFile): void {
  fold(review, file, !isFolded(review, file));
}

export function openFile(review: Review, file: ReviewedFile): void {
  if (isFolded(review, file)) fold(review, file, false);
  goToSpot({kind: 'heading', path: file.path});
}

function fold({agentId}: Review, {path}: ReviewedFile, isShut: boolean): void {
  amendReview(agentId, ({folds}) => ({folds: new Map(folds).set(path, isShut)}));
}
