import {randomInt} from 'node:crypto';
import {EventEmitter} from 'node:events';
import {oneLine} from '../../../../daemon-client/text.ts';
import type {Feed} from '../../../platform/store/feed.ts';
import type {Store, Value} from '../../../platform/store/store.ts';
import type {Actor} from './actor.ts';
import type {BeadEventRow, BeadRow} from './rows.ts';

/** With no vowel, an ID spells no word. */
const ID_LETTERS = '23456789bcdfghjkmnpqrstvwxz';
const SHORTEST_ID = 4;
const TEXT_IN_FEED = 160;

export type NewBead = Pick<BeadRow, 'project' | 'title' | 'queue' | 'status'> & Partial<Omit<BeadRow, 'key'>>;
export type BeadChange = Partial<Omit<BeadRow, 'key' | 'id' | 'project'>>;

export interface Happening extends Pick<BeadEventRow, 'kind' | 'text'> {
  by: Pick<Actor, 'name' | 'requestId'>;
  /** What the feed says after the bead's ID. Without it, the feed says nothing. */
  news?: string | undefined;
  verdict?: Pick<BeadEventRow, 'result' | 'commit_id' | 'on_stand'>;
  at?: string;
}

const FEED_KINDS = {plan: 'note', test: 'note', approval: 'note'} as const;

/** The stored beads and their histories. A change and its event commit together, and are announced afterwards. */
export class BeadTable extends EventEmitter<{changed: [before: BeadRow | undefined, after: BeadRow]}> {
  readonly #store: Store;
  readonly #feed: Feed;

  constructor(store: Store, feed: Feed) {
    super();
    this.#store = store;
    this.#feed = feed;
  }

  together<Result>(work: () => Result): Result {
    return this.#store.transaction(work);
  }

  /** `condition` may end in an order and a limit. */
  where(condition: string, ...values: Value[]): BeadRow[] {
    return this.#store.all<BeadRow>(`SELECT * FROM beads WHERE ${condition}`, ...values);
  }

  get(key: number): BeadRow {
    const [bead] = this.where('key = ?', key);
    if (!bead) throw new Error(`The store has no bead ${key}`);
    return bead;
  }

  heldBy(agentId: string): BeadRow[] {
    return this.where('holder_id = ? ORDER BY claimed_at', agentId);
  }

  /** Of the beads in these queues that meet the condition. Each queue is read through its own index. */
  mostUrgent(project: string, queues: readonly string[], condition: string): BeadRow | undefined {
    const first = `project = ? AND queue = ? AND ${condition} ORDER BY priority, key LIMIT 1`;
    return queues
      .flatMap((queue) => this.where(first, project, queue))
      .sort((one, other) => one.priority - other.priority || one.key - other.key)[0];
  }

  add(bead: NewBead, happening: Happening): BeadRow {
    const now = new Date().toISOString();
    const blank = {description: '', priority: 2, labels: '[]', created_at: now, updated_at: now};
    const counters = {entered: 0, offered: 0, blockers: 0, fence: 0, was_tested: 0};
    return this.together(() => {
      const id = bead.id ?? this.#freeId();
      this.#store.insert('beads', {...blank, ...counters, ...bead, id});
      const [{key}] = this.where('id = ? AND project = ?', id, bead.project) as [BeadRow];
      const seq = this.#record(this.get(key), happening);
      return this.#write(undefined, key, {entered: seq, offered: seq});
    });
  }

  /** The one function that changes a bead. Those that depend on it follow in the same transaction. */
  change(key: number, change: BeadChange, happening: Happening): BeadRow {
    return this.together(() => {
      const before = this.get(key);
      const wanted = {...before, ...change};
      const seq = this.#record(wanted, happening);
      const hasMoved = wanted.queue !== before.queue;
      const isOffered = hasMoved || wanted.status !== before.status || wanted.blockers !== before.blockers;
      const after = this.#write(before, key, {
        updated_at: new Date().toISOString(),
        ...(hasMoved && {entered: seq}),
        ...(isOffered && {offered: seq}),
        ...change,
      });
      if ((after.status === 'closed') !== (before.status === 'closed')) this.#tellDependents(after);
      return after;
    });
  }

  /** For what is worth no line in its history. */
  amend(key: number, change: BeadChange): BeadRow {
    return this.#write(this.get(key), key, change);
  }

  /** Counts its open dependencies again. */
  recount(key: number): BeadRow {
    const bead = this.get(key);
    const blockers = this.blockersOf(key).length;
    if (blockers === bead.blockers) return bead;
    if (blockers > 0 || bead.status === 'closed') return this.amend(key, {blockers});
    const text = 'nothing blocks it any more';
    return this.change(key, {blockers}, {kind: 'unblocked', by: {name: 'caco'}, text, news: 'is no longer blocked'});
  }

  dependenciesOf(key: number): Pick<BeadRow, 'key' | 'id' | 'status'>[] {
    return this.#store.all(
      'SELECT key, id, status FROM bead_dependencies JOIN beads ON key = needs WHERE bead = ?',
      key,
    );
  }

  /** The IDs of its dependencies that are not closed. */
  blockersOf(key: number): string[] {
    return this.dependenciesOf(key).flatMap(({id, status}) => (status === 'closed' ? [] : id));
  }

  dependentsOf(key: number): Pick<BeadRow, 'key' | 'id'>[] {
    return this.#store.all('SELECT key, id FROM bead_dependencies JOIN beads ON key = bead WHERE needs = ?', key);
  }

  historyOf(key: number): BeadEventRow[] {
    return this.#store.all<BeadEventRow>('SELECT * FROM bead_events WHERE bead = ? ORDER BY seq', key);
  }

  /** The bead that this very request has changed, under a daemon that died before it could answer. */
  changedBy({requestId}: Pick<Actor, 'requestId'>): BeadRow | undefined {
    return this.where('key = (SELECT bead FROM bead_events WHERE request_id = ?)', requestId ?? null)[0];
  }

  #record(bead: BeadRow, {kind, text, by, news, verdict, at = new Date().toISOString()}: Happening): number {
    this.#store.insert('bead_events', {
      ...{bead: bead.key, request_id: by.requestId ?? null, at, kind, actor: by.name, queue: bead.queue, text},
      ...(verdict ?? {on_stand: 0}),
    });
    if (news) {
      const agentId = bead.holder_id ?? bead.agent_id ?? undefined;
      const line = `${bead.id} ${[...oneLine(news.slice(0, 4 * TEXT_IN_FEED))].slice(0, TEXT_IN_FEED).join('')}`;
      const feedKind = kind in FEED_KINDS ? 'note' : (kind as Exclude<typeof kind, keyof typeof FEED_KINDS>);
      this.#feed.append(`bead.${feedKind}`, line, {project: bead.project, agentId});
    }
    return Number(this.#store.get<{seq: number}>('SELECT max(seq) AS seq FROM bead_events')?.seq);
  }

  #write(before: BeadRow | undefined, key: number, change: BeadChange): BeadRow {
    const entries = Object.entries<Value | undefined>(change).filter(([, value]) => value !== undefined);
    const assignments = entries.map(([column]) => `${column} = ?`).join(', ');
    this.#store.run(`UPDATE beads SET ${assignments} WHERE key = ?`, ...entries.map(([, value]) => value ?? null), key);
    const after = this.get(key);
    this.#store.afterCommit(() => this.emit('changed', before, after));
    return after;
  }

  #tellDependents({key}: BeadRow): void {
    for (const dependent of this.dependentsOf(key)) this.recount(dependent.key);
  }

  /** Drawn by chance, so that boards which were kept apart can be imported into one. */
  #freeId(): string {
    for (let length = SHORTEST_ID; ; length += 1) {
      const id = `bd-${Array.from({length}, () => ID_LETTERS[randomInt(ID_LETTERS.length)]).join('')}`;
      if (this.where('id = ?', id).length === 0) return id;
    }
  }
}
