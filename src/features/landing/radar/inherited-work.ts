import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import {Merger} from '../../checkouts/merge.ts';
import type {Clash} from './sweeper.ts';

/** The checkout, the one that it was rewound or handed off from, and so on. */
export function ancestryOf(checkouts: Checkouts, checkout: CheckoutRow): CheckoutRow[] {
  return [checkout, ...(checkout.parent_id ? ancestryOf(checkouts, checkouts.get(checkout.parent_id)) : [])];
}

/** Between relatives, leaves only the conflicts that are in what both have done since they parted. */
export class InheritedWork {
  readonly #checkouts: Checkouts;
  /** The verdicts of the last sweep. */
  #known = new Map<string, string[] | undefined>();

  constructor(checkouts: Checkouts) {
    this.#checkouts = checkouts;
  }

  async excuse(clashes: readonly Clash[], checkoutOf: (agentId: string) => CheckoutRow | undefined): Promise<Clash[]> {
    const known = new Map<string, string[] | undefined>();
    const left: Clash[] = [];
    for (const clash of clashes) {
      const [one, other] = clash.ids.map(checkoutOf);
      const partings = one && other ? this.#partingsOf(one, other) : [];
      if (!one || !other || partings.length === 0) {
        left.push(clash);
        continue;
      }
      const key = [one.last_checkpoint, other.last_checkpoint, ...partings, ...clash.files].join();
      const files = this.#known.has(key) ? this.#known.get(key) : await disputed(one, other, partings, clash.files);
      known.set(key, files);
      if (files) left.push({...clash, files});
    }
    this.#known = known;
    return left;
  }

  /** The checkpoints at which each left their common ancestor. That ancestor itself has none. */
  #partingsOf(one: CheckoutRow, other: CheckoutRow): string[] {
    const lines = [ancestryOf(this.#checkouts, one), ancestryOf(this.#checkouts, other)];
    const isCommon = ({id}: CheckoutRow) => lines.every((line) => line.some((checkout) => checkout.id === id));
    return lines.flatMap((line) => line[line.findIndex(isCommon) - 1]?.inherited ?? []);
  }
}

/** The files that conflict from every parting, or nothing if the two merge from one of them. */
async function disputed(one: CheckoutRow, other: CheckoutRow, partings: readonly string[], files: string[]) {
  const merger = await Merger.open(one.canonical, String(one.last_checkpoint));
  let left = files;
  for (const parting of partings) {
    const work = await merger.graft(String(one.last_checkpoint), parting);
    const merge = await merger.replay(work, parting, String(other.last_checkpoint));
    left = left.filter((file) => merge.files.includes(file));
    if (merge.isClean || (left.length === 0 && files.length > 0)) return undefined;
  }
  return left;
}
