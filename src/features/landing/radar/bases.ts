import {git} from '../../../platform/git/git.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {diffBase} from '../../checkouts/diff.ts';
import type {Side} from './sweeper.ts';

type Known = Side & Pick<CheckoutRow, 'landed_head'>;

/** Knows where each agent's unlanded work begins, and asks git again only when that may have changed. */
export class Bases {
  readonly #canonical: string;
  readonly #onShift: (checkoutId: string) => Promise<void>;
  #tip: string | undefined;
  #known = new Map<string, Known>();

  /** `onShift` hears of work that is as it was, with more or less of it on the target. */
  constructor(canonical: string, onShift: (checkoutId: string) => Promise<void>) {
    this.#canonical = canonical;
    this.#onShift = onShift;
  }

  async sidesOf(subjects: readonly {agent: {id: string}; checkout: CheckoutRow}[], tip: string): Promise<Side[]> {
    const basesHold = await this.#basesHoldAt(tip);
    const sides = new Map<string, Known>();
    for (const {
      agent: {id},
      checkout,
    } of subjects) {
      const [checkpoint, landed] = [String(checkout.last_checkpoint), checkout.landed_head];
      const known = this.#known.get(id);
      const isSameWork = known?.checkpoint === checkpoint && known.landed_head === landed;
      const base = isSameWork && basesHold ? known.base : await diffBase(checkout, checkpoint);
      if (isSameWork && base !== known.base) await this.#onShift(checkout.id);
      sides.set(id, {id, checkpoint, base, landed_head: landed});
    }
    [this.#tip, this.#known] = [tip, sides];
    return [...sides.values()];
  }

  /** They do if the target has only gained commits, and none of an agent's. So it is after each landing. */
  async #basesHoldAt(tip: string): Promise<boolean> {
    if (this.#tip === undefined || this.#tip === tip) return true;
    const countOf = (args: string[], input = '') =>
      git(['--git-dir', this.#canonical, 'rev-list', '--count', ...args, '--stdin'], {input});
    const agentsWork = [...this.#known.values()].map(({checkpoint}) => `^${checkpoint}\n`).join('');
    const [lostAndGained, foreign] = await Promise.all([
      countOf(['--left-right', `${this.#tip}...${tip}`]),
      countOf([`${this.#tip}..${tip}`], agentsWork),
    ]);
    return lostAndGained === `0\t${foreign}`;
  }
}
