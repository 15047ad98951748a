import {EventEmitter} from 'node:events';
import {existsSync} from 'node:fs';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {Diff} from '../../../daemon-client/records/diff.ts';
import {git} from '../../platform/git/git.ts';
import {KeyedQueue} from '../../platform/process/keyed-queue.ts';
import type {Store} from '../../platform/store/store.ts';
import {canonicalFolder, rememberedTarget, targetRef, updateCanonical} from './canonical.ts';
import type {CheckoutRow} from './checkout-row.ts';
import {fetchBranches, fetchedTarget, isMassDeletion, takeCheckpoint, uncommittedIn} from './checkpoint.ts';
import {cloneCheckout} from './clone.ts';
import {compare, spanBetween, type DiffView, type Span} from './comparison.ts';
import {diffBase, upstreamOf, withLanding, type Landed} from './diff-base.ts';
import {changedFiles, sumOf} from './diff.ts';
import {KeptCheckpoints, TURN} from './kept-checkpoints.ts';
import type {ProjectRow} from './projects.ts';
import {SeenFiles} from './seen-files.ts';

/** `new` is what has changed since the operator last looked. */
export type DiffScope = 'unlanded' | 'new' | {turn: number};

/** The checkouts and their checkpoints. Work on one checkout takes turns. */
export class Checkouts extends EventEmitter<{changed: [id: string]}> {
  readonly kept: KeptCheckpoints;
  readonly seen: SeenFiles;
  readonly #store: Store;
  readonly #stateFolder: string;
  readonly #turns = new KeyedQueue();

  constructor(store: Store, stateFolder: string) {
    super();
    this.kept = new KeptCheckpoints(store);
    this.seen = new SeenFiles(store);
    this.#store = store;
    this.#stateFolder = stateFolder;
  }

  get(id: string): CheckoutRow {
    const row = this.#store.get<CheckoutRow>('SELECT * FROM checkouts WHERE id = ?', id);
    if (!row) throw new Error(`The store has no checkout ${id}`);
    return row;
  }

  /** Records a checkout, which `make` will put on disk. */
  plan(
    project: ProjectRow,
    plan: Pick<CheckoutRow, 'id' | 'type' | 'folder' | 'branch' | 'target'> & Partial<CheckoutRow>,
  ): void {
    const canonical = canonicalFolder(this.#stateFolder, project.id, project.remote);
    this.#store.insert('checkouts', {canonical, remote: project.remote, source_path: project.path, ...plan});
  }

  /** It was made, and somebody has since removed its folder. */
  wasDeleted(id: string): boolean {
    const {base_commit, last_checkpoint, folder} = this.get(id);
    return base_commit !== null && last_checkpoint !== null && !existsSync(folder);
  }

  /** Makes the folder unless it is there: from the target at first, later from its restore point. Resolves to warnings. */
  make(id: string, signal: AbortSignal): Promise<string[]> {
    return this.#turns.run(id, async () => {
      const checkout = this.get(id);
      if (existsSync(checkout.folder)) return [];
      if (checkout.restore_point) {
        const warnings = await cloneCheckout(checkout, `${checkout.restore_point}^`, signal);
        await this.#checkpoint(id);
        return warnings;
      }

      const {canonical, remote, target} = checkout;
      await updateCanonical(canonical, remote, target).catch(async (error: unknown) => {
        // The operator has been warned at the spawn that a remote is out of reach.
        if (checkout.source_path || !(await rememberedTarget(canonical, target))) throw error;
      });
      const commit = await git(['--git-dir', canonical, 'rev-parse', targetRef(target)]);
      this.#store.update('checkouts', id, {base_commit: commit});
      const warnings = await cloneCheckout(this.get(id), commit, signal);
      await this.#checkpoint(id);
      return warnings;
    });
  }

  /** Takes a checkpoint and counts the changes again. Resolves to whether anything had changed. */
  refresh(id: string): Promise<boolean> {
    return this.#turns.run(id, async () => this.get(id).last_checkpoint !== (await this.#checkpoint(id)));
  }

  /** Takes a checkpoint now, and resolves to it. */
  async current(id: string): Promise<string> {
    this.refuseIfPruned(id);
    const isMade = this.get(id).last_checkpoint !== null || existsSync(this.get(id).folder);
    const checkpoint = isMade && (await this.#turns.run(id, () => this.#checkpoint(id)));
    if (checkpoint) return checkpoint;
    throw new Refusal('checkout_missing', 'The agent has no checkout yet', {guidance: 'It gets one when it starts.'});
  }

  /**
   * Takes a checkpoint that later ones do not replace. An `automatic` one refuses a mass deletion, and keeps the work
   * as it was before that. Resolves to whether it did so.
   */
  keep(id: string, reason: string, {automatic = false} = {}): Promise<boolean> {
    return this.#turns.run(id, async () => {
      const latest = await this.#checkpoint(id);
      const checkout = this.get(id);
      if (!latest || checkout.pruned_at) return false;

      const commit = automatic ? (checkout.restore_point ?? latest) : latest;
      if (commit !== checkout.restore_point) this.#store.update('checkouts', id, {restore_point: commit});
      if (reason !== TURN) await fetchBranches(checkout);
      await this.kept.add(checkout, commit, reason);
      return commit !== latest;
    });
  }

  /** By default, all the work that has not landed. */
  async diff(id: string, view: DiffView = {}, scope: DiffScope = 'unlanded'): Promise<Diff> {
    const span = await this.#span(id, scope);
    return compare(this.get(id).canonical, span, {...view, seen: this.seen.of(id)});
  }

  noteLook(id: string, checkpoint: string): void {
    this.#store.update('checkouts', id, {looked_at: checkpoint});
  }

  noteRebase(id: string, onto: string): void {
    this.#store.update('checkouts', id, {upstream: onto});
  }

  /** Call `recount` once this has been committed. */
  noteLanding(id: string, landed: Landed): void {
    this.#store.update('checkouts', id, {landed: withLanding(this.get(id), landed)});
  }

  /** Counts the changes again, for when the files are the same and more or less of them has landed. */
  recount(id: string): Promise<void> {
    return this.#turns.run(id, async () => {
      const checkout = this.get(id);
      if (!checkout.last_checkpoint || checkout.pruned_at) return;
      this.#save(id, await countsAt(checkout, checkout.last_checkpoint));
    });
  }

  refuseIfPruned(id: string): void {
    if (this.get(id).pruned_at === null) return;
    throw new Refusal('checkout_pruned', "The agent's checkout has been pruned", {guidance: 'Start a new agent.'});
  }

  async #span(id: string, scope: DiffScope): Promise<Span> {
    this.refuseIfPruned(id);
    if (typeof scope === 'object') return this.kept.spanOfTurn(this.get(id), scope.turn);

    const checkpoint = await this.current(id);
    const checkout = this.get(id);
    if (scope === 'new' && checkout.looked_at) return spanBetween(checkout, checkout.looked_at, checkpoint);
    return {from: await diffBase(checkout, checkpoint), to: checkpoint};
  }

  /** A checkout that is not on disk stays at its last checkpoint. */
  async #checkpoint(id: string): Promise<string | null> {
    const checkout = this.get(id);
    if (checkout.pruned_at || !existsSync(checkout.folder)) return checkout.last_checkpoint;

    const commit = await takeCheckpoint(checkout);
    if (commit === checkout.last_checkpoint) return commit;
    const [counts, uncommitted, upstream] = await Promise.all([
      countsAt(checkout, commit),
      uncommittedIn(checkout, commit),
      fetchedTarget(checkout).then((fetched) => upstreamOf(checkout, commit, fetched)),
    ]);
    const restorePoint = isMassDeletion(uncommitted) ? checkout.restore_point : commit;
    const news = upstream !== checkout.upstream && {upstream};
    this.#save(id, {...counts, ...news, last_checkpoint: commit, restore_point: restorePoint});
    return commit;
  }

  #save(id: string, change: Partial<CheckoutRow>): void {
    this.#store.update('checkouts', id, change);
    this.emit('changed', id);
  }
}

async function countsAt(checkout: CheckoutRow, checkpoint: string): Promise<Partial<CheckoutRow>> {
  const {files, added, removed} = sumOf(
    await changedFiles(checkout.canonical, await diffBase(checkout, checkpoint), checkpoint),
  );
  return {files_changed: files, lines_added: added, lines_removed: removed};
}
