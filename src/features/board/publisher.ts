import type {Snapshot} from '../../../daemon-client/records/fleet.ts';
import type {Foundation} from '../feature.ts';
import type {Listing} from './beads/listing.ts';

/** Tells clients when to read a board again. A burst of changes reaches them once. */
export class Publisher {
  readonly #publish: Foundation['publish'];
  readonly #listing: Listing;
  /** From the clock, so that a new daemon does not repeat the revisions of the last. */
  #revision = Date.now();
  #isDue = false;

  constructor(publish: Foundation['publish'], listing: Listing) {
    this.#publish = publish;
    this.#listing = listing;
  }

  summary(): Snapshot['board'] {
    return {revision: this.#revision, unclosed: this.#listing.unclosed()};
  }

  noteChange = (): void => {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      this.#revision += 1;
      this.#publish({board: this.summary()});
    });
  };
}
