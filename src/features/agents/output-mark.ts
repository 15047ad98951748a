import type {PaneStatus} from '../../platform/hosts/terminal-host.ts';

/** A host tells when a pane last printed in whole seconds, so more may follow under the same stamp. */
const STAMP_MS = 1000;

/** Remembers how far a pane's output has been seen. It never compares a stamp with the time of day, which may jump. */
export class OutputMark {
  /** By the steady clock. */
  seenAt = -Infinity;
  #stamp: number | undefined;
  #stampFirstSeenAt = 0;

  hasNews({outputAt}: PaneStatus): boolean {
    return outputAt !== this.#stamp || this.seenAt - this.#stampFirstSeenAt < STAMP_MS;
  }

  /** Without a pane, nothing counts as seen. */
  see(pane: PaneStatus | undefined): void {
    this.seenAt = performance.now();
    if (pane?.outputAt !== this.#stamp) this.#stampFirstSeenAt = this.seenAt;
    this.#stamp = pane?.outputAt;
  }
}
