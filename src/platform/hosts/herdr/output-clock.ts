import {hash} from 'node:crypto';
import type {HerdrPane} from './records.ts';

/** A screen that has stood still this long is read only now and then. */
const QUIET = {afterMs: 10_000, everyMs: 3000};

interface Seen {
  /** What a listing tells at no cost. It changes with most output, but not with all. */
  hint: string;
  screen: string;
  outputAt: number;
  /** These two are by the steady clock. */
  stirredAt: number;
  readAt: number;
}

/** Herdr does not tell when a pane last printed, so this notices when its screen has changed. */
export class OutputClock {
  /** By terminal. */
  readonly #seen = new Map<string, Seen>();

  async outputAt(pane: HerdrPane, read: () => Promise<string>): Promise<number> {
    const now = performance.now();
    const before = this.#seen.get(pane.terminal_id);
    const hint = JSON.stringify([pane.terminal_title, pane.scroll]);
    const isQuiet = before?.hint === hint && now - before.stirredAt > QUIET.afterMs;
    if (isQuiet && now - before.readAt < QUIET.everyMs) return before.outputAt;

    const screen = hash('sha1', await read());
    if (before?.hint === hint && before.screen === screen) {
      before.readAt = now;
      return before.outputAt;
    }
    const outputAt = Math.floor(Date.now() / 1000);
    this.#seen.set(pane.terminal_id, {hint, screen, outputAt, stirredAt: now, readAt: now});
    return outputAt;
  }

  /** Output is likely to follow, as after typing. */
  stir({terminal_id: terminal}: HerdrPane): void {
    const seen = this.#seen.get(terminal);
    if (seen) seen.stirredAt = performance.now();
  }

  keepOnly(panes: readonly HerdrPane[]): void {
    const live = new Set(panes.map(({terminal_id: terminal}) => terminal));
    for (const terminal of this.#seen.keys()) if (!live.has(terminal)) this.#seen.delete(terminal);
  }
}
