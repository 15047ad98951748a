import type {Output, ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import type {Queue} from '../../../../daemon-client/records/bead.ts';
import type {BoardRules} from '../../../platform/config/board-rules.ts';
import type {Store, Value} from '../../../platform/store/store.ts';
import type {BeadTable} from './bead-table.ts';
import type {BeadRecords} from './records.ts';
import {READY, type BeadRow} from './rows.ts';

type Filters = Partial<Pick<ParsedInput<'bd.list'>, 'queue' | 'label' | 'status' | 'assignee' | 'search' | 'limit'>>;

interface Count extends Pick<BeadRow, 'queue' | 'status'> {
  blocked: number;
  count: number;
}

const CONDITIONS = {
  queue: 'queue = ?',
  status: 'status = ?',
  assignee: 'assignee = ? COLLATE NOCASE',
  label: 'EXISTS (SELECT 1 FROM json_each(labels) WHERE value = ? COLLATE NOCASE)',
  search: "instr(lower(id || ' ' || title || ' ' || labels || ' ' || coalesce(assignee, '')), lower(?)) > 0",
};

/** Reads many beads. Without a filter, a page comes from an index and a count from `bead_counts`, whatever the board's size. */
export class Listing {
  readonly #store: Store;
  readonly #beads: BeadTable;
  readonly #records: BeadRecords;

  constructor(store: Store, beads: BeadTable, records: BeadRecords) {
    this.#store = store;
    this.#beads = beads;
    this.#records = records;
  }

  list(project: string, filters: Filters): BeadRow[] {
    const [condition, ...values] = selection(project, filters);
    return this.#beads.where(
      `${condition} ORDER BY status = 'closed', priority, key LIMIT ?`,
      ...values,
      filters.limit ?? -1,
    );
  }

  ready(project: string, filters: Filters): BeadRow[] {
    const [condition, ...values] = selection(project, filters);
    return this.#beads.where(
      `${condition} AND ${READY} ORDER BY priority, key LIMIT ?`,
      ...values,
      filters.limit ?? -1,
    );
  }

  queuesWithWork(project: string): string[] {
    return [...new Set(this.#counts(project).flatMap(({queue, status}) => (status === 'closed' ? [] : queue)))];
  }

  countReady(project: string, queues: readonly string[]): number {
    return sum(this.#counts(project).filter((row) => isReady(row) && queues.includes(row.queue)));
  }

  unclosed(): number {
    return sum(this.#store.all<Count>("SELECT count FROM bead_counts WHERE status != 'closed'"));
  }

  status(project: string, rules: BoardRules): Output<'bd.status'> {
    const counts = this.#counts(project);
    const ofStatus = (wanted: BeadRow['status']) => sum(counts.filter(({status}) => status === wanted));
    return {
      ...{project, open: ofStatus('open'), in_progress: ofStatus('in_progress'), closed: ofStatus('closed')},
      ready: sum(counts.filter(isReady)),
      blocked: sum(counts.filter(({status, blocked}) => blocked && status !== 'closed')),
      queues: this.#queues(project, rules),
      problems: rules.problems,
    };
  }

  board(project: string, rules: BoardRules, page: ParsedInput<'bd.board'>): Output<'bd.board'> {
    const columns = this.#queues(project, rules).map((queue) => {
      const [condition, ...values] = selection(project, {queue: queue.name, search: page.search || undefined});
      const offset = queue.name === page.queue ? page.offset : 0;
      const order =
        queue.kind === 'closed' ? "AND status = 'closed' ORDER BY closed_at DESC" : 'ORDER BY status, priority, key';
      const beads = this.#beads.where(`${condition} ${order} LIMIT ? OFFSET ?`, ...values, page.limit, offset);
      const found =
        page.search && this.#store.all<Count>(`SELECT count(*) AS count FROM beads WHERE ${condition}`, ...values);
      return {
        ...queue,
        ...(found && {count: sum(found)}),
        offset,
        cards: beads.map((bead) => this.#records.card(bead)),
      };
    });
    return {project, default_queue: rules.defaultQueue, columns, problems: rules.problems};
  }

  /** A queue that the settings no longer have is shown for as long as it holds a bead. */
  #queues(project: string, {queues}: BoardRules): Queue[] {
    const counts = this.#counts(project);
    return [...new Set([...queues.keys(), ...counts.map(({queue}) => queue)])].map((name) => {
      const own = counts.filter(({queue}) => queue === name);
      const {owners = [], kind = 'work', isBuiltIn = false} = queues.get(name) ?? {};
      const isClosed = own.every(({status}) => status === 'closed');
      return {name, owners, kind: kind === 'closed' && !isClosed ? 'work' : kind, built_in: isBuiltIn, count: sum(own)};
    });
  }

  #counts(project: string): Count[] {
    return this.#store.all<Count>('SELECT * FROM bead_counts WHERE project = ? AND count > 0', project);
  }
}

function selection(project: string, filters: Filters): [condition: string, ...values: Value[]] {
  const given = (Object.keys(CONDITIONS) as (keyof typeof CONDITIONS)[]).filter((key) => filters[key] !== undefined);
  const condition = ['project = ?', ...given.map((key) => CONDITIONS[key])].join(' AND ');
  return [condition, project, ...given.map((key) => String(filters[key]))];
}

function isReady({status, blocked}: Count): boolean {
  return status === 'open' && !blocked;
}

function sum(counts: readonly Pick<Count, 'count'>[]): number {
  return counts.reduce((total, {count}) => total + count, 0);
}
