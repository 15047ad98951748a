import type {Logger} from 'pino';
import {Refusal} from '../../../daemon-client/errors.ts';
import {KeyedQueue} from '../../platform/process/keyed-queue.ts';

const LONGEST_QUEUE = 16;

/** Operations on one agent run one at a time. */
export class Turns {
  readonly #queue = new KeyedQueue();
  readonly #log: Logger;

  constructor(log: Logger) {
    this.#log = log;
  }

  isBusy(id: string): boolean {
    return this.#queue.length(id) > 0;
  }

  take<Result>(id: string, work: () => Result | Promise<Result>): Promise<Result> {
    if (this.#queue.length(id) < LONGEST_QUEUE) return this.#queue.run(id, work);
    const guidance = 'Wait a moment and try again.';
    return Promise.reject(new Refusal('agent_lifecycle_backpressured', 'Other operations hold the agent', {guidance}));
  }

  /** For work that is stored as an intent or a phase. If it fails, the monitor finds it undone and tries again. */
  inBackground(id: string, work: () => Promise<void>): void {
    this.#queue.run(id, work).catch((err: unknown) => this.#log.error({err, agent: id}, 'work on an agent failed'));
  }
}
