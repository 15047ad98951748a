import type {Agent} from '../../daemon-client/records/agent.ts';
import {shownAgent} from '../agents/selection.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isShowingDiff} from '../stores/ui.ts';
import {reviewStore} from './review.ts';
import {openDiff, showRange} from './visit.ts';

/** From the whole change to what is new, to the latest turn, and round again. */
export async function nextRange(agent: Agent): Promise<void> {
  openDiff();
  const {kind} = reviewStore.getState().range;
  if (kind !== 'new') return showRange({kind: kind === 'whole' ? 'new' : 'whole'});

  const turns = await turnsOf(agent);
  const turn = turns?.changing.at(-1);
  if (turns) showRange(turn ? {kind: 'turn', turn, last: turns.last} : {kind: 'whole'});
}

/** Turns that changed nothing are passed over. From any other range, the first step is to the turn at that end. */
export async function stepTurn(agent: Agent, direction: 1 | -1): Promise<void> {
  openDiff();
  const turns = await turnsOf(agent);
  if (!turns) return;

  const {range} = reviewStore.getState();
  const from = range.kind === 'turn' ? range.turn : -direction * Infinity;
  const {changing, last} = turns;
  const turn = direction > 0 ? changing.find((each) => each > from) : changing.findLast((each) => each < from);
  if (turn) return showRange({kind: 'turn', turn, last});
  const which = range.kind !== 'turn' ? 'finished' : direction > 0 ? 'later' : 'earlier';
  notify(`No ${which} turn of ${agent.name} has changed anything`, 'warning');
}

/** Nothing, if the operator has gone elsewhere in the meantime. */
async function turnsOf({id}: Agent): Promise<{changing: number[]; last: number} | undefined> {
  const checkpoints = await surroundings.reader.call('agent.checkpoints', {agent: id});
  if (!isShowingDiff() || shownAgent()?.id !== id) return undefined;
  return {
    changing: checkpoints.flatMap(({turn, changes}) => (turn && changes?.files ? turn : [])).sort((a, b) => a - b),
    last: checkpoints.reduce((latest, {turn}) => Math.max(latest, turn ?? 0), 0),
  };
}
