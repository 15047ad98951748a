import {EventEmitter} from 'node:events';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Store} from '../../../platform/store/store.ts';
import type {Missions} from '../mission/missions.ts';

export interface WorkerRow {
  /** Its agent's. */
  id: string;
  parent_id: string;
  name: string;
  /** What is wanted of it, or what has come of it. While it is `active`, its agent's state says the rest. */
  phase: 'active' | 'paused' | 'done' | 'failed' | 'stopped';
  /** Why it is no longer active. */
  reason: string | null;
  /** Why an active one will not get on by itself. Its orchestrator is told once. */
  attention: string | null;
  /** It was stopped for good. */
  is_closed: number;
  /** The run that it had when it ceased to be active. */
  settled_run: string | null;
  settled_at: string | null;
  /** The request that last resumed it. */
  resumed_by: string | null;
  review_at: string;
  /** The last line of its trace that a review has given. */
  reviewed_seq: number;
  /** What its profile was warned of: an array of strings, as JSON. */
  warnings: string;
  /** A `Cursor`, as JSON. */
  cursor: string | null;
  report: string | null;
}

type Change = Partial<Omit<WorkerRow, 'id' | 'parent_id' | 'name'>>;

/** The named workers of each orchestrator, of which at most one is active. */
export class Workers extends EventEmitter<{changed: [id: string]}> {
  readonly #store: Store;
  readonly #missions: Missions;
  /** By worker. Each change to any agent asks this. */
  readonly #parents: Map<string, string>;

  constructor(store: Store, missions: Missions) {
    super();
    this.#store = store;
    this.#missions = missions;
    const stored = store.all<WorkerRow>('SELECT id, parent_id FROM workers');
    this.#parents = new Map(stored.map(({id, parent_id: parent}) => [id, parent]));
  }

  parentOf(id: string): string | undefined {
    return this.#parents.get(id);
  }

  get(id: string): WorkerRow {
    const [worker] = this.#where('id = ?', id);
    if (!worker) throw new Error(`The store has no worker ${id}`);
    return worker;
  }

  of(parentId: string): WorkerRow[] {
    return this.#where('parent_id = ?', parentId);
  }

  activeOf(parentId: string): WorkerRow | undefined {
    return this.#where("parent_id = ? AND phase = 'active'", parentId)[0];
  }

  /** With no name, the active one, or else the one that was active last. */
  choose(parentId: string, name: string | undefined): WorkerRow {
    const all = this.of(parentId);
    const latest = () => all.toSorted((one, other) => String(one.settled_at).localeCompare(String(other.settled_at)));
    const found = name ? all.find((worker) => worker.name === name) : (this.activeOf(parentId) ?? latest().at(-1));
    if (found) return found;
    throw new Refusal('worker_not_found', name ? `There is no worker named ${name}` : 'There is no worker yet', {
      guidance: all.length > 0 ? `The workers are ${all.map((worker) => worker.name).join(', ')}.` : 'Delegate first.',
    });
  }

  refuseIfOneIsActive(parentId: string): void {
    const active = this.activeOf(parentId);
    if (!active) return;
    throw new Refusal('worker_active', `${active.name} is at work, and one worker runs at a time`, {
      guidance: 'Wait for it with wait_for_agent, steer it, or interrupt it with agi_control.',
    });
  }

  add(worker: Pick<WorkerRow, 'id' | 'parent_id' | 'name' | 'review_at' | 'warnings'>): void {
    this.#store.insert('workers', {...worker, phase: 'active'});
    this.#parents.set(worker.id, worker.parent_id);
    this.#missions.update(worker.parent_id, {worker_id: worker.id});
  }

  /** The orchestrator's record follows a change of phase, in the same transaction. */
  update({id, parent_id: parentId}: WorkerRow, change: Change): void {
    this.#store.transaction(() => {
      this.#store.update('workers', id, change);
      if (change.phase) this.#missions.update(parentId, {worker_id: this.activeOf(parentId)?.id ?? null});
      if (change.phase || change.attention !== undefined) this.#store.afterCommit(() => this.emit('changed', id));
    });
  }

  #where(condition: string, ...values: string[]): WorkerRow[] {
    return this.#store.all<WorkerRow>(`SELECT * FROM workers WHERE ${condition} ORDER BY rowid`, ...values);
  }
}
