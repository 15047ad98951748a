import {setTimeout as delay} from 'node:timers/promises';
import type {Logger} from 'pino';
import type {Checkouts} from '../checkouts/checkouts.ts';

const SHORTEST_GAP_MS = 1000;
const LONGEST_GAP_MS = 30_000;
/** It rests this many times as long as it worked, so a busy fleet costs it a fifth of a core at most. */
const REST_FACTOR = 4;

/** Keeps each agent's count of changed lines fresh, by taking checkpoints of those that show signs of work. */
export class ChangeCounter {
  readonly #checkouts: Checkouts;
  readonly #log: Logger;
  readonly #wanted = new Set<string>();
  /** An agent that prints and changes nothing is looked at less and less often. */
  readonly #pace = new Map<string, {gapMs: number; notBefore: number}>();
  #working = false;

  constructor(checkouts: Checkouts, log: Logger) {
    this.#checkouts = checkouts;
    this.#log = log;
  }

  noteOutput(checkout: string): void {
    this.#wanted.add(checkout);
    if (!this.#working) void this.#work();
  }

  /** A report follows real work, so it does not wait its gap. */
  noteReport(checkout: string): void {
    this.#pace.delete(checkout);
    this.noteOutput(checkout);
  }

  async #work(): Promise<void> {
    this.#working = true;
    while (this.#wanted.size > 0) {
      const began = performance.now();
      const due = [...this.#wanted].find((checkout) => (this.#pace.get(checkout)?.notBefore ?? 0) <= began);
      if (due) await this.#count(due);
      await delay(due ? REST_FACTOR * (performance.now() - began) : SHORTEST_GAP_MS / 2);
    }
    this.#working = false;
  }

  async #count(checkout: string): Promise<void> {
    this.#wanted.delete(checkout);
    const changed = await this.#checkouts.refresh(checkout).catch((err: unknown) => {
      this.#log.warn({err, checkout}, 'a checkpoint failed');
      return false;
    });
    const lastGap = this.#pace.get(checkout)?.gapMs;
    const gapMs = changed || !lastGap ? SHORTEST_GAP_MS : Math.min(2 * lastGap, LONGEST_GAP_MS);
    this.#pace.set(checkout, {gapMs, notBefore: performance.now() + gapMs});
  }
}
