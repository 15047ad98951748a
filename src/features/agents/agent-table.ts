import {randomBytes} from 'node:crypto';
import {EventEmitter} from 'node:events';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {AgentState} from '../../../daemon-client/states.ts';
import type {FeedKind} from '../../platform/store/feed-kinds.ts';
import type {Feed} from '../../platform/store/feed.ts';
import type {Store} from '../../platform/store/store.ts';
import type {AgentRow, RunRow} from './rows.ts';
import {mayChange} from './transitions.ts';

export type AgentChange = Partial<Omit<AgentRow, 'id' | 'state' | 'state_since' | 'reason'>>;

export type QueuedAgent = Pick<
  AgentRow,
  'id' | 'name' | 'project' | 'type' | 'model' | 'profile' | 'port' | 'reason' | 'parent_id' | 'compute'
>;

export function newId(): string {
  return randomBytes(8).toString('hex');
}

/** The stored agents and their runs. Every write is announced once it has committed. */
export class AgentTable extends EventEmitter<{changed: [id: string]}> {
  readonly #store: Store;
  readonly #feed: Feed;
  #unfinished: readonly AgentRow[] | undefined;
  /** The rows of that list that have not changed since, so that one change does not have a thousand read again. */
  #unchanged = new Map<string, AgentRow>();

  constructor(store: Store, feed: Feed) {
    super();
    // Each caller that waits for a start listens.
    this.setMaxListeners(0);
    this.#store = store;
    this.#feed = feed;
  }

  all(): AgentRow[] {
    return this.#store.all<AgentRow>('SELECT * FROM agents WHERE NOT away ORDER BY rowid');
  }

  /** The agents that are live, queued or failed. Background work asks for them each second, so they are kept. */
  unfinished(): readonly AgentRow[] {
    if (this.#unfinished) return this.#unfinished;
    const ids = this.columnWhere('id', "state NOT IN ('completed', 'stopped', 'discarded') AND NOT away");
    const rows = ids.map((id) => this.#unchanged.get(id) ?? this.get(id));
    // What a transaction has written may yet be rolled back.
    if (this.#store.isInTransaction) return rows;
    this.#unchanged = new Map(rows.map((row) => [row.id, row]));
    return (this.#unfinished = rows);
  }

  /** One column, which is far quicker to read than whole rows. Agents that are away are not left out. */
  columnWhere<Column extends keyof AgentRow>(
    column: Column,
    condition: string,
    ...values: string[]
  ): AgentRow[Column][] {
    const sql = `SELECT ${column} FROM agents WHERE ${condition} ORDER BY rowid`;
    return this.#store.all<AgentRow>(sql, ...values).map((row) => row[column]);
  }

  where(condition: string, ...values: string[]): AgentRow[] {
    return this.evenIfAway(`(${condition}) AND NOT away`, ...values);
  }

  /** An agent that is away keeps its ID, its name and its request. */
  evenIfAway(condition: string, ...values: string[]): AgentRow[] {
    return this.#store.all<AgentRow>(`SELECT * FROM agents WHERE ${condition} ORDER BY rowid`, ...values);
  }

  countByState(): Record<string, number> {
    const sql = 'SELECT state, count(*) AS count FROM agents WHERE NOT away GROUP BY state ORDER BY min(rowid)';
    const rows = this.#store.all<{state: AgentState; count: number}>(sql);
    return Object.fromEntries(rows.map(({state, count}) => [state, count]));
  }

  /** The agents that wait for a place, in the order in which they asked for one. One that crashed still has its own. */
  queue(): QueuedAgent[] {
    return this.#store.all<QueuedAgent>(
      `SELECT agents.id, name, project, type, model, profile, port, reason, parent_id, compute
       FROM runs JOIN agents ON agents.id = agent_id
       WHERE phase = 'queued' AND intent IS NULL AND NOT away ORDER BY kind != 'revive', runs.rowid`,
    );
  }

  get(id: string): AgentRow {
    const [agent] = this.evenIfAway('id = ?', id);
    if (!agent) throw new Error(`The store has no agent ${id}`);
    return agent;
  }

  together<Result>(work: () => Result): Result {
    return this.#store.transaction(work);
  }

  afterRollback(undo: () => void): void {
    this.#store.afterRollback(undo);
  }

  /** Stores a new agent, queued for its first run. */
  create(agent: Partial<AgentRow> & Pick<AgentRow, 'id'>): void {
    const now = new Date().toISOString();
    const blank = {state: 'pending', reason: 'queued', activity: 'unknown', resume_on_up: 0};
    this.together(() => {
      this.#store.insert('agents', {...blank, ...agent, state_since: now, created_at: now});
      this.queueRun(agent.id, 'spawn');
    });
  }

  update(id: string, change: AgentChange): void {
    const ofNewIntent = change.intent && {intent_since: new Date().toISOString(), intent_reason: null};
    this.#store.update('agents', id, {...ofNewIntent, ...change});
    this.#announce(id);
  }

  /** The one function that writes an agent's state. A new state goes into the feed in the same transaction. */
  changeState(id: string, state: AgentState, reason: string, change: AgentChange = {}): void {
    const agent = this.get(id);
    if (!mayChange(agent.state, state)) {
      throw new Refusal('agent_invalid_state', `${agent.name} is ${agent.state}, and cannot become ${state}`, {
        guidance: `See \`caco agent status ${id}\`.`,
      });
    }
    this.together(() => {
      const isNew = state !== agent.state;
      this.#store.update('agents', id, {
        ...change,
        state,
        reason,
        ...(isNew && {state_since: new Date().toISOString()}),
      });
      if (isNew) this.tell(agent, `agent.${state}`, `${state}: ${reason}`);
      this.#announce(id);
    });
  }

  /** Puts a line about the agent in the feed. */
  tell({id, name, project}: Pick<AgentRow, 'id' | 'name' | 'project'>, kind: FeedKind, text: string): void {
    this.#feed.append(kind, `${name} ${text}`, {agentId: id, project});
  }

  warnings(id: string): string[] {
    return JSON.parse(this.get(id).warnings) as string[];
  }

  warn(id: string, warning: string): void {
    if (this.warnings(id).includes(warning)) return;
    this.together(() => {
      this.update(id, {warnings: JSON.stringify([...this.warnings(id), warning])});
      this.tell(this.get(id), 'agent.warning', `warning: ${warning}`);
    });
  }

  dropWarning(id: string, warning: string): void {
    this.update(id, {warnings: JSON.stringify(this.warnings(id).filter((other) => other !== warning))});
  }

  runsWhere(condition: string, ...values: string[]): RunRow[] {
    return this.#store.all<RunRow>(`SELECT * FROM runs WHERE ${condition} ORDER BY rowid`, ...values);
  }

  /** The agent's latest run. */
  runOf(id: string): RunRow {
    const [run] = this.runsWhere('id = (SELECT run_id FROM agents WHERE id = ?)', id);
    if (!run) throw new Error(`The store has no run of agent ${id}`);
    return run;
  }

  queueRun(id: string, kind: RunRow['kind']): void {
    const number = this.runsWhere('agent_id = ?', id).length + 1;
    const run = {id: newId(), agent_id: id, number, kind, phase: 'queued', requested_at: new Date().toISOString()};
    this.#store.insert('runs', run);
    this.update(id, {run_id: run.id});
  }

  updateRun(run: RunRow, change: Partial<RunRow>): void {
    this.#store.update('runs', run.id, change);
    this.#announce(run.agent_id);
  }

  #announce(id: string): void {
    this.#unfinished = undefined;
    this.#unchanged.delete(id);
    this.#store.afterCommit(() => this.emit('changed', id));
  }
}
