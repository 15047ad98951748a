import {randomUUID} from 'node:crypto';
import {existsSync} from 'node:fs';
import type {Store} from '../../platform/store/store.ts';
import type {ItemRow, RunRow, SetRow} from './rows.ts';
import {setFolder} from './runs/run-files.ts';
import type {RunTable} from './runs/run-table.ts';
import type {Sets} from './sets.ts';

const SETS_SHARED = 20;

/** A set as another node has it, with the runs that it made itself. */
export interface SharedSet {
  set: SetRow;
  items: ItemRow[];
  runs: RunRow[];
}

interface Needs {
  stateFolder: string;
  store: Store;
  sets: Sets;
  runs: RunTable;
}

/** Sets and the state of their runs travel between nodes. Logs do not, and nothing here starts a run. */
export class Exchange {
  /** Changes whenever what `offer` gives may have. */
  version = randomUUID();
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
    needs.sets.on('changed', () => (this.version = randomUUID()));
    needs.runs.on('changed', () => (this.version = randomUUID()));
  }

  offer(): SharedSet[] {
    const {sets, runs} = this.#needs;
    return sets
      .newest(SETS_SHARED)
      .map((set) => ({set, items: sets.itemsOf(set.id), runs: runs.where('set_id = ? AND node IS NULL', set.id)}));
  }

  take(node: string, shared: readonly SharedSet[]): void {
    const {store, sets} = this.#needs;
    for (const one of shared) if (store.transaction(() => this.#merge(node, one))) sets.emit('changed', one.set.id);
  }

  /** A run's end would never be heard of from a node that is forgotten. Should that come back, it says what is so. */
  giveUpOnAllBut(nodes: readonly string[]): void {
    const {runs} = this.#needs;
    for (const run of runs.where("status = 'running' AND node IS NOT NULL")) {
      if (nodes.includes(String(run.node))) continue;
      runs.end(run, {status: 'interrupted', reason: `${run.node} has left the cluster`, exit_code: null});
    }
  }

  /** Returns whether anything was new. Where two nodes gave one number to an item or a run, each keeps its own. */
  #merge(node: string, {set, items, runs}: SharedSet): boolean {
    const {stateFolder, store} = this.#needs;
    const has = (table: string, condition: string, ...values: (string | number)[]) =>
      store.get(`SELECT 1 FROM ${table} WHERE ${condition}`, ...values) !== undefined;
    const changesBefore = this.#changes();

    if (!has('suggestion_sets', 'id = ?', set.id)) {
      const {id, node: maker, scope, prompt, model, notes, created_at} = set;
      // A command that was meant for a repository must not run in whatever folder is nearest.
      const cwd = existsSync(set.cwd) ? set.cwd : setFolder(stateFolder, id);
      store.insert('suggestion_sets', {id, node: maker, scope, prompt, model, notes, cwd, created_at});
    }
    for (const {id, number, name, reason, type, args, script, command, ...rest} of items) {
      if (has('suggestions', 'set_id = ? AND number = ?', set.id, number)) continue;
      const {allow_multiple_runs, parse_error, dismissed, edited_from} = rest;
      const item = {id, set_id: set.id, number, name, reason, type, args, script, command, subject: null};
      store.insert('suggestions', {...item, allow_multiple_runs, parse_error, dismissed, edited_from});
    }
    // A run that could not be started is withdrawn, so that its item can be run again.
    for (const {id} of this.#needs.runs.where("set_id = ? AND node = ? AND status = 'running'", set.id, node)) {
      if (!runs.some((run) => run.id === id)) store.run('DELETE FROM suggestion_runs WHERE id = ?', id);
    }
    for (const {id, item_id, number, status, reason, exit_code, size, started_at, ended_at} of runs) {
      const state = {status, reason, exit_code, ended_at};
      if (has('suggestion_runs', 'id = ? AND status != ?', id, status)) store.update('suggestion_runs', id, state);
      if (
        !has('suggestions', 'id = ?', item_id) ||
        has('suggestion_runs', 'item_id = ? AND number = ?', item_id, number)
      )
        continue;
      store.insert('suggestion_runs', {id, set_id: set.id, item_id, number, size, started_at, node, ...state});
    }
    return this.#changes() !== changesBefore;
  }

  #changes(): number | undefined {
    return this.#needs.store.get<{changes: number}>('SELECT total_changes() AS changes')?.changes;
  }
}
