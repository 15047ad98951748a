import {EventEmitter} from 'node:events';
import type {ChildOutcome, Delegation} from '../../../../daemon-client/records/child.ts';
import type {ChildLogEntry} from '../../../../daemon-client/records/herd.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import type {Store} from '../../../platform/store/store.ts';
import type {AgentRow} from '../../agents/rows.ts';

const LOG_ENTRIES = 200;
const LOG_TEXT = 300;

/** What a child was asked to do, beside its agent's row, and how far it has got. */
export interface ChildRow {
  id: string;
  /** `closing` is the stored intent to end its run. A `closed` child is no longer watched. */
  phase: 'open' | 'closing' | 'closed';
  keep_alive: number;
  /** What the task gate missed: an array of strings, as JSON. */
  missing: string;
  budget_ms: number;
  /** The time that it had left when its clock last stood still. */
  left_ms: number;
  /** Set while its clock runs. */
  deadline: string | null;
  /** The outcome that it gets unless it reports, once it has been asked to. */
  rescue: 'no_result' | 'timeout' | null;
  outcome: ChildOutcome | null;
  verdict: Delegation['verdict'];
  /** Two arrays of strings, as JSON: what came with the outcome, and what the audit found while it ran. */
  findings: string;
  tampering: string;
  question: string | null;
  /** The stamps of a question that is answered and a report that is superseded, should their files still be there. */
  spent_ask: string | null;
  spent_result: string | null;
  /** How many outcomes it has had. */
  round: number;
  /** The message that tells its parent of the latest. */
  wake_id: string | null;
  /** The latest run that has been told of the task. */
  run_id: string;
  /** It was blocked when its parent ended, so it may finish. */
  outlives_parent: number;
  taken: number;
  settled_at: string | null;
}

export const listIn = (json: string) => JSON.parse(json) as string[];

/** It has work left, even if that waits for an answer. */
export function isAtWork({phase, outcome}: ChildRow): boolean {
  return phase === 'open' && (outcome === null || outcome === 'blocked');
}

export function findingsOf({findings, tampering}: ChildRow): string[] {
  return [...listIn(tampering), ...listIn(findings)];
}

export function delegationOf(child: ChildRow, {name}: AgentRow): Delegation {
  const {outcome, verdict, question, deadline, settled_at} = child;
  return {
    ...{policy: 'herd', label: name, outcome, verdict, findings: findingsOf(child), question, deadline, settled_at},
    keep_alive: Boolean(child.keep_alive),
    taken: Boolean(child.taken),
  };
}

export class HerdTable extends EventEmitter<{changed: [id: string]}> {
  readonly #store: Store;
  #watched: readonly ChildRow[] | undefined;

  constructor(store: Store) {
    super();
    // Each caller that waits for an outcome listens.
    this.setMaxListeners(0);
    this.#store = store;
  }

  /** The children that are not closed. Each tick asks for them, so they are kept. */
  watched(): readonly ChildRow[] {
    return (this.#watched ??= this.#store.all<ChildRow>("SELECT * FROM herd_children WHERE phase != 'closed'"));
  }

  get(id: string): ChildRow {
    const child = this.#store.get<ChildRow>('SELECT * FROM herd_children WHERE id = ?', id);
    if (!child) throw new Error(`The store has no child ${id}`);
    return child;
  }

  add(child: Pick<ChildRow, 'id' | 'keep_alive' | 'missing' | 'budget_ms' | 'run_id'>): void {
    this.#store.insert('herd_children', {...child, left_ms: child.budget_ms});
    this.#store.insert('herd_reports', {id: child.id});
    this.#announce(child.id);
  }

  update(id: string, change: Partial<ChildRow>): void {
    this.#store.update('herd_children', id, change);
    this.#announce(id);
  }

  /** Its report as it was at its outcome, and its log, oldest first. */
  reportOf(id: string): {result: string | null; log: ChildLogEntry[]} {
    const row = this.#store.get<{result: string | null; log: string}>('SELECT * FROM herd_reports WHERE id = ?', id);
    return {result: row?.result ?? null, log: JSON.parse(row?.log ?? '[]') as ChildLogEntry[]};
  }

  keepResult(id: string, result: string | null): void {
    this.#store.update('herd_reports', id, {result});
  }

  note(id: string, event: string, text = ''): void {
    const entry = {at: new Date().toISOString(), event, text: oneLine(text.slice(0, LOG_TEXT))};
    this.#store.update('herd_reports', id, {
      log: JSON.stringify([...this.reportOf(id).log, entry].slice(-LOG_ENTRIES)),
    });
    this.#announce(id);
  }

  #announce(id: string): void {
    this.#watched = undefined;
    this.#store.afterCommit(() => this.emit('changed', id));
  }
}
