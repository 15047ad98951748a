import type {Logger} from 'pino';
import {KeyedQueue} from '../../platform/process/keyed-queue.ts';

/** Resolves to how soon another round is wanted, if one is. */
type Round = (project: string) => Promise<number | undefined>;

/** Has a project's board looked over whenever something may have changed. Events during a round cause one more. */
export class Rounds {
  readonly #log: Logger;
  readonly #round: Round;
  readonly #queue = new KeyedQueue();
  readonly #waiting = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  #hasBegun = false;

  constructor(log: Logger, round: Round) {
    this.#log = log;
    this.#round = round;
  }

  begin(): void {
    this.#hasBegun = true;
  }

  ask = (project: string): void => {
    if (!this.#hasBegun || this.#waiting.has(project)) return;
    this.#waiting.add(project);
    this.exclusively(project, () => this.#make(project)).catch((err: unknown) =>
      this.#log.error({err, project}, 'a round of the board failed'),
    );
  };

  exclusively<Result>(project: string, work: () => Promise<Result>): Promise<Result> {
    return this.#queue.run(project, work);
  }

  async #make(project: string): Promise<void> {
    this.#waiting.delete(project);
    clearTimeout(this.#timers.get(project));
    const afterMs = await this.#round(project);
    if (afterMs !== undefined) this.#timers.set(project, setTimeout(this.ask, afterMs, project));
  }
}
