import {existsSync, lstatSync} from 'node:fs';
import type {Logger} from 'pino';
import type {Output, ParsedInput} from '../../../../../daemon-client/catalog/index.ts';
import {messageOf} from '../../../../../daemon-client/errors.ts';
import {surveyTree} from '../../../../platform/files/folder-tree.ts';
import type {KeyedQueue} from '../../../../platform/process/keyed-queue.ts';
import type {Store} from '../../../../platform/store/store.ts';
import type {AgentTable} from '../../../agents/agent-table.ts';
import {sharesCheckout, type AgentRow} from '../../../agents/rows.ts';
import type {CheckoutRow} from '../../../checkouts/checkout-row.ts';
import type {Checkouts} from '../../../checkouts/checkouts.ts';
import type {Friends} from '../../../checkouts/friends.ts';
import {foldersOf, isObserver} from '../../../checkouts/git-folders.ts';
import {lineKey, type TargetWatch} from '../../target-watch.ts';
import {belongings, deleteBelongings, isBehindLink} from './belongings.ts';
import {holdOn, landedCommits} from './holds.ts';
import {isSignOfRepository, nestedWork} from './nested-work.ts';
import {unlandedWork} from './unlanded-work.ts';

type Order = ParsedInput<'prune.run'>;

/** One run fetches each target once. */
type Tips = Map<string, Promise<string>>;

interface Verdict {
  bytes: number;
  /** Why it is kept. */
  reason: string | undefined;
}

interface Needs {
  stateFolder: string;
  store: Store;
  log: Logger;
  agents: AgentTable;
  checkouts: Checkouts;
  friends: Friends;
  targets: TargetWatch;
  turns: KeyedQueue;
}

/** Deletes the checkouts that hold nothing that is not safe elsewhere. In doubt, it keeps. */
export class Pruner {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async run(order: Order): Promise<Output<'prune.run'>> {
    const {agents, turns} = this.#needs;
    const report: Output<'prune.run'> = {removed: [], kept: [], sizes: [], freed_bytes: 0, dry_run: !!order.dry_run};
    const chosen = agents
      .all()
      .filter((agent) => agent.project === (order.project ?? agent.project) && !sharesCheckout(agent));
    // A checkout that has passed between agents goes by the name of the latest.
    const latest = new Map(chosen.map((agent) => [agent.checkout_id, agent]));
    const tips: Tips = new Map();

    for (const [checkoutId, {id, name}] of latest) {
      if (order.only && !order.only.includes(id)) continue;
      const verdict = await turns.run(checkoutId, () => this.#prune(checkoutId, order, tips));
      if (!verdict) continue;
      const {bytes, reason} = verdict;
      if (reason !== undefined) report.kept.push({id, name, bytes, reason});
      else report.sizes.push({id, name, bytes});
    }
    report.removed = report.sizes.map(({id}) => id);
    report.freed_bytes = report.sizes.reduce((total, {bytes}) => total + bytes, 0);
    return report;
  }

  /** Whether a checkout, or a friend beside it, would be kept for what is in it. */
  holdsWork(id: string): Promise<boolean> {
    const {checkouts, turns} = this.#needs;
    const tips: Tips = new Map();
    return turns.run(id, async () => {
      for (const checkout of [checkouts.get(id), ...checkouts.friendsOf(id)]) {
        if ((await this.#judge(checkout, [], {}, tips)).reason !== undefined) return true;
      }
      return false;
    });
  }

  /** Finishes the deletions that an earlier daemon had begun. */
  async recover(): Promise<void> {
    const {store, turns, log} = this.#needs;
    for (const checkout of store.all<CheckoutRow>('SELECT * FROM checkouts WHERE pruned_at IS NOT NULL')) {
      const failure = await turns.run(checkout.id, () => this.#delete(checkout));
      if (failure) log.warn({checkout: checkout.id}, failure);
    }
  }

  /** Resolves to nothing for a checkout that is long gone. */
  async #prune(id: string, order: Order, tips: Tips): Promise<Verdict | undefined> {
    const {stateFolder, checkouts} = this.#needs;
    const owners = this.#owners(id);
    // A checkout and the friends beside it are kept or go together.
    const all = [checkouts.get(id), ...checkouts.friendsOf(id)];
    if (all.every((one) => one.pruned_at && belongings(stateFolder, one, owners).length === 0)) return undefined;

    const verdict: Verdict = {bytes: 0, reason: undefined};
    for (const checkout of all) {
      const {bytes, reason} = await this.#judge(checkout, owners, order, tips);
      verdict.bytes += bytes;
      verdict.reason ??= reason && checkout.friend ? `in its friend ${checkout.friend}, ${reason}` : reason;
    }
    if (verdict.reason !== undefined || order.dry_run) return verdict;

    let reason = this.#condemn(id, owners);
    for (const checkout of all) reason ??= await this.#delete(checkout);
    return {...verdict, reason};
  }

  async #judge(checkout: CheckoutRow, owners: AgentRow[], order: Order, tips: Tips): Promise<Verdict> {
    const {stateFolder, store} = this.#needs;
    const hold = checkout.pruned_at ? undefined : holdOn(store, checkout.beside ?? checkout.id, owners);
    let bytes = 0;
    try {
      const signs: string[] = [];
      for (const path of belongings(stateFolder, checkout, owners)) {
        const holdsWork = !isObserver(checkout) && foldersOf(checkout).includes(path);
        const isLink = isBehindLink(stateFolder, path) || (holdsWork && lstatSync(path).isSymbolicLink());
        if (isLink) return {bytes, reason: hold ?? `${path} lies behind a link`};
        const survey = await surveyTree(path, (found) => holdsWork && isSignOfRepository(checkout, found));
        bytes += survey.bytes;
        signs.push(...survey.paths);
      }
      const isDiscarded = owners.every((owner) => owner.state === 'discarded' || sharesCheckout(owner));
      if (hold || checkout.pruned_at || (isDiscarded && order.discarded)) return {bytes, reason: hold};

      const work = await this.#workAtRisk(checkout.id, signs, tips);
      return {bytes, reason: work && isDiscarded ? `${work}; \`--discarded\` deletes it anyway` : work};
    } catch (error) {
      return {bytes, reason: hold ?? `it could not be checked: ${messageOf(error).split('\n')[0]}`};
    }
  }

  async #workAtRisk(id: string, signs: readonly string[], tips: Tips): Promise<string | undefined> {
    const {checkouts, targets} = this.#needs;
    const known = checkouts.get(id);
    // Only Caco's checkpoints of it are deleted.
    if (known.type === 'borrowed') return undefined;
    if (known.last_checkpoint === null && !existsSync(known.folder)) return undefined;

    if (known.base_commit === null) return 'something that Caco did not put there is in its place';

    const workBeyond = async (landed: readonly string[]) => {
      await checkouts.refresh(id);
      const checkout = checkouts.get(id);
      return (await unlandedWork(checkout, landed)) ?? nestedWork(checkout, signs);
    };
    // A friend that was only read need not be within reach.
    if (known.friend && !(await workBeyond([known.base_commit]))) return undefined;

    const tip = tips.get(lineKey(known)) ?? targets.fetch(known);
    tips.set(lineKey(known), tip);
    return workBeyond(await landedCommits(known, await tip));
  }

  /** Stored before anything is deleted: a resume is refused from here on, and the next daemon finishes the job. */
  #condemn(id: string, judged: readonly AgentRow[]): string | undefined {
    const {store, agents, checkouts, friends} = this.#needs;
    return store.transaction(() => {
      const {pruned_at: prunedAt, last_checkpoint: checkpoint} = checkouts.get(id);
      if (prunedAt) return undefined;
      const owners = this.#owners(id);
      const story = (rows: readonly AgentRow[]) => rows.map(({run_id: run, state}) => `${run} ${state}`).join();
      const hold = holdOn(store, id, owners);
      if (hold || story(owners) !== story(judged)) return hold ?? 'it changed while it was being checked';

      const beside = checkouts.friendsOf(id);
      const cloning = beside.find((friend) => friends.isCloning(friend.id));
      if (cloning) return `its friend ${cloning.friend} is still being cloned`;

      for (const one of [{id}, ...beside]) store.update('checkouts', one.id, {pruned_at: new Date().toISOString()});
      const last = checkpoint ? `; its last checkpoint was ${checkpoint}` : '';
      for (const owner of owners) agents.tell(owner, 'agent.pruned', `had its checkout pruned${last}`);
      store.afterCommit(() => checkouts.emit('changed', id));
      return undefined;
    });
  }

  /** Resolves to what went wrong, if anything did. */
  async #delete(checkout: CheckoutRow): Promise<string | undefined> {
    const {stateFolder} = this.#needs;
    try {
      const paths = belongings(stateFolder, checkout, this.#owners(checkout.id));
      if (paths.length > 0) await deleteBelongings(stateFolder, checkout, paths);
      return undefined;
    } catch (error) {
      return `it is pruned, and some of it could not be deleted: ${messageOf(error)}`;
    }
  }

  #owners(checkoutId: string): AgentRow[] {
    return this.#needs.agents.where('checkout_id = ?', checkoutId);
  }
}
