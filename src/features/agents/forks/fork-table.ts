import {EventEmitter} from 'node:events';
import type {Fork} from '../../../../daemon-client/records/agent.ts';
import type {Store} from '../../../platform/store/store.ts';

/** One more pane of an agent's run. */
export interface ForkRow extends Fork {
  /** It stands where a run's ID does: in the pane's name, its processes' mark and its hooks' reports. */
  id: string;
  agent_id: string;
  request_id: string | null;
  token_hash: string;
  /** A `PaneHandle`, as JSON. */
  pane: string | null;
  transcript: string | null;
  /** Where the last reading of the transcript's usage stopped. */
  usage_cursor: string | null;
  ended_at: string | null;
}

export class ForkTable extends EventEmitter<{changed: [fork: ForkRow]}> {
  readonly #store: Store;
  #open: ForkRow[] | undefined;

  constructor(store: Store) {
    super();
    this.#store = store;
  }

  /** Asked for at each tick and for each agent's record, so they are kept. */
  open(): readonly ForkRow[] {
    return (this.#open ??= this.where('ended_at IS NULL'));
  }

  openOf(agentId: string): ForkRow[] {
    return this.open().filter((fork) => fork.agent_id === agentId);
  }

  where(condition: string, ...values: string[]): ForkRow[] {
    return this.#store.all<ForkRow>(`SELECT * FROM forks WHERE ${condition} ORDER BY rowid`, ...values);
  }

  get(id: string): ForkRow {
    const [fork] = this.where('id = ?', id);
    if (!fork) throw new Error(`The store has no fork ${id}`);
    return fork;
  }

  add(fork: Partial<ForkRow> & Pick<ForkRow, 'id'>): void {
    this.#store.insert('forks', {activity: 'unknown', created_at: new Date().toISOString(), ...fork});
    this.#announce(fork.id);
  }

  update(id: string, change: Partial<ForkRow>): void {
    this.#store.update('forks', id, change);
    this.#announce(id);
  }

  #announce(id: string): void {
    this.#open = undefined;
    this.#store.afterCommit(() => this.emit('changed', this.get(id)));
  }
}

export function forkRecord({number, type, model, activity, question, session_id, created_at}: ForkRow): Fork {
  return {number, type, model, activity, question, session_id, created_at};
}
