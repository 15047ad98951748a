import {setTimeout as delay} from 'node:timers/promises';
import {isAncestor, targetRef, updateCanonical} from './canonical.ts';
import type {CheckoutRow} from './checkout-row.ts';
import {hasOwnObjects} from './git-folders.ts';

/** After this, a diff goes by the target as it was last fetched. */
const PATIENCE_MS = 10_000;

/**
 * A checkout that fetches from the remote itself can be ahead of the canonical repository, and what it pulled would
 * count as its own work. So the canonical repository follows, in the background, since no checkpoint may wait on a remote.
 */
export class OwnFetches {
  /** By checkout: the latest commit of its target that it is known to have fetched. */
  readonly #followed = new Map<string, {fetched: string; done: Promise<void>}>();
  readonly #onFetched: (id: string) => Promise<void>;

  constructor(onFetched: (id: string) => Promise<void>) {
    this.#onFetched = onFetched;
  }

  follow(checkout: CheckoutRow, fetched: string | undefined): void {
    const {id, canonical, remote, target, base_commit: start} = checkout;
    if (!hasOwnObjects(checkout) || !fetched || [start, this.#followed.get(id)?.fetched].includes(fetched)) return;
    const catchUp = async () => {
      if (await isAncestor(canonical, fetched, targetRef(target))) return;
      await updateCanonical(canonical, remote, target);
      await this.#onFetched(id);
    };
    // The next checkpoint tries again, and a landing reports a remote that is out of reach.
    this.#followed.set(id, {fetched, done: catchUp().catch(() => void this.#followed.delete(id))});
  }

  async untilFollowed(id: string): Promise<void> {
    const done = this.#followed.get(id)?.done;
    if (done) await Promise.race([done, delay(PATIENCE_MS, undefined, {ref: false})]);
  }
}
