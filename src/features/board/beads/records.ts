import type {Bead, BeadDetail, BeadEvent, Card} from '../../../../daemon-client/records/bead.ts';
import type {Rulebook} from '../rulebook.ts';
import type {BeadTable} from './bead-table.ts';
import {movesFrom} from './moves.ts';
import {labelsOf, type BeadEventRow, type BeadRow} from './rows.ts';

const BLOCKERS_NAMED = 3;

/** Beads as clients see them. */
export class BeadRecords {
  /** Each may say what a bead waits for, such as the stand. Its holder may then end a turn without moving it. */
  readonly waits: ((bead: BeadRow) => string | undefined)[] = [];
  /** Each may say what has become of a bead that is in a queue, or held. */
  readonly remarks: ((bead: BeadRow) => string | undefined)[] = [];
  readonly #beads: BeadTable;
  readonly #rulebook: Rulebook;

  constructor(beads: BeadTable, rulebook: Rulebook) {
    this.#beads = beads;
    this.#rulebook = rulebook;
  }

  card(bead: BeadRow): Card {
    const {id, project, title, status, queue, priority, assignee, holder_id, fence, agent_id, head} = bead;
    const dependencies = this.#beads.dependenciesOf(bead.key);
    const blockedBy = dependencies.flatMap((other) => (other.status === 'closed' ? [] : other.id));
    return {
      ...{id, project, title, status, queue, priority, labels: labelsOf(bead), assignee, holder_id, fence, agent_id},
      ...{dependencies: dependencies.map((other) => other.id), blocked_by: blockedBy},
      ...{reason: this.#reason(bead, blockedBy), head, commit: bead.landed_commit},
      ...{created_at: bead.created_at, updated_at: bead.updated_at, closed_at: bead.closed_at},
    };
  }

  whole(bead: BeadRow): Bead {
    return {...this.card(bead), description: bead.description};
  }

  detail(bead: BeadRow): BeadDetail {
    return {
      ...this.whole(bead),
      dependents: this.#beads.dependentsOf(bead.key).map(({id}) => id),
      moves: movesFrom(bead, this.#rulebook.of(bead.project)),
      history: this.#beads.historyOf(bead.key).map(eventRecord),
    };
  }

  waitOf(bead: BeadRow): string | undefined {
    return this.waits.map((wait) => wait(bead)).find(Boolean);
  }

  #reason(bead: BeadRow, blockedBy: readonly string[]): string {
    if (bead.status === 'closed') return bead.outcome ?? 'closed';
    const remark = this.waitOf(bead) ?? this.remarks.map((remarkOn) => remarkOn(bead)).find(Boolean);
    if (remark) return remark;
    if (blockedBy.length > 0) {
      const more = blockedBy.length - BLOCKERS_NAMED;
      return `waits for ${blockedBy.slice(0, BLOCKERS_NAMED).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
    }
    if (bead.status === 'in_progress') return bead.assignee ? `held by ${bead.assignee}` : 'in progress';

    const queue = this.#rulebook.of(bead.project).queues.get(bead.queue);
    if (!queue) return `the settings no longer have the queue ${bead.queue}`;
    return queue.owners.length > 0 ? `ready for ${queue.owners.join(', ')}` : 'ready';
  }
}

function eventRecord({seq, at, kind, actor, queue, text, result, commit_id, on_stand}: BeadEventRow): BeadEvent {
  return {seq, at, kind, actor, queue, text, result, commit: commit_id, on_stand: Boolean(on_stand)};
}
