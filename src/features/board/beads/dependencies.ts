import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Store} from '../../../platform/store/store.ts';
import type {BeadTable} from './bead-table.ts';
import type {BeadRow} from './rows.ts';

const LONGEST_CYCLE_SHOWN = 12;

/** What must close before what. Call these inside a transaction, which a refusal undoes. */
export class Dependencies {
  readonly #store: Store;
  readonly #beads: BeadTable;

  constructor(store: Store, beads: BeadTable) {
    this.#store = store;
    this.#beads = beads;
  }

  /** `added` and `removed` are IDs in the bead's own project. */
  edit(bead: BeadRow, added: readonly string[], removed: readonly string[] = []): BeadRow {
    for (const id of removed) this.unlink(bead.key, this.#find(bead, id).key);
    for (const id of added) {
      const needed = this.#find(bead, id);
      const way = this.#wayBetween(needed, bead.key);
      if (way) throw cycleRefusal([bead.id, ...way]);
      this.link(bead.key, needed.key);
    }
    return this.#beads.recount(bead.key);
  }

  /** Its caller looks for cycles, and has the bead recounted. */
  link(key: number, needs: number): void {
    this.#store.run('INSERT OR IGNORE INTO bead_dependencies VALUES (?, ?)', key, needs);
  }

  unlink(key: number, needs: number): void {
    this.#store.run('DELETE FROM bead_dependencies WHERE bead = ? AND needs = ?', key, needs);
  }

  #find({project}: BeadRow, id: string): BeadRow {
    const [found] = this.#beads.where('id = ? AND project = ?', id, project);
    if (found) return found;
    throw new Refusal('bead_not_found', `${project} has no bead ${id} to depend on`, {
      guidance: '`caco bd list` shows them.',
    });
  }

  /** The IDs along the shortest chain of dependencies from one bead to another, if there is one. */
  #wayBetween(start: BeadRow, goal: number): string[] | undefined {
    type Step = {id: string; from: Step | undefined};
    const reached = new Map<number, Step>([[start.key, {id: start.id, from: undefined}]]);
    for (const [key, step] of reached) {
      if (key === goal) break;
      for (const next of this.#beads.dependenciesOf(key)) {
        if (!reached.has(next.key)) reached.set(next.key, {id: next.id, from: step});
      }
    }
    const way: string[] = [];
    for (let step = reached.get(goal); step; step = step.from) way.push(step.id);
    return way.length > 0 ? way.reverse() : undefined;
  }
}

/** `cycle` begins and ends with the same ID. */
export function cycleRefusal(cycle: readonly string[]): Refusal {
  const shown = cycle.length > LONGEST_CYCLE_SHOWN ? [...cycle.slice(0, LONGEST_CYCLE_SHOWN), '…', cycle[0]] : cycle;
  return new Refusal('bead_cycle', `That would make a cycle: ${shown.join(' → ')}`, {
    guidance: 'Take one of these dependencies out: `caco bd update ID --remove-dependency OTHER`.',
    cycle,
  });
}
