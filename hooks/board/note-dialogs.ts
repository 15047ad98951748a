import type {Input} from '../../daemon-client/catalog/index.ts';
import type {Card} from '../../daemon-client/records/bead.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {askForText, offer} from './asking.ts';
import {selectorOf} from './store.ts';

interface NoteKind {
  name: string;
  hint: string;
  order: Pick<Input<'bd.note'>, 'kind' | 'result'>;
  /** The evidence that it supplies. */
  supplies?: string[];
}

const RAN = 'What you ran, and what came of it';

export const NOTE_KINDS: readonly NoteKind[] = [
  {name: 'A remark', hint: 'Whoever gets the bead next reads it', order: {kind: 'note'}},
  {name: 'A plan', hint: 'How the work is to be done', order: {kind: 'plan'}, supplies: ['plan']},
  {name: 'A passed test', hint: RAN, order: {result: 'pass'}, supplies: ['test', 'still_tested']},
  {name: 'A failed test', hint: RAN, order: {result: 'fail'}},
  {name: 'A partial test', hint: RAN, order: {result: 'partial'}},
  {name: 'An approval', hint: 'What you looked at', order: {kind: 'approval'}, supplies: ['approval']},
];

export function chooseNote(card: Card): void {
  const options = NOTE_KINDS.map((kind) => ({name: kind.name, run: () => writeNote(card, kind)}));
  offer(`Add to the history of ${card.id}`, options, {
    lines: ['A test or an approval lapses with the next commit.'],
  });
}

export function writeNote(card: Card, {name, hint, order}: NoteKind, then?: () => Promise<void>): void {
  askForText(`${name} for ${card.id}`, hint, 'add', async (text) => {
    await surroundings.daemon.call('bd.note', {...selectorOf(card), ...order, text});
    notify(`${name} is in the history of ${card.id}`);
    await then?.();
  });
}
