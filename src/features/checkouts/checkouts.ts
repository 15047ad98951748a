import {EventEmitter} from 'node:events';
import {existsSync} from 'node:fs';
import {messageOf, Refusal} from '../../../daemon-client/errors.ts';
import type {Diff} from '../../../daemon-client/records/diff.ts';
import {oneLine} from '../../../daemon-client/text.ts';
import {git} from '../../platform/git/git.ts';
import {KeyedQueue} from '../../platform/process/keyed-queue.ts';
import type {Store} from '../../platform/store/store.ts';
import {canonicalOf, rememberedTarget, targetRef, updateCanonical} from './canonical.ts';
import type {CheckoutRow} from './checkout-row.ts';
import {
  checkpointAt,
  fetchBranches,
  fetchedTarget,
  isMassDeletion,
  takeCheckpoint,
  uncommittedIn,
} from './checkpoint.ts';
import {cloneCheckout, replaceWork} from './clone.ts';
import {compare, spanBetween, type DiffView, type Span} from './comparison.ts';
import {diffBase, upstreamOf, withLanding, type Landed} from './diff-base.ts';
import {changedFiles, sumOf} from './diff.ts';
import {holdWork, setBranches, type Work} from './foreign-work.ts';
import {isObserver} from './git-folders.ts';
import {KeptCheckpoints, TURN} from './kept-checkpoints.ts';
import {OwnFetches} from './own-fetches.ts';
import type {ProjectRow} from './projects.ts';
import {SeenFiles} from './seen-files.ts';

/** `new` is what has changed since the operator last looked. */
export type DiffScope = 'unlanded' | 'new' | {turn: number};

interface Events {
  changed: [id: string];
  prepared: [id: string];
  /** Its folder is there, and is about to be read for a checkpoint. */
  checkpointing: [id: string];
  /** A checkpoint was due, and its folder has been deleted. */
  missed: [id: string];
}

/**
 * The checkouts and their checkpoints. Work on one checkout takes turns. The clones of friend projects beside it get
 * their checkpoints when it does, and a change to one is announced as a change to it.
 */
export class Checkouts extends EventEmitter<Events> {
  readonly kept: KeptCheckpoints;
  readonly seen: SeenFiles;
  readonly #store: Store;
  readonly #stateFolder: string;
  readonly #turns = new KeyedQueue();
  readonly #ownFetches = new OwnFetches((id) => this.recount(id));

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

  friendsOf(id: string): CheckoutRow[] {
    return this.#store.all<CheckoutRow>('SELECT * FROM checkouts WHERE beside = ? ORDER BY friend', id);
  }

  /** The ID of an agent's own checkout, or of its clone of this friend project. */
  idFor({name, checkout_id: id}: {name: string; checkout_id: string}, friend: string | null | undefined): string {
    if (!friend) return id;
    const friends = this.friendsOf(id);
    const found = friends.find((checkout) => checkout.friend === friend);
    if (found?.last_checkpoint) return found.id;
    if (found) {
      const [state, guidance] = found.failure
        ? [`failed: ${oneLine(found.failure)}`, '`caco agent refresh` tries again.']
        : ['is pending', 'Wait until `caco agent status` shows it as ready.'];
      throw new Refusal('checkout_missing', `The friend ${friend} of ${name} ${state}`, {guidance});
    }
    const others = friends.length > 0 ? `It has ${friends.map((checkout) => checkout.friend).join(', ')}. ` : '';
    throw new Refusal('friend_not_found', `${name} has no friend ${friend}`, {
      guidance: `${others}\`caco agent refresh\` clones the \`friends\` in config.yaml that have \`materialize: true\`.`,
    });
  }

  /** Records a checkout, which `make` will put on disk. */
  plan(
    project: ProjectRow,
    plan: Pick<CheckoutRow, 'id' | 'type' | 'folder' | 'branch' | 'target'> & Partial<CheckoutRow>,
  ): void {
    const canonical = canonicalOf(this.#stateFolder, project);
    this.#store.insert('checkouts', {canonical, remote: project.remote, source_path: project.path, ...plan});
  }

  /** It was made, and somebody has since removed its folder. */
  wasDeleted(id: string): boolean {
    const {base_commit, last_checkpoint, folder} = this.get(id);
    return base_commit !== null && last_checkpoint !== null && !existsSync(folder);
  }

  /** Makes the folder unless it is there: from the target at first, later from its restore point. Resolves to warnings. */
  async make(id: string, signal: AbortSignal): Promise<string[]> {
    const warnings = await this.#turns.run(id, async () => {
      const checkout = this.get(id);
      if (existsSync(checkout.folder) || checkout.type === 'borrowed') return [];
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
    this.emit('prepared', id);
    return warnings;
  }

  /** Makes work that was done elsewhere the checkout's own. What it held stays as a checkpoint. Resolves to warnings. */
  async takeIn(id: string, work: Work): Promise<string[]> {
    if (isObserver(this.get(id))) return this.make(id, new AbortController().signal);
    await this.keep(id, 'replaced');
    await this.#turns.run(id, async () => {
      await setBranches(this.get(id), work);
      const {checkpoint, base_commit, upstream, landed} = work;
      const change = {base_commit, upstream, landed: JSON.stringify(landed), restore_point: checkpoint};
      this.#store.update('checkouts', id, change);
      if (existsSync(this.get(id).folder)) await replaceWork(this.get(id));
      await holdWork(this.get(id), work);
    });
    const warnings = await this.make(id, new AbortController().signal);
    await this.keep(id, 'taken in');
    return warnings;
  }

  /** Takes a checkpoint and counts the changes again. Resolves to whether anything had changed. */
  async refresh(id: string): Promise<boolean> {
    const changed = await this.#turns.run(
      id,
      async () => this.get(id).last_checkpoint !== (await this.#checkpoint(id)),
    );
    return (await this.#inFriends(id, (friend) => this.refresh(friend))) || changed;
  }

  /** As `refresh`, once the last checkpoint has been made a commit. A folder that was deleted cannot show that. */
  async noteCommit(id: string, commit: string): Promise<void> {
    await this.#turns.run(id, async () => {
      if (!this.wasDeleted(id)) return;
      const checkpoint = await checkpointAt(this.get(id), commit);
      this.#save(id, {last_checkpoint: checkpoint, restore_point: checkpoint});
    });
    await this.refresh(id);
  }

  /** Takes a checkpoint now, and resolves to it. */
  async current(id: string): Promise<string> {
    this.refuseIfPruned(id);
    const isMade = this.get(id).last_checkpoint !== null || existsSync(this.get(id).folder);
    const checkpoint = isMade && (await this.#turns.run(id, () => this.#checkpoint(id)));
    await this.#ownFetches.untilFollowed(id);
    if (checkpoint) return checkpoint;
    throw new Refusal('checkout_missing', 'The agent has no checkout yet', {guidance: 'It gets one when it starts.'});
  }

  /**
   * Takes a checkpoint that later ones do not replace. An `automatic` one refuses a mass deletion: a restore then
   * gives the work as it was before that. Resolves to whether it did so.
   */
  keep(id: string, reason: string, {automatic = false} = {}): Promise<boolean> {
    return this.#turns.run(id, async () => {
      // First, so that the friends as they were at a checkpoint are those of their own last one before it.
      await this.#inFriends(id, (friend) => this.keep(friend, reason, {automatic}));
      const latest = await this.#checkpoint(id);
      const checkout = this.get(id);
      if (!latest || checkout.pruned_at) return false;

      const commit = automatic ? (checkout.restore_point ?? latest) : latest;
      if (commit !== checkout.restore_point) this.#store.update('checkouts', id, {restore_point: commit});
      if (reason !== TURN) await fetchBranches(checkout);
      // A turn's diff, and a rewind to it, must be true to what the turn did.
      await this.kept.add(checkout, reason === TURN ? latest : commit, reason);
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
    return {from: await startOfWork(checkout, checkpoint), to: checkpoint};
  }

  /** A friend that is still being cloned, or is broken, holds nothing up. Resolves to whether any said yes. */
  async #inFriends(id: string, work: (friend: string) => Promise<boolean>): Promise<boolean> {
    let anyYes = false;
    for (const friend of this.friendsOf(id)) {
      if (!friend.last_checkpoint || friend.pruned_at || !existsSync(friend.folder)) continue;
      let failure: string | null = null;
      try {
        anyYes = (await work(friend.id)) || anyYes;
      } catch (error) {
        failure = `no checkpoint could be taken: ${messageOf(error)}`;
      }
      if (failure !== friend.failure) this.#save(friend.id, {failure});
    }
    return anyYes;
  }

  /** A checkout that is not on disk stays at its last checkpoint. */
  async #checkpoint(id: string): Promise<string | null> {
    const checkout = this.get(id);
    if (checkout.pruned_at) return checkout.last_checkpoint;
    if (!existsSync(checkout.folder)) {
      if (this.wasDeleted(id)) this.emit('missed', id);
      return checkout.last_checkpoint;
    }

    this.emit('checkpointing', id);
    const commit = await takeCheckpoint(checkout);
    if (commit === checkout.last_checkpoint) return commit;
    const [counts, uncommitted, fetched] = await Promise.all([
      countsAt(checkout, commit),
      uncommittedIn(checkout, commit),
      fetchedTarget(checkout),
    ]);
    const upstream = await upstreamOf(checkout, commit, fetched);
    this.#ownFetches.follow(checkout, fetched);
    const restorePoint = isMassDeletion(uncommitted) ? checkout.restore_point : commit;
    const news = upstream !== checkout.upstream && {upstream};
    this.#save(id, {...counts, ...news, last_checkpoint: commit, restore_point: restorePoint});
    return commit;
  }

  #save(id: string, change: Partial<CheckoutRow>): void {
    this.#store.update('checkouts', id, change);
    this.emit('changed', this.get(id).beside ?? id);
  }
}

/** What a child began with is its parent's work, and not its own. */
async function startOfWork(checkout: CheckoutRow, checkpoint: string): Promise<string> {
  return (checkout.handed_over && checkout.inherited) ?? diffBase(checkout, checkpoint);
}

async function countsAt(checkout: CheckoutRow, checkpoint: string): Promise<Partial<CheckoutRow>> {
  const {files, added, removed} = sumOf(
    await changedFiles(checkout.canonical, await startOfWork(checkout, checkpoint), checkpoint),
  );
  return {files_changed: files, lines_added: added, lines_removed: removed};
}
