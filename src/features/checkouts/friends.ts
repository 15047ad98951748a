import {hash} from 'node:crypto';
import {EventEmitter} from 'node:events';
import {existsSync} from 'node:fs';
import {dirname, join} from 'node:path';
import type {Logger} from 'pino';
import {messageOf} from '../../../daemon-client/errors.ts';
import type {Friend} from '../../../daemon-client/records/checkout.ts';
import {KeyedQueue} from '../../platform/process/keyed-queue.ts';
import type {Store} from '../../platform/store/store.ts';
import {canonicalFolder, canonicalOf} from './canonical.ts';
import type {CheckoutRow} from './checkout-row.ts';
import type {Checkouts} from './checkouts.ts';
import {mayWrite, writeAccess} from './friend-access.ts';
import {inheritFriend} from './friend-inheritance.ts';
import type {Projects} from './projects.ts';
import {findTarget} from './target.ts';

/** An agent, as far as its friends are concerned. */
export interface Owner {
  id: string;
  project: string;
  checkout_id: string;
}

const OWNERS = `SELECT agents.id, project, checkout_id FROM agents
  WHERE checkout_id IN (SELECT beside FROM checkouts WHERE pruned_at IS NULL) AND child_policy IS NOT 'agi'`;

interface Needs {
  stateFolder: string;
  store: Store;
  log: Logger;
  projects: Projects;
  checkouts: Checkouts;
}

export function friendsFolder({folder}: CheckoutRow): string {
  return join(dirname(folder), 'friend-checkouts');
}

/** Clones an agent's friend projects beside its checkout. Nothing waits for that, and each fails by itself. */
export class Friends extends EventEmitter<{settled: [owner: Owner, friend: Friend, warnings: string[]]}> {
  readonly #needs: Needs;
  /** By friend project, so that one which hangs holds up no other. */
  readonly #turns = new KeyedQueue();
  readonly #cloning = new Set<string>();

  constructor(needs: Needs) {
    super();
    this.#needs = needs;
  }

  /** The friends that config.yaml gives the project's agents now. */
  wantedBy(project: string): {name: string; isWritable: boolean}[] {
    const {projects} = this.#needs;
    const wanted = projects.declared(project)?.friends.filter(({materialize}) => materialize) ?? [];
    return wanted.map(({name}) => ({name, isWritable: mayWrite(projects, project, name)}));
  }

  of(owner: Owner): Friend[] {
    const friends = this.#needs.checkouts.friendsOf(owner.checkout_id);
    return friends.filter(({pruned_at: prunedAt}) => !prunedAt).map((checkout) => this.#record(owner, checkout));
  }

  isCloning(id: string): boolean {
    return this.#cloning.has(id);
  }

  /** Starts on each friend that is not on disk: one that is new in the config, has failed or was deleted. */
  backfill(owner: Owner): void {
    const {store, checkouts} = this.#needs;
    const own = checkouts.get(owner.checkout_id);
    // Beside a borrowed folder is no place of Caco's.
    if (own.pruned_at || own.type === 'borrowed') return;
    const wanted = this.wantedBy(owner.project).map(({name}) => name);
    for (const name of wanted) this.#plan(owner, name);

    for (const checkout of checkouts.friendsOf(owner.checkout_id)) {
      const {id, friend, base_commit: start, last_checkpoint: checkpoint, folder} = checkout;
      if (this.#cloning.has(id) || (checkpoint && existsSync(folder))) continue;
      if (start || wanted.includes(String(friend))) this.#start(owner, checkout);
      else {
        store.run('DELETE FROM checkouts WHERE id = ?', id);
        checkouts.emit('changed', owner.checkout_id);
      }
    }
  }

  /** Records a friend's checkout, unless the agent has one. Its remote and target are found when it is cloned. */
  #plan(owner: Owner, friend: string): void {
    const {stateFolder, store, checkouts} = this.#needs;
    if (checkouts.friendsOf(owner.checkout_id).some((checkout) => checkout.friend === friend)) return;
    store.insert('checkouts', {
      ...{
        id: hash('sha256', `${owner.checkout_id} ${friend}`).slice(0, 16),
        type: 'full',
        friend,
        beside: owner.checkout_id,
      },
      folder: join(friendsFolder(checkouts.get(owner.checkout_id)), friend),
      // A project's name may hold dots where git allows none.
      branch: `friend/${owner.id}/${friend.replace(/\.(?=\.|lock$|$)/g, '-')}`,
      ...{canonical: canonicalFolder(stateFolder, friend, ''), remote: '', target: ''},
    });
  }

  /** Takes up the clones that an earlier daemon left unfinished. */
  recover(): void {
    for (const [owner, checkout] of this.#all()) {
      if (!checkout.last_checkpoint && !checkout.failure) this.#start(owner, checkout);
    }
  }

  followConfig(): void {
    for (const [owner, checkout] of this.#all()) {
      if (checkout.last_checkpoint) writeAccess(checkout, this.#mayWrite(owner, checkout));
      this.#needs.checkouts.emit('changed', owner.checkout_id);
    }
  }

  #all(): [Owner, CheckoutRow][] {
    const {store, checkouts} = this.#needs;
    const withFriends = (owner: Owner) =>
      checkouts.friendsOf(owner.checkout_id).map((checkout): [Owner, CheckoutRow] => [owner, checkout]);
    return store.all<Owner>(OWNERS).flatMap(withFriends);
  }

  #start(owner: Owner, {id, friend}: CheckoutRow): void {
    const {store, checkouts, log} = this.#needs;
    if (this.#cloning.has(id)) return;
    store.update('checkouts', id, {failure: null});
    this.#cloning.add(id);
    checkouts.emit('changed', owner.checkout_id);

    const settle = (failure: string | null, warnings: string[] = []) => {
      this.#cloning.delete(id);
      store.update('checkouts', id, {failure});
      checkouts.emit('changed', owner.checkout_id);
      this.emit('settled', owner, this.#record(owner, checkouts.get(id)), warnings);
    };
    this.#turns
      .run(String(friend), () => this.#clone(owner, id))
      .then(
        (warnings) => settle(null, warnings),
        (error: unknown) => settle(messageOf(error)),
      )
      .catch((err: unknown) => log.error({err, checkout: id}, "a friend's state could not be stored"));
  }

  /** Resolves to warnings. */
  async #clone(owner: Owner, id: string): Promise<string[]> {
    const {store, checkouts} = this.#needs;
    const {friend, folder, restore_point: restorePoint, base_commit: start} = checkouts.get(id);
    if (existsSync(folder) && !(start && existsSync(join(folder, '.git')))) {
      throw new Error(`${folder} is in the way, and is not a clone of Caco's`);
    }
    if (!restorePoint && !existsSync(folder)) {
      const origin = (await inheritFriend(checkouts, checkouts.get(id))) ?? (await this.#originOf(String(friend)));
      store.update('checkouts', id, origin);
    }
    const warnings = await checkouts.make(id, new AbortController().signal);
    const checkout = checkouts.get(id);
    writeAccess(checkout, this.#mayWrite(owner, checkout));
    // A daemon that was killed may have made the folder, and taken no checkpoint.
    if (!checkout.last_checkpoint) await checkouts.refresh(id);
    return warnings;
  }

  async #originOf(friend: string): Promise<Partial<CheckoutRow>> {
    const {stateFolder, projects} = this.#needs;
    const project = projects.get(friend);
    const {branch: target} = await findTarget(stateFolder, {project, folder: undefined});
    const canonical = canonicalOf(stateFolder, project);
    return {canonical, remote: project.remote, source_path: project.path, target, base_commit: null};
  }

  #mayWrite({project}: Owner, {friend}: CheckoutRow): boolean {
    return mayWrite(this.#needs.projects, project, String(friend));
  }

  #record(owner: Owner, checkout: CheckoutRow): Friend {
    const {id, friend, folder, branch, failure, last_checkpoint: checkpoint, files_changed: files} = checkout;
    const isPending = this.#cloning.has(id) || (!checkpoint && !failure);
    const isGone = !isPending && !existsSync(folder);
    const reason = failure ?? (isGone ? 'its folder was deleted; `caco agent refresh` rebuilds it' : null);
    return {
      ...{project: String(friend), path: folder, state: isPending ? 'pending' : reason ? 'failed' : 'ready', reason},
      ...{writable: this.#mayWrite(owner, checkout), branch, files_changed: files ?? 0},
    };
  }
}
