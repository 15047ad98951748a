import type {Merger} from '../../checkouts/merge.ts';
import type {Side} from './sweeper.ts';

/** Gives, for one sweep, the two commits whose merge shows a conflict. It makes no commit twice. */
export class CommitsToMerge {
  readonly #merger: Merger;
  readonly #tip: string;
  readonly #grafts = new Map<string, string>();
  readonly #moved = new Map<string, string | undefined>();

  constructor(merger: Merger, tip: string) {
    this.#merger = merger;
    this.#tip = tip;
  }

  async withTarget({base, checkpoint}: Side): Promise<[string, string]> {
    const target = this.#grafts.get(base) ?? (await this.#merger.graft(this.#tip, base));
    this.#grafts.set(base, target);
    return [target, checkpoint];
  }

  /** Sides with different bases are first brought to one, so that the target's own changes count for neither. */
  async ofPair(one: Side, other: Side): Promise<[string, string]> {
    for (const ground of one.base === other.base ? [] : [this.#tip, one.base, other.base]) {
      const [first, second] = [await this.#onto(ground, one), await this.#onto(ground, other)];
      if (first && second) return [first, second];
    }
    return [one.checkpoint, other.checkpoint];
  }

  /** Nothing, if its work conflicts there. */
  async #onto(ground: string, {base, checkpoint}: Side): Promise<string | undefined> {
    const key = `${ground} ${checkpoint}`;
    if (!this.#moved.has(key)) {
      const {isClean, tree} = await this.#merger.replay(checkpoint, base, ground);
      this.#moved.set(key, isClean ? await this.#merger.graft(tree, ground) : undefined);
    }
    return this.#moved.get(key);
  }
}
