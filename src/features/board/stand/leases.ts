import {EventEmitter} from 'node:events';
import type {Lease} from '../../../../daemon-client/records/stand.ts';
import type {Store, Value} from '../../../platform/store/store.ts';
import {secondsAfter} from '../../../platform/time.ts';
import type {BeadRow} from '../beads/rows.ts';

type Shown = Omit<Lease, 'bead' | 'commit' | 'position'>;

/** It keeps its bead's `fence`, `assignee` and `entered` as they were, and ends when one of them changes. */
export interface LeaseRow extends Shown, Pick<BeadRow, 'fence' | 'assignee' | 'entered'> {
  bead: number;
  commit_id: string;
  /** How often it has been given the stand, which is more than once if the stand went down under it. */
  deploys: number;
  /** Its holder has not heard of its status yet. */
  is_news: number;
  /** The IDs of the requests that began and ended it. */
  asked_by: string | null;
  released_by: string | null;
}

export type LeaseOrder = Pick<LeaseRow, 'holder' | 'holder_id' | 'profile' | 'checkout' | 'commit_id' | 'asked_by'>;

export type LeaseEnding = Pick<LeaseRow, 'reason'> &
  Partial<Pick<LeaseRow, 'result' | 'is_news' | 'released_by'>> & {
    status: 'released' | 'failed' | 'expired' | 'cancelled';
  };

export interface Outage {
  project: string;
  reason: string;
  since: string;
}

export function isWaiting({status}: LeaseRow): boolean {
  return status === 'queued' || status === 'preparing';
}

/** Who has each project's stand, and who is next. The transaction that frees a stand also passes it on. */
export class Leases extends EventEmitter<{changed: [project: string]}> {
  /** Each is called in the transaction that gives a lease a new status. */
  readonly steps: ((lease: LeaseRow) => void)[] = [];
  readonly #store: Store;

  constructor(store: Store) {
    super();
    // Each caller that waits for the stand listens.
    this.setMaxListeners(0);
    this.#store = store;
  }

  /** `condition` may end in an order and a limit. */
  where(condition: string, ...values: Value[]): LeaseRow[] {
    return this.#store.all<LeaseRow>(`SELECT * FROM stand_leases WHERE ${condition}`, ...values);
  }

  get(id: number): LeaseRow {
    const [lease] = this.where('id = ?', id);
    if (!lease) throw new Error(`The store has no lease ${id}`);
    return lease;
  }

  /** Those that have not ended, in the order of asking. */
  open(project?: string): LeaseRow[] {
    const all = this.where('ended_at IS NULL').sort((one, other) => one.id - other.id);
    return all.filter((lease) => lease.project === (project ?? lease.project));
  }

  ofBead(key: number): LeaseRow | undefined {
    return this.where('bead = ? AND ended_at IS NULL', key)[0];
  }

  active(project: string): LeaseRow | undefined {
    return this.where("project = ? AND status IN ('preparing', 'ready')", project)[0];
  }

  queue(project: string): LeaseRow[] {
    return this.open(project).filter(({status}) => status === 'queued');
  }

  lastDeployed(project: string, bead?: number): LeaseRow | undefined {
    const condition = 'project = ? AND deploys > 0 AND bead = coalesce(?, bead) ORDER BY id DESC LIMIT 1';
    return this.where(condition, project, bead ?? null)[0];
  }

  outage(project: string): Outage | undefined {
    return this.#store.get<Outage>('SELECT * FROM stand_outages WHERE project = ?', project);
  }

  add({key, project, fence, assignee, entered}: BeadRow, order: LeaseOrder): LeaseRow {
    return this.#store.transaction(() => {
      this.#store.insert('stand_leases', {
        ...{...order, project, bead: key, fence, assignee, entered},
        ...{status: 'queued', reason: '', deploys: 0, is_news: 0, requested_at: new Date().toISOString()},
      });
      const [{id}] = this.where('bead = ? AND ended_at IS NULL', key) as [LeaseRow];
      this.#change(id, {status: 'queued', reason: 'waits for the stand'});
      this.#passOn(project);
      return this.get(id);
    });
  }

  amend(id: number, change: Partial<Pick<LeaseRow, 'checkout' | 'commit_id' | 'is_news'>>): void {
    this.#store.update('stand_leases', String(id), change);
  }

  makeReady(id: number, seconds: number): void {
    const expiry = secondsAfter(Date.now(), seconds);
    this.#change(id, {status: 'ready', reason: 'is ready', is_news: 1, expires_at: expiry});
  }

  end(id: number, ending: LeaseEnding): LeaseRow {
    return this.#store.transaction(() => {
      const lease = this.#close(id, ending);
      this.#passOn(lease.project);
      return lease;
    });
  }

  /** Ends them all, and passes no stand on. */
  cancelAll(reason: string): void {
    this.#store.transaction(() => {
      for (const {id} of this.open()) this.#close(id, {status: 'cancelled', reason, is_news: 1});
    });
  }

  /** Ends the leases whose time is up, and those whose bead has changed hands or queue. */
  lapse(now = Date.now()): void {
    const outdated = this.where(
      `ended_at IS NULL
       AND (fence, assignee, entered) IS NOT (SELECT fence, assignee, entered FROM beads WHERE key = bead)`,
    );
    const expired = this.where('ended_at IS NULL AND expires_at <= ?', new Date(now).toISOString()).filter(
      ({id}) => !outdated.some((other) => other.id === id),
    );
    if (outdated.length + expired.length === 0) return;
    this.#store.transaction(() => {
      // This is no news: a message would cost a driven agent a turn, on a bead that is no longer its own.
      for (const {id} of outdated) this.#close(id, {status: 'cancelled', reason: 'ended as its bead moved on'});
      for (const {id} of expired) this.#close(id, {status: 'expired', reason: 'ran out of time', is_news: 1});
      for (const {project} of [...outdated, ...expired]) this.#passOn(project);
    });
  }

  takeDown(project: string, reason: string): void {
    this.#store.transaction(() => {
      const sql = 'INSERT INTO stand_outages VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET reason = excluded.reason';
      this.#store.run(sql, project, reason, new Date().toISOString());
      const lease = this.active(project);
      const waiting = {status: 'queued', reason: 'waits for the stand', expires_at: null} as const;
      if (lease) this.#change(lease.id, {...waiting, is_news: Number(lease.status === 'ready')});
      this.#announce(project);
    });
  }

  bringUp(project: string): void {
    this.#store.transaction(() => {
      this.#store.run('DELETE FROM stand_outages WHERE project = ?', project);
      this.#passOn(project);
      this.#announce(project);
    });
  }

  #close(id: number, ending: LeaseEnding): LeaseRow {
    return this.#change(id, {is_news: 0, ...ending, ended_at: new Date().toISOString()});
  }

  #passOn(project: string): void {
    const [next] = this.outage(project) || this.active(project) ? [] : this.queue(project);
    if (!next) return;
    this.#change(next.id, {status: 'preparing', reason: 'is being deployed', deploys: next.deploys + 1, is_news: 0});
  }

  #change(id: number, change: Partial<LeaseRow>): LeaseRow {
    return this.#store.transaction(() => {
      this.#store.update('stand_leases', String(id), change);
      const lease = this.get(id);
      for (const step of this.steps) step(lease);
      this.#announce(lease.project);
      return lease;
    });
  }

  #announce(project: string): void {
    this.#store.afterCommit(() => this.emit('changed', project));
  }
}
