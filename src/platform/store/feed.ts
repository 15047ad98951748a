import {EventEmitter} from 'node:events';
import {redactSecrets} from '../guard/redact.ts';
import type {FeedKind} from './feed-kinds.ts';
import type {Store, Value} from './store.ts';

const COLUMNS = 'seq, at, node, kind, agent_id, project, text';

const KEPT_EVENTS = 1_000_000;
const TRIM_EVERY = 1000;

export interface FeedRow {
  seq: number;
  at: string;
  node: string;
  kind: FeedKind;
  agent_id: string | null;
  project: string | null;
  text: string;
}

interface FeedQuery {
  limit: number;
  after?: number | undefined;
  agentId?: string | undefined;
  project?: string | undefined;
  /** What a kind has before its dot. */
  subject?: string;
}

/** The durable record of what happened. Append inside the transaction of the change that the event tells of. */
export class Feed extends EventEmitter<{appended: [FeedRow]; received: [FeedRow]}> {
  readonly #store: Store;
  readonly #node: () => string;

  constructor(store: Store, node: () => string) {
    super();
    this.#store = store;
    this.#node = node;
  }

  append(kind: FeedKind, text: string, about: {agentId?: string; project?: string} = {}): void {
    const rows = this.#store.all<FeedRow>(
      `INSERT INTO feed (at, node, kind, agent_id, project, text) VALUES (?, ?, ?, ?, ?, ?) RETURNING ${COLUMNS}`,
      new Date().toISOString(),
      this.#node(),
      kind,
      about.agentId ?? null,
      about.project ?? null,
      redactSecrets(text),
    );
    rows.forEach((row) => this.#trim(row));
    this.#store.afterCommit(() => rows.forEach((row) => this.emit('appended', row)));
  }

  /** Takes in another node's event, under a `seq` of this one's. No feature acts on it. */
  receive({at, node, kind, agent_id: agentId, project, text}: FeedRow): void {
    const sql = `INSERT INTO feed (at, node, kind, agent_id, project, text, is_received)
      VALUES (?, ?, ?, ?, ?, ?, 1) RETURNING ${COLUMNS}`;
    const rows = this.#store.all<FeedRow>(sql, at, node, kind, agentId, project, text);
    rows.forEach((row) => this.#trim(row));
    this.#store.afterCommit(() => rows.forEach((row) => this.emit('received', row)));
  }

  /** This node's own events, oldest first. */
  ownAfter(seq: number, limit: number): FeedRow[] {
    const sql = `SELECT ${COLUMNS} FROM feed WHERE seq > ? AND NOT is_received ORDER BY seq LIMIT ?`;
    return this.#store.all<FeedRow>(sql, seq, limit);
  }

  /** The first events after a `seq`, or else the latest ones. Either way, oldest first. */
  read({limit, after, agentId, project, subject}: FeedQuery): FeedRow[] {
    const filters = Object.entries<Value | undefined>({
      'seq > ?': after ?? 0,
      'agent_id = ?': agentId,
      'project = ?': project,
      'kind LIKE ?': subject && `${subject}.%`,
    }).filter((filter): filter is [string, Value] => filter[1] !== undefined);

    const where = filters.map(([condition]) => condition).join(' AND ');
    const order = after === undefined ? 'DESC' : 'ASC';
    const sql = `SELECT * FROM (SELECT ${COLUMNS} FROM feed WHERE ${where} ORDER BY seq ${order} LIMIT ?) ORDER BY seq`;
    return this.#store.all<FeedRow>(sql, ...filters.map(([, value]) => value), limit);
  }

  #trim({seq}: FeedRow): void {
    if (seq % TRIM_EVERY === 0) this.#store.run('DELETE FROM feed WHERE seq <= ?', seq - KEPT_EVENTS);
  }
}
