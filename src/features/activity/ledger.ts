import {EventEmitter} from 'node:events';
import type {Output} from '../../../daemon-client/catalog/index.ts';
import type {Agent} from '../../../daemon-client/records/agent.ts';
import type {Context, Usage} from '../../../daemon-client/records/usage.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import type {Store} from '../../platform/store/store.ts';
import type {UsageReading} from '../../platform/usage/usage.ts';
import {totalUsage, type UsageSums} from './pricing.ts';

const SUMS = `usage.model, sum(input) AS input, sum(output) AS output, sum(cache_read) AS cache_read,
  sum(cache_write) AS cache_write, sum(cost) AS cost FROM usage JOIN agents ON agents.id = agent_id`;
const BY_PRICE = 'usage.model, cost IS NULL';

type Spending = Pick<Agent, 'usage' | 'context'>;
type DetailedSums = UsageSums & {agent_id: string; name: string; project: string; day: string};

/** The day in the daemon's own time zone, as `2030-01-31`. */
export function dayOf(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** The tokens and cost of every request that an agent has made. */
export class Ledger extends EventEmitter<{changed: [agentId: string]}> {
  readonly #store: Store;
  readonly #config: LiveConfig;
  readonly #spending = new Map<string, Spending>();

  constructor(store: Store, config: LiveConfig) {
    super();
    this.#store = store;
    this.#config = config;
    config.on('reloaded', () => {
      const priced = [...this.#spending].filter(([, {usage}]) => usage).map(([id]) => id);
      this.#spending.clear();
      for (const id of priced) this.emit('changed', id);
    });
  }

  /** Where the last reading of this transcript stopped. */
  cursor(agentId: string, path: string): string | null {
    const sql = 'SELECT cursor FROM transcripts WHERE agent_id = ? AND path = ?';
    return this.#store.get<{cursor: string}>(sql, agentId, path)?.cursor ?? null;
  }

  record(agentId: string, path: string, {entries, context, cursor}: UsageReading): void {
    this.#store.transaction(() => {
      this.#insert(agentId, entries);
      this.#store.run(
        `INSERT INTO transcripts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET path = excluded.path,
         cursor = excluded.cursor, context = coalesce(excluded.context, iif(path = excluded.path, context, NULL))`,
        ...[agentId, path, cursor, context ? JSON.stringify(context) : null],
      );
    });
    this.#spending.delete(agentId);
    if (entries.length > 0 || context) this.emit('changed', agentId);
  }

  /** For a transcript other than the agent's own. A request that both hold is counted once. */
  add(agentId: string, entries: UsageReading['entries']): void {
    this.#insert(agentId, entries);
    this.#spending.delete(agentId);
    if (entries.length > 0) this.#store.afterCommit(() => this.emit('changed', agentId));
  }

  /** As `add` takes them, on another node. */
  entriesOf(agentId: string): UsageReading['entries'] {
    return this.#store.all(
      `SELECT key, day || 'T12:00' AS at, model, input, output, cache_read AS cacheRead, cache_write AS cacheWrite, cost
       FROM usage WHERE agent_id = ?`,
      agentId,
    );
  }

  spendingOf(agentId: string): Spending {
    const spending = this.#spending.get(agentId) ?? this.#readSpending(agentId);
    this.#spending.set(agentId, spending);
    return spending;
  }

  today(project?: string): Usage {
    const sql = `SELECT ${SUMS} WHERE day = ? AND project = coalesce(?, project) GROUP BY ${BY_PRICE}`;
    return this.#total(this.#store.all<UsageSums>(sql, dayOf(new Date()), project ?? null));
  }

  report(days: number, project: string | undefined): Output<'cost'> {
    const first = new Date();
    first.setDate(first.getDate() - days + 1);
    const sums = this.#store.all<DetailedSums>(
      `SELECT agent_id, name, project, day, ${SUMS} WHERE day >= ? AND project = coalesce(?, project)
       GROUP BY agent_id, day, ${BY_PRICE} ORDER BY day, agents.rowid`,
      ...[dayOf(first), project ?? null],
    );
    const by = <Heading>(key: 'agent_id' | 'project' | 'day', heading: (first: DetailedSums) => Heading) => {
      const groups = new Map<string, [DetailedSums, ...DetailedSums[]]>();
      for (const sum of sums) groups.set(sum[key], [sum, ...(groups.get(sum[key]) ?? [])]);
      return [...groups.values()].map((group) => ({...heading(group[0]), ...this.#total(group)}));
    };
    return {
      total: this.#total(sums),
      agents: by('agent_id', (sum) => ({
        agent_id: sum.agent_id,
        name: sum.name,
        project: sum.project,
        context: this.spendingOf(sum.agent_id).context,
      })),
      projects: by('project', (sum) => ({project: sum.project})),
      days: by('day', ({day}) => ({day})),
    };
  }

  #insert(agentId: string, entries: UsageReading['entries']): void {
    for (const {key, at, model, input, output, cacheRead, cacheWrite, cost} of entries) {
      const values = [agentId, key, dayOf(new Date(at)), model, input, output, cacheRead, cacheWrite, cost];
      this.#store.run('INSERT OR REPLACE INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)', ...values);
    }
  }

  #readSpending(agentId: string): Spending {
    const sums = this.#store.all<UsageSums>(`SELECT ${SUMS} WHERE agent_id = ? GROUP BY ${BY_PRICE}`, agentId);
    const sql = 'SELECT context FROM transcripts WHERE agent_id = ?';
    const context = this.#store.get<{context: string | null}>(sql, agentId)?.context;
    return {
      usage: sums.length > 0 ? this.#total(sums) : null,
      context: context ? (JSON.parse(context) as Context) : null,
    };
  }

  #total(sums: readonly UsageSums[]): Usage {
    return totalUsage(sums, this.#config.current.prices);
  }
}
