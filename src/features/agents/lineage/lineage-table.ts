import type {LineageRecord} from '../../../../daemon-client/records/lineage.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import type {Store} from '../../../platform/store/store.ts';

const RECORD = 'transition, source, reason, at, from_agent_id, to_agent_id, decision_point_id';
const LONGEST_REASON = 300;
/** Every client holds every agent's record, so that has only this many besides the agent's origin. */
const RECENT = 4;

export type LineageSource = 'operator' | 'supervisor' | 'landing';

export interface LineageEntry {
  transition: LineageRecord['transition'];
  /** The agent that was resumed, forked or retried, or the predecessor. */
  from: string;
  /** The successor. Without one, the agent has kept its identity. */
  to?: string;
  source: LineageSource;
  reason: string;
  decisionPoint?: string | undefined;
}

/** Where each agent came from. Records are added, and never changed. */
export class LineageTable {
  /** Each is called in the transaction that stores a successor. */
  readonly successionSteps: ((entry: LineageEntry & {to: string}) => void)[] = [];
  readonly #store: Store;
  readonly #announce: (id: string) => void;

  constructor(store: Store, announce: (id: string) => void) {
    this.#store = store;
    this.#announce = announce;
  }

  /** Call it in the transaction of the change that it tells of. */
  record({transition, from, to = from, source, reason, decisionPoint}: LineageEntry): void {
    this.#store.insert<LineageRecord>('lineage', {
      transition,
      source,
      reason: [...oneLine(reason)].slice(0, LONGEST_REASON).join(''),
      at: new Date().toISOString(),
      from_agent_id: from,
      to_agent_id: to,
      decision_point_id: decisionPoint ?? null,
    });
    if (to !== from) for (const step of this.successionSteps) step({transition, from, to, source, reason});
    this.#store.afterCommit(() => [from, to].forEach(this.#announce));
  }

  /** The record by which the agent came to be, unless it was simply spawned. */
  originOf(id: string): LineageRecord | undefined {
    const sql = `SELECT ${RECORD} FROM lineage WHERE to_agent_id = ? AND from_agent_id != to_agent_id`;
    return this.#store.get<LineageRecord>(sql, id);
  }

  /** The records that name its successors, oldest first. */
  successionsOf(id: string): LineageRecord[] {
    const sql = `SELECT ${RECORD} FROM lineage WHERE from_agent_id = ? AND from_agent_id != to_agent_id ORDER BY seq`;
    return this.#store.all<LineageRecord>(sql, id);
  }

  /** Its origin, and the latest of what has happened to it since. */
  summaryOf(id: string): LineageRecord[] {
    const origin = this.originOf(id);
    const sql = `SELECT ${RECORD} FROM lineage WHERE from_agent_id = ? ORDER BY seq DESC LIMIT ${RECENT}`;
    return [...(origin ? [origin] : []), ...this.#store.all<LineageRecord>(sql, id).reverse()];
  }

  /** Oldest first. */
  ancestorsOf(id: string): string[] {
    const ancestors: string[] = [];
    for (let origin = this.originOf(id); origin; origin = this.originOf(origin.from_agent_id)) {
      ancestors.unshift(origin.from_agent_id);
    }
    return ancestors;
  }

  /** Its ancestors, itself and its descendants, each after its predecessor. */
  chainOf(id: string): string[] {
    const descent = [id];
    for (const member of descent) descent.push(...this.successionsOf(member).map(({to_agent_id: to}) => to));
    return [...this.ancestorsOf(id), ...descent];
  }

  /** Every record by which one of these agents came to be or went on, oldest first. */
  recordsOf(ids: readonly string[]): LineageRecord[] {
    const sql = `SELECT ${RECORD} FROM lineage WHERE to_agent_id IN (SELECT value FROM json_each(?)) ORDER BY seq`;
    return this.#store.all<LineageRecord>(sql, JSON.stringify(ids));
  }
}
