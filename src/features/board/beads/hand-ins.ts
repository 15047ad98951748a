import {Refusal} from '../../../../daemon-client/errors.ts';
import {git} from '../../../platform/git/git.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import {privateRef} from '../../checkouts/checkout-row.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import {landedWork} from '../../checkouts/diff-base.ts';
import type {BeadTable} from './bead-table.ts';
import type {Work} from './evidence.ts';

interface Needs {
  agents: AgentTable;
  checkouts: Checkouts;
  beads: BeadTable;
}

/**
 * The commits that an agent has handed in for beads, each under a ref. One that works on bead after bead has them all on
 * one branch, and must not land a commit that is still to be tested underneath a later one.
 */
export class HandIns {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** The ref also keeps the commit when its agent takes it off its branch. */
  async keep(key: number, {agentId, head}: Work): Promise<void> {
    const checkout = this.#checkoutOf(agentId);
    await git(['--git-dir', checkout.canonical, 'update-ref', privateRef(checkout, `beads/${key}`), head]);
  }

  /** `key` is the bead that this commit is for, if it is for one. */
  async refuseIfStacked(agentId: string, head: string, key?: number): Promise<void> {
    const checkout = this.#checkoutOf(agentId);
    // A bead that is opened again forgets that it has landed, and the checkout does not.
    const unlanded = landedWork(checkout).map((landed) => `--no-merged=${landed.head}`);
    const listing = ['for-each-ref', `--merged=${head}`, ...unlanded, '--format=%(refname:lstrip=-1) %(objectname)'];
    const found = await git(['--git-dir', checkout.canonical, ...listing, privateRef(checkout, 'beads')]);
    for (const [, other, commit = ''] of found.matchAll(/^(\d+) (\w+)$/gm)) {
      const bead = this.#needs.beads.get(Number(other));
      if (bead.key === key || bead.landed_commit || (key === undefined && bead.holder_id === agentId)) continue;
      const base = checkout.upstream ?? checkout.base_commit;
      throw new Refusal(
        'bead_stacked',
        `This work contains that of ${bead.id}, which is in ${bead.queue} and has not landed`,
        {
          guidance: `Wait until it has, or take it off your branch, which loses nothing: \`git rebase --onto ${base?.slice(0, 12)} ${commit.slice(0, 12)}\`.`,
          bead: bead.id,
        },
      );
    }
  }

  #checkoutOf(agentId: string) {
    const {agents, checkouts} = this.#needs;
    return checkouts.get(agents.get(agentId).checkout_id);
  }
}
