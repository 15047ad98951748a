import {Refusal} from '../../../daemon-client/errors.ts';
import type {Changes} from '../../../daemon-client/records/agent.ts';
import type {Checkpoint} from '../../../daemon-client/records/review.ts';
import {count} from '../../../daemon-client/text.ts';
import {git} from '../../platform/git/git.ts';
import type {Store} from '../../platform/store/store.ts';
import {privateRef, type CheckoutRow} from './checkout-row.ts';
import {spanBetween, type Span} from './comparison.ts';
import {changedFiles, sumOf} from './diff.ts';

export const TURN = 'turn';
const NO_CHANGES: Changes = {files: 0, added: 0, removed: 0};

type CheckpointRow = Omit<Checkpoint, 'changes'> & {changes: string | null};

/** The checkpoints that later ones do not replace. */
export class KeptCheckpoints {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  of(checkoutId: string): Checkpoint[] {
    return this.#store
      .all<CheckpointRow>(
        'SELECT number, turn, reason, commit_id AS "commit", changes, at FROM checkpoints WHERE checkout_id = ? ORDER BY 1',
        checkoutId,
      )
      .map((row) => ({...row, changes: row.changes === null ? null : (JSON.parse(row.changes) as Changes)}));
  }

  /** It must be the checkout's turn. */
  async add(checkout: CheckoutRow, commit: string, reason: string): Promise<void> {
    const earlier = this.of(checkout.id);
    const number = earlier.length + 1;
    if (earlier.at(-1)?.commit !== commit) {
      await git(['--git-dir', checkout.canonical, 'update-ref', privateRef(checkout, `kept/${number}`), commit]);
    }

    const lastTurn = earlier.findLast(({turn}) => turn !== null);
    const ofTurn = reason === TURN && {
      turn: (lastTurn?.turn ?? 0) + 1,
      changes: JSON.stringify(await changesSince(checkout, lastTurn, commit)),
    };
    const at = new Date().toISOString();
    this.#store.insert('checkpoints', {checkout_id: checkout.id, number, commit_id: commit, reason, at, ...ofTurn});
  }

  spanOfTurn(checkout: CheckoutRow, turn: number): Promise<Span> {
    const turns = this.of(checkout.id).filter((checkpoint) => checkpoint.turn !== null);
    const end = turns[turn - 1];
    if (end) return spanBetween(checkout, startAfter(checkout, turns[turn - 2]), end.commit);
    throw new Refusal(
      'checkpoint_not_found',
      `The agent has ended ${count(turns.length, 'turn')}, so there is no turn ${turn}`,
      {
        guidance: '`caco agent checkpoints` lists them.',
      },
    );
  }
}

function startAfter(checkout: CheckoutRow, lastTurn: Checkpoint | undefined): string {
  return lastTurn?.commit ?? checkout.inherited ?? String(checkout.base_commit);
}

async function changesSince(checkout: CheckoutRow, lastTurn: Checkpoint | undefined, commit: string): Promise<Changes> {
  if (lastTurn?.commit === commit) return NO_CHANGES;
  const {from, to} = await spanBetween(checkout, startAfter(checkout, lastTurn), commit);
  return sumOf(await changedFiles(checkout.canonical, from, to));
}
