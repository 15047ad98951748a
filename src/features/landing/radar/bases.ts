import {git} from '../../../platform/git/git.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {unlandedWork} from '../publish/unlanded-work.ts';
import type {Side} from './sweeper.ts';

interface Known extends Side {
  /** The checkpoint with its summaries and its history. */
  original: string;
  /** What it was worked out from, the target aside. */
  source: string;
}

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
    for (const {agent, checkout} of subjects) {
      const source = `${checkout.last_checkpoint} ${checkout.landed}`;
      const known = this.#known.get(agent.id);
      const isSameWork = known?.source === source;
      const side = isSameWork && basesHold ? known : {...(await sideOf(checkout)), id: agent.id, source};
      if (isSameWork && side.base !== known.base) await this.#onShift(checkout.id);
      sides.set(agent.id, side);
    }
    [this.#tip, this.#known] = [tip, sides];
    return [...sides.values()];
  }

  /** They do if the target has only gained commits, and none of an agent's. So it is after each landing. */
  async #basesHoldAt(tip: string): Promise<boolean> {
    if (this.#tip === undefined || this.#tip === tip) return true;
    const countOf = (args: string[], input = '') =>
      git(['--git-dir', this.#canonical, 'rev-list', '--count', ...args, '--stdin'], {input});
    const agentsWork = [...this.#known.values()].map(({original}) => `^${original}\n`).join('');
    const [lostAndGained, foreign] = await Promise.all([
      countOf(['--left-right', `${this.#tip}...${tip}`]),
      countOf([`${this.#tip}..${tip}`], agentsWork),
    ]);
    return lostAndGained === `0\t${foreign}`;
  }
}

async function sideOf(checkout: CheckoutRow) {
  const original = String(checkout.last_checkpoint);
  const {base, work} = await unlandedWork(checkout, original);
  return {base, checkpoint: work, original};
}
