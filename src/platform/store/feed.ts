import {EventEmitter} from 'node:events';
import {redactSecrets} from '../guard/redact.ts';
import type {FeedKind} from './feed-kinds.ts';
import type {Store, Value} from './store.ts';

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
export class Feed extends EventEmitter<{appended: [FeedRow]}> {
  readonly #store: Store;
  readonly #node: () => string;

  constructor(store: Store, node: () => string) {
    super();
    this.#store = store;
    this.#node = node;
  }

  append(kind: FeedKind, text: string, about: {agentId?: string; project?: string} = {}): void {
    const rows = this.#store.all<FeedRow>(
      'INSERT INTO feed (at, node, kind, agent_id, project, text) VALUES (?, ?, ?, ?, ?, ?) RETURNING *',
      new Date().toISOString(),
      this.#node(),
      kind,
      about.agentId ?? null,
      about.project ?? null,
      redactSecrets(text),
    );
    this.#store.afterCommit(() => rows.forEach((row) => this.emit('appended', row)));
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
    const sql = `SELECT * FROM (SELECT * FROM feed WHERE ${where} ORDER BY seq ${order} LIMIT ?) ORDER BY seq`;
    return this.#store.all<FeedRow>(sql, ...filters.map(([, value]) => value), limit);
  }
}
