import type {Logger} from 'pino';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {git} from '../../../platform/git/git.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {diffBase} from '../../checkouts/diff-base.ts';
import {changedPaths} from '../../checkouts/diff.ts';
import {isObserver} from '../../checkouts/git-folders.ts';
import {UNFINISHED} from '../../landing/queue/landings.ts';
import {movesFrom} from '../beads/moves.ts';
import type {BeadRow} from '../beads/rows.ts';
import type {Board} from '../index.ts';

const DELIVERED = "status IN ('landed', 'recorded', 'skipped')";

interface Reading {
  /** What it was read from. */
  basis: string;
  /** The agent's last commit, if its commits change something that has not landed. */
  head: string | undefined;
}

type Needs = Pick<Board, 'agents' | 'checkouts' | 'landings' | 'beads' | 'rulebook' | 'announce'> & {log: Logger};

/** Notices an idle agent that has committed work for its beads, and has handed it to nobody. */
export class UnpublishedWork {
  readonly #needs: Needs;
  readonly #readings = new Map<string, Reading>();
  readonly #turns = new KeyedQueue();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** The beads that the work is for. */
  of(agent: AgentRow): BeadRow[] {
    const head = this.#readings.get(agent.id)?.head;
    if (head === undefined) return [];
    const submitted = `checkout_id = ? AND (${UNFINISHED} OR (head = ? AND ${DELIVERED}))`;
    if (this.#needs.landings.where(submitted, agent.checkout_id, head).length > 0) return [];
    // A commit that it has handed in with an earlier bead is that bead's.
    const handedIn = this.#needs.beads.where('agent_id = ? AND head = ? AND holder_id IS NOT agent_id', agent.id, head);
    return handedIn.length > 0 ? [] : this.#heldWhileIdle(agent);
  }

  /** The line for its heartbeat. */
  reminder = (agent: AgentRow): string | undefined => {
    const held = this.of(agent);
    if (held.length === 0) return undefined;
    const commands = [...new Set(held.map((bead) => `\`${this.#submission(agent, bead)}\``))].join(' and ');
    return `[caco-unpublished-work] Your checkout has commits for ${held.map(({id}) => id).join(', ')} that have not landed, and are in no merge queue or pull request. When the work is ready, run ${commands}.`;
  };

  /** Call it for any change to the agent, its checkout or its claims. git is asked only about a new checkpoint. */
  review = (id: string): void => {
    const {agents, log} = this.#needs;
    if (this.#turns.length(id) > 1 || this.#heldWhileIdle(agents.get(id)).length === 0) return;
    this.#turns
      .run(id, () => this.#read(id))
      .catch((err: unknown) => log.warn({err, agent: id}, 'its commits could not be read'));
  };

  async #read(id: string): Promise<void> {
    const {agents, checkouts, announce} = this.#needs;
    const checkout = checkouts.get(agents.get(id).checkout_id);
    const basis = [checkout.last_checkpoint, checkout.upstream, checkout.landed].join(' ');
    if (this.#readings.get(id)?.basis === basis) return;
    this.#readings.set(id, {basis, head: await unlandedHead(checkout)});
    announce(id);
  }

  #heldWhileIdle({id, state, activity, driver}: AgentRow): BeadRow[] {
    const isIdle = (activity === 'idle' || state === 'dormant') && !hasEnded(state);
    return isIdle && driver === null ? this.#needs.beads.heldBy(id) : [];
  }

  #submission({persistent, team_role: role}: AgentRow, bead: BeadRow): string {
    const move = movesFrom(bead, this.#needs.rulebook.of(bead.project)).find(({needs}) => needs.includes('commit'));
    if (move) return `caco bd move ${bead.id} ${move.to}`;
    return (persistent ?? role) ? 'caco agent reintegrate' : 'caco agent complete';
  }
}

async function unlandedHead(checkout: CheckoutRow): Promise<string | undefined> {
  const {canonical, last_checkpoint: checkpoint} = checkout;
  if (checkpoint === null || checkout.pruned_at || checkout.type === 'borrowed' || isObserver(checkout))
    return undefined;
  const head = await git(['--git-dir', canonical, 'rev-parse', `${checkpoint}^`]);
  return (await changedPaths(canonical, await diffBase(checkout, head), head)).length > 0 ? head : undefined;
}
