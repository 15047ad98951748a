import {inBrief} from '../../../platform/runtimes/reports.ts';
import type {Store} from '../../../platform/store/store.ts';

export const LONGEST_LINE = 240;

export interface TraceLine {
  seq: number;
  at: string;
  text: string;
}

/** What each worker has done, a numbered line a step. A number is never used twice, even after a resume. */
export class Traces {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** The text must be redacted already. A line with a `key` is added only once. */
  add(workerId: string, text: string, key: string | null = null): void {
    const seq = (this.last(workerId)?.seq ?? 0) + 1;
    const values = [workerId, seq, new Date().toISOString(), key, inBrief(text, LONGEST_LINE)];
    this.#store.run('INSERT OR IGNORE INTO worker_trace VALUES (?, ?, ?, ?, ?)', ...values);
  }

  has(workerId: string, key: string): boolean {
    return this.#store.get('SELECT 1 FROM worker_trace WHERE worker_id = ? AND key = ?', workerId, key) !== undefined;
  }

  last(workerId: string): TraceLine | undefined {
    return this.tail(workerId, 1)[0];
  }

  /** The last lines that are above `after`, oldest first. */
  tail(workerId: string, limit: number, after = 0): TraceLine[] {
    const sql = 'SELECT seq, at, text FROM worker_trace WHERE worker_id = ? AND seq > ? ORDER BY seq DESC LIMIT ?';
    return this.#store.all<TraceLine>(sql, workerId, after, limit).reverse();
  }

  /** The first lines that are above `after`. */
  from(workerId: string, after: number, limit: number): TraceLine[] {
    const sql = 'SELECT seq, at, text FROM worker_trace WHERE worker_id = ? AND seq > ? ORDER BY seq LIMIT ?';
    return this.#store.all<TraceLine>(sql, workerId, after, limit);
  }
}
