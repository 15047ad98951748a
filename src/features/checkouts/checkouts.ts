import {EventEmitter} from 'node:events';
import {existsSync} from 'node:fs';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {Changes} from '../../../daemon-client/records/agent.ts';
import type {ChangedFile, Diff} from '../../../daemon-client/records/diff.ts';
import {git} from '../../platform/git/git.ts';
import {KeyedQueue} from '../../platform/process/keyed-queue.ts';
import type {Store} from '../../platform/store/store.ts';
import {canonicalFolder, rememberedTarget, targetRef, updateCanonical} from './canonical.ts';
import {privateRef, type CheckoutRow} from './checkout-row.ts';
import {fetchBranches, takeCheckpoint} from './checkpoint.ts';
import {cloneCheckout} from './clone.ts';
import {changedFiles, diffBase, patchBetween, type PatchOptions} from './diff.ts';
import type {ProjectRow} from './projects.ts';

/** The checkouts and their checkpoints. Work on one checkout takes turns. */
export class Checkouts extends EventEmitter<{changed: [id: string]}> {
  readonly #store: Store;
  readonly #stateFolder: string;
  readonly #turns = new KeyedQueue();

  constructor(store: Store, stateFolder: string) {
    super();
    this.#store = store;
    this.#stateFolder = stateFolder;
  }

  get(id: string): CheckoutRow {
    const row = this.#store.get<CheckoutRow>('SELECT * FROM checkouts WHERE id = ?', id);
    if (!row) throw new Error(`The store has no checkout ${id}`);
    return row;
  }

  /** Records a checkout, which `make` will put on disk. */
  plan(project: ProjectRow, plan: Pick<CheckoutRow, 'id' | 'type' | 'folder' | 'branch' | 'target'>): void {
    const canonical = canonicalFolder(this.#stateFolder, project.id, project.remote);
    this.#store.insert('checkouts', {...plan, canonical, remote: project.remote, source_path: project.path});
  }

  /** It was made, and somebody has since removed its folder. */
  wasDeleted(id: string): boolean {
    const {base_commit, last_checkpoint, folder} = this.get(id);
    return base_commit !== null && last_checkpoint !== null && !existsSync(folder);
  }

  /** Makes the folder unless it is there: from the target at first, later from the last checkpoint. Resolves to warnings. */
  make(id: string, signal: AbortSignal): Promise<string[]> {
    return this.#turns.run(id, async () => {
      const checkout = this.get(id);
      if (existsSync(checkout.folder)) return [];
      if (checkout.last_checkpoint) return cloneCheckout(checkout, `${checkout.last_checkpoint}^`, signal);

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

  /** Takes a checkpoint that later ones do not replace. */
  keep(id: string, reason: string): Promise<void> {
    return this.#turns.run(id, async () => {
      const commit = await this.#checkpoint(id);
      if (!commit) return;
      const checkout = this.get(id);
      await fetchBranches(checkout);

      const number = this.#store.all('SELECT number FROM checkpoints WHERE checkout_id = ?', id).length + 1;
      await git(['--git-dir', checkout.canonical, 'update-ref', privateRef(checkout, `kept/${number}`), commit]);
      const at = new Date().toISOString();
      this.#store.insert('checkpoints', {checkout_id: id, number, commit_id: commit, reason, at});
    });
  }

  /** A patch limit of nothing leaves the patch out. */
  async diff(id: string, patchOptions: PatchOptions | undefined): Promise<Diff> {
    const isMade = this.get(id).last_checkpoint !== null || existsSync(this.get(id).folder);
    const checkpoint = isMade && (await this.#turns.run(id, () => this.#checkpoint(id)));
    if (!checkpoint) {
      throw new Refusal('checkout_missing', 'The agent has no checkout yet', {guidance: 'It gets one when it starts.'});
    }
    const checkout = this.get(id);
    const base = await diffBase(checkout, checkpoint);
    const [files, patch] = await Promise.all([
      changedFiles(checkout.canonical, base, checkpoint),
      patchOptions && patchBetween(checkout.canonical, base, checkpoint, patchOptions),
    ]);
    return {files, patch: '', truncated: false, ...patch, base_commit: base, checkpoint};
  }

  /** A checkout that is not on disk stays at its last checkpoint. */
  async #checkpoint(id: string): Promise<string | null> {
    const checkout = this.get(id);
    if (!existsSync(checkout.folder)) return checkout.last_checkpoint;

    const commit = await takeCheckpoint(checkout);
    if (commit === checkout.last_checkpoint) return commit;
    const changes = sum(await changedFiles(checkout.canonical, await diffBase(checkout, commit), commit));
    this.#store.update('checkouts', id, {
      last_checkpoint: commit,
      files_changed: changes.files,
      lines_added: changes.added,
      lines_removed: changes.removed,
    });
    this.emit('changed', id);
    return commit;
  }
}

function sum(files: readonly ChangedFile[]): Changes {
  return {
    files: files.length,
    added: files.reduce((total, {added}) => total + added, 0),
    removed: files.reduce((total, {removed}) => total + removed, 0),
  };
}
