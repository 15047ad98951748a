import {EventEmitter} from 'node:events';
import type {Landing, LandingStatus, PullRequest} from '../../../../daemon-client/records/landing.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import type {Store} from '../../../platform/store/store.ts';
import {newId, type AgentTable} from '../../agents/agent-table.ts';

export interface LandingRow extends Pick<
  Landing,
  | 'id'
  | 'agent_id'
  | 'mode'
  | 'asked_by'
  | 'head'
  | 'attempt'
  | 'status'
  | 'reason'
  | 'cause'
  | 'created_at'
  | 'updated_at'
> {
  request_id: string | null;
  /** The agent's own, or its clone of a friend project. */
  checkout_id: string;
  /** The `lineKey` of its target. */
  queue: string;
  place: number;
  ends_agent: number;
  message: string | null;
  /** An array of strings, as JSON. */
  files: string;
  /** The checked commit and its parent. They are stored before anything is published. */
  commit_id: string | null;
  onto: string | null;
  /** A `PullRequest`, as JSON. */
  pull_request: string | null;
  /** Set while a discard has cancelled it, for a restore to undo. */
  status_before_discard: LandingStatus | null;
}

export type NewLanding = Pick<
  LandingRow,
  | 'agent_id'
  | 'checkout_id'
  | 'request_id'
  | 'queue'
  | 'mode'
  | 'ends_agent'
  | 'asked_by'
  | 'message'
  | 'head'
  | 'attempt'
>;

export const UNFINISHED = "status IN ('awaiting_approval', 'queued', 'checking', 'publishing', 'pr_open')";
const PROJECT = 'coalesce(friend, project)';
const IN_ORDER =
  "CASE status WHEN 'queued' THEN 1 WHEN 'awaiting_approval' THEN 2 WHEN 'pr_open' THEN 3 ELSE 0 END, place";

/** How the feed tells of each status. Those that are left out are only steps. */
const NEWS = {
  awaiting_approval: 'asks to land: ',
  queued: 'is queued to land: ',
  landed: '',
  pr_open: '',
  recorded: '',
  skipped: 'landed nothing: ',
  rejected: 'did not land: ',
  cancelled: 'will not land: ',
} as const;

/** The stored landings. Every write is announced once it has committed. */
export class Landings extends EventEmitter<{changed: [landing: LandingRow]}> {
  /** Each is called in the transaction that gives a landing a new status. */
  readonly steps: ((landing: LandingRow) => void)[] = [];
  /** Each may take charge of work that has to be done again, in place of its agent. It returns whether it has. */
  readonly takers: ((landing: LandingRow, why: string) => boolean)[] = [];
  /** Each may say that it answers for a rejected landing, so that the end of its agent is no news. */
  readonly guardians: ((landing: LandingRow) => boolean)[] = [];
  readonly #store: Store;
  readonly #agents: AgentTable;

  constructor(store: Store, agents: AgentTable) {
    super();
    // Each caller that waits for an outcome listens.
    this.setMaxListeners(0);
    this.#store = store;
    this.#agents = agents;
  }

  where(condition: string, ...values: string[]): LandingRow[] {
    return this.#store.all<LandingRow>(`SELECT * FROM landings WHERE ${condition} ORDER BY rowid`, ...values);
  }

  get(id: string): LandingRow {
    const [landing] = this.where('id = ?', id);
    if (!landing) throw new Error(`The store has no landing ${id}`);
    return landing;
  }

  latestOf(agentId: string): LandingRow | undefined {
    return this.where('rowid = (SELECT max(rowid) FROM landings WHERE agent_id = ?)', agentId)[0];
  }

  /** Those in a queue, in its order, then those that await approval, then open pull requests. */
  unfinished(): LandingRow[] {
    return this.#store.all<LandingRow>(`SELECT * FROM landings WHERE ${UNFINISHED} ORDER BY ${IN_ORDER}`);
  }

  /** Newest first. */
  results(limit: number, project = ''): LandingRow[] {
    return this.#store.all<LandingRow>(
      `SELECT * FROM landings WHERE NOT ${UNFINISHED} AND ? IN ('', (SELECT ${PROJECT} FROM agents, checkouts
       WHERE agents.id = agent_id AND checkouts.id = landings.checkout_id))
       ORDER BY updated_at DESC, rowid DESC LIMIT ?`,
      project,
      limit,
    );
  }

  /** The one that is under way comes first. */
  lineUp(queue: string): LandingRow[] {
    const sql = `SELECT * FROM landings WHERE status IN ('queued', 'checking', 'publishing') AND queue = ? ORDER BY ${IN_ORDER}`;
    return this.#store.all<LandingRow>(sql, queue);
  }

  nextPlace(): number {
    return (this.#store.get<{last: number | null}>('SELECT max(place) AS last FROM landings')?.last ?? 0) + 1;
  }

  add(landing: NewLanding, status: 'queued' | 'awaiting_approval', reason: string): LandingRow {
    const [id, now] = [newId(), new Date().toISOString()];
    return this.#store.transaction(() => {
      const blank = {id, place: this.nextPlace(), files: '[]', created_at: now, updated_at: now};
      this.#store.insert('landings', {...blank, ...landing, status, reason});
      return this.#announce(id, true);
    });
  }

  /** A new status goes into the feed in the same transaction. */
  update(id: string, change: Partial<LandingRow>): LandingRow {
    return this.#store.transaction(() => {
      const isNews = change.status !== undefined && change.status !== this.get(id).status;
      this.#store.update('landings', id, {...change, updated_at: new Date().toISOString()});
      return this.#announce(id, isNews);
    });
  }

  record(landing: LandingRow): Landing {
    const {id, agent_id, mode, asked_by, status, reason, cause, attempt, head, created_at, updated_at} = landing;
    const about = this.#store.get<Pick<Landing, 'agent_name' | 'project' | 'friend' | 'target'>>(
      `SELECT name AS agent_name, ${PROJECT} AS project, friend, target FROM agents, checkouts
       WHERE agents.id = ? AND checkouts.id = ?`,
      agent_id,
      landing.checkout_id,
    );
    if (!about) throw new Error(`The store has no agent ${agent_id}`);
    const hasPlace = status === 'queued' || status === 'checking' || status === 'publishing';
    return {
      ...{id, agent_id, ...about, mode, order: landing.ends_agent ? 'complete' : 'reintegrate', asked_by},
      ...{status, reason, cause, files: JSON.parse(landing.files) as string[]},
      position: hasPlace ? this.lineUp(landing.queue).findIndex((other) => other.id === id) + 1 : null,
      ...{attempt, head, commit: status === 'landed' || status === 'pr_open' ? landing.commit_id : null},
      ...{pull_request: pullRequestOf(landing) ?? null, created_at, updated_at},
    };
  }

  #announce(id: string, isNews: boolean): LandingRow {
    const landing = this.get(id);
    const {status, reason} = landing;
    if (isNews && status !== 'checking' && status !== 'publishing') {
      this.#agents.tell(this.#agents.get(landing.agent_id), `landing.${status}`, NEWS[status] + oneLine(reason));
    }
    if (isNews) for (const step of this.steps) step(landing);
    this.#store.afterCommit(() => this.emit('changed', landing));
    return landing;
  }
}

export function pullRequestOf({pull_request: stored}: LandingRow): PullRequest | undefined {
  return stored === null ? undefined : (JSON.parse(stored) as PullRequest);
}
