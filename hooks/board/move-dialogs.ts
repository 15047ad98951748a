import {isRefusal, type Refusal} from '../../daemon-client/errors.ts';
import type {Card} from '../../daemon-client/records/bead.ts';
import {confirm, openMenu} from '../dialogs/menu.ts';
import {paragraph} from '../screen/cells.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isAtRest} from '../stores/ui.ts';
import {documentOf} from '../viewer/document.ts';
import {asLine, needsText} from './look.ts';
import {NOTE_KINDS, writeNote} from './note-dialogs.ts';
import {askForText, offer, withDetail, type Option} from './asking.ts';
import {boardStore, selectorOf} from './store.ts';

const TITLE_CHARACTERS = 120;
const NAMED_DEPENDENTS = 8;
const EFFECTS = {work: '', landing: 'lands it', closed: 'closes it'};

interface Order {
  queue: string;
  note?: string;
  force?: boolean;
}

/** The lines that name a bead in a question. */
export function aboutBead({title, assignee}: Card): string[] {
  return [asLine(title).slice(0, TITLE_CHARACTERS), ...(assignee ? [`${assignee} holds it, and will lose it.`] : [])];
}

function effectOf(queue: string): string {
  return EFFECTS[boardStore.getState().queues.find(({name}) => name === queue)?.kind ?? 'work'];
}

export function chooseMove(card: Card): void | Promise<void> {
  return withDetail(`Move ${card.id}`, card, (bead) => {
    const allowed = bead.moves.map(({to, needs}): Option => ({
      name: to,
      aside: [effectOf(to), needs.length > 0 && `needs ${needsText(needs)}`].filter(Boolean).join('; '),
      run: () => (needs.includes('reason') ? askForReason(bead, to) : move(bead, {queue: to})),
    }));
    const others = boardStore
      .getState()
      .queues.filter(({name}) => name !== bead.queue && !bead.moves.some(({to}) => to === name))
      .map(({name}) => ({name, aside: effectOf(name), run: () => move(bead, {queue: name})}));
    const elsewhere = {name: 'Another queue, by force…', run: () => offer(`Force ${bead.id} to`, others)};
    offer(`Move ${bead.id} from ${bead.queue} to`, [...allowed, ...(others.length > 0 ? [elsewhere] : [])], {
      lines: aboutBead(bead),
    });
  });
}

function askForReason(card: Card, queue: string): void {
  askForText(`Why does ${card.id} go to ${queue}?`, 'Whoever gets it next reads this', 'move', (note) =>
    move(card, {queue, note}),
  );
}

async function move(card: Card, order: Order): Promise<void> {
  try {
    const {id, queue} = await surroundings.daemon.call('bd.move', {...selectorOf(card), ...order});
    notify(`${id} is now in ${queue}`);
  } catch (error) {
    const couldBeForced = isRefusal(error, 'evidence_missing') || isRefusal(error, 'move_not_allowed');
    if (!couldBeForced || order.force || !isAtRest()) throw error;
    showRefusal(card, order, error);
  }
}

function showRefusal(card: Card, order: Order, {message, body}: Refusal): void {
  const missing = (body.missing ?? []) as string[];
  const remedies = NOTE_KINDS.filter(({supplies}) => supplies?.some((kind) => missing.includes(kind)));
  openMenu({
    title: `${card.id} has not moved`,
    content: (width) => documentOf(paragraph(message, width)),
    items: [
      {label: 'Cancel', key: 'n'},
      ...remedies.map((kind) => ({
        label: `Add ${kind.name.toLowerCase()}, then move it`,
        run: () => writeNote(card, kind, () => move(card, order)),
      })),
      {label: `Force it into ${order.queue}`, key: 'f', run: () => move(card, {...order, force: true})},
    ],
  });
}

export function askToClose(card: Card): void | Promise<void> {
  return withDetail(`Close ${card.id}?`, card, (bead) => {
    const {id, dependents, head} = bead;
    const more = dependents.length > NAMED_DEPENDENTS ? ` and ${dependents.length - NAMED_DEPENDENTS} more` : '';
    const freed = `${dependents.slice(0, NAMED_DEPENDENTS).join(', ')}${more} will no longer wait for it.`;
    const lines = [
      ...aboutBead(bead),
      ...(dependents.length > 0 ? [freed] : []),
      head ? `Its work, at ${head.slice(0, 7)}, will not land.` : 'Nothing will land.',
    ];
    confirm(`Close ${id}?`, lines, {
      label: 'Close',
      run: () => surroundings.daemon.call('bd.close', selectorOf(bead)).then(() => notify(`${id} is closed`)),
    });
  });
}
