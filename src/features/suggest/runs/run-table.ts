import {EventEmitter} from 'node:events';
import type {Feed} from '../../../platform/store/feed.ts';
import type {Store} from '../../../platform/store/store.ts';
import type {RunRow} from '../rows.ts';

export type Ending = Pick<RunRow, 'status' | 'reason' | 'exit_code'>;

/** The stored runs. A row is the claim: an item has one for each time that it was run. */
export class RunTable extends EventEmitter<{changed: [setId: string]}> {
  readonly #store: Store;
  readonly #feed: Feed;

  constructor(store: Store, feed: Feed) {
    super();
    // Each caller that waits for an end listens.
    this.setMaxListeners(0);
    this.#store = store;
    this.#feed = feed;
  }

  where(condition: string, ...values: (string | number)[]): RunRow[] {
    return this.#store.all<RunRow>(`SELECT * FROM suggestion_runs WHERE ${condition} ORDER BY rowid`, ...values);
  }

  find(id: string): RunRow | undefined {
    return this.where('id = ?', id)[0];
  }

  latestOf(itemId: string): RunRow | undefined {
    return this.where('item_id = ?', itemId).at(-1);
  }

  live(): RunRow[] {
    return this.where("status = 'running' AND node IS NULL");
  }

  claim(run: RunRow): void {
    this.#change(run, () => this.#store.insert('suggestion_runs', run), 'started');
  }

  /** Only for a run whose command never started, and never can. */
  release(run: RunRow, why: string): void {
    const remove = () => this.#store.run('DELETE FROM suggestion_runs WHERE id = ?', run.id);
    this.#change({...run, status: 'failed'}, remove, `did not start: ${why}`);
  }

  update({id}: RunRow, change: Partial<Pick<RunRow, 'pane' | 'cancel_reason'>>): void {
    this.#store.update('suggestion_runs', id, change);
  }

  end(run: RunRow, ending: Ending): void {
    const write = () => this.#store.update('suggestion_runs', run.id, {...ending, ended_at: new Date().toISOString()});
    this.#change({...run, ...ending}, write, `${ending.status}: ${ending.reason}`);
  }

  #change(run: RunRow, write: () => void, news: string): void {
    this.#store.transaction(() => {
      write();
      const item = this.#store.get<{name: string}>('SELECT name FROM suggestions WHERE id = ?', run.item_id);
      this.#feed.append(`suggest.${run.status}`, `The suggestion "${item?.name}" ${news}`);
      this.#store.afterCommit(() => this.emit('changed', run.set_id));
    });
  }
}
