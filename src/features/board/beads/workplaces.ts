import {git} from '../../../platform/git/git.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import {uncommittedIn} from '../../checkouts/checkpoint.ts';
import {commitCheckpoint} from '../../checkouts/commit-work.ts';
import {diffBase} from '../../checkouts/diff-base.ts';
import {changedFiles} from '../../checkouts/diff.ts';
import {isObserver} from '../../checkouts/git-folders.ts';
import {refuseIfUnfinished} from '../../landing/queue/readiness.ts';
import {bequeath} from '../../lineage/inheritance.ts';
import type {Work} from './evidence.ts';
import type {BeadRow} from './rows.ts';

/** Reads a bead's work in the checkout that has it, and carries it to another. */
export class Workplaces {
  readonly #agents: AgentTable;
  readonly #checkouts: Checkouts;

  constructor(agents: AgentTable, checkouts: Checkouts) {
    this.#agents = agents;
    this.#checkouts = checkouts;
  }

  /** An agent that was made for the bead works on nothing else. Any other has gone on, and only its commit counts. */
  async of(bead: BeadRow): Promise<Work | undefined> {
    const {agent_id: agentId, head} = bead;
    if (agentId === null) return undefined;
    if (this.#agents.get(agentId).bead === bead.key) return this.in(agentId);
    return head === null ? undefined : {agentId, head, hasChanges: true, uncommitted: []};
  }

  /** With a `message`, what is not committed is committed first. */
  async in(agentId: string, message?: string): Promise<Work | undefined> {
    const agent = this.#agents.get(agentId);
    const known = this.#checkouts.get(agent.checkout_id);
    if (!hasWork(known) || known.type === 'borrowed') return undefined;

    const checkpoint = await this.#checkouts.current(known.id);
    const checkout = this.#checkouts.get(known.id);
    const uncommitted = (await uncommittedIn(checkout, checkpoint)).map(({path}) => path);
    if (message !== undefined) await refuseIfUnfinished(agent, checkout, uncommitted);
    const commits = message !== undefined && uncommitted.length > 0;
    const head = commits
      ? await commitCheckpoint(checkout, checkpoint, message)
      : await git(['--git-dir', checkout.canonical, 'rev-parse', `${checkpoint}^`]);
    if (commits) await this.#checkouts.refresh(checkout.id);

    const changes = await changedFiles(checkout.canonical, await diffBase(checkout, head), head);
    return {agentId, head, hasChanges: changes.length > 0, uncommitted: commits ? [] : uncommitted};
  }

  /** The columns with which the checkout of a new agent begins at the bead's last commit, if it has one. */
  async inheritance({agent_id: agentId, head}: BeadRow, heirId: string): Promise<Partial<CheckoutRow>> {
    const checkout = agentId === null ? undefined : this.#checkouts.get(this.#agents.get(agentId).checkout_id);
    if (!checkout || head === null || !hasWork(checkout)) return {};
    return bequeath(checkout, {kind: 'commit', checkpoint: head, at: new Date().toISOString()}, heirId);
  }
}

function hasWork(checkout: CheckoutRow): boolean {
  return checkout.last_checkpoint !== null && checkout.pruned_at === null && !isObserver(checkout);
}
