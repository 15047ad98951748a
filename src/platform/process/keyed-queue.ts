import pLimit, {type LimitFunction} from 'p-limit';

/** Does the work for each key one piece at a time, in order. */
export class KeyedQueue {
  readonly #queues = new Map<string, {limit: LimitFunction; length: number}>();

  async run<Result>(key: string, work: () => Result | Promise<Result>): Promise<Result> {
    const queue = this.#queues.get(key) ?? {limit: pLimit(1), length: 0};
    this.#queues.set(key, queue);
    queue.length += 1;
    try {
      return await queue.limit(work);
    } finally {
      queue.length -= 1;
      if (queue.length === 0) this.#queues.delete(key);
    }
  }

  /** How many pieces are running or waiting. */
  length(key: string): number {
    return this.#queues.get(key)?.length ?? 0;
  }
}
