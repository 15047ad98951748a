import {errorBody, Refusal} from '../../../daemon-client/errors.ts';
import {isInQueue} from '../../../daemon-client/records/landing.ts';
import {CLOSED, type BoardRules} from '../../platform/config/board-rules.ts';
import type {Feed} from '../../platform/store/feed.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {LandingRow, Landings} from '../landing/queue/landings.ts';
import type {Orders} from '../landing/queue/orders.ts';
import type {Steering} from '../landing/queue/steering.ts';
import {CACO} from './beads/actor.ts';
import type {BeadTable} from './beads/bead-table.ts';
import {describeMoves, movesFrom, type Moves} from './beads/moves.ts';
import type {BeadRow} from './beads/rows.ts';
import {queueIn, type Rulebook} from './rulebook.ts';

const REBASE = 'Run `caco agent rebase` first, since it has to work with the latest target.';

interface Needs {
  feed: Feed;
  agents: AgentTable;
  landings: Landings;
  orders: Orders;
  steering: Steering;
  rulebook: Rulebook;
  beads: BeadTable;
  moves: Moves;
}

/** Lands the beads that enter a landing queue, and closes a bead in the transaction that records its landing. */
export class BeadLandings {
  readonly #needs: Needs;
  /** By request: why no landing could be ordered. */
  readonly #refusals = new Map<string, string>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** A bead's stay in a queue names its request, so a daemon that was killed orders no second landing. */
  async orderLandings(project: string): Promise<void> {
    const {agents, beads, orders, rulebook, feed} = this.#needs;
    const queues = [...rulebook.of(project).queues.values()].filter(({kind}) => kind === 'landing');
    for (const {key} of queues.flatMap(({name}) => beads.where('project = ? AND queue = ?', project, name))) {
      const bead = beads.get(key);
      const {agent_id: agentId, head} = bead;
      const requestId = requestOf(bead);
      if (!agentId || !head || !this.#isLanding(bead) || this.#ordered(bead) || this.#refusals.has(requestId)) continue;
      const agent = agents.get(agentId);
      // The turn that moved it may finish its reply, and an agent has one landing at a time.
      if ((agent.driver && agents.runOf(agentId).phase !== 'ended') || this.#openLandingOf(agentId)) continue;

      try {
        const endsAgent = agent.bead === key;
        const {id} = await orders.place(agentId, {endsAgent, askedBy: 'agent', uncommitted: 'leave', head, requestId});
        if (beads.get(key).entered !== bead.entered) this.#cancel(id, `${bead.id} has left ${bead.queue}`);
      } catch (error) {
        const {message, guidance} = errorBody(error);
        this.#refusals.set(requestId, `${message}. ${guidance}`);
        feed.append('landing.rejected', `${bead.id} cannot land: ${message}`, {project, agentId});
      }
    }
  }

  tryAgain(): void {
    this.#refusals.clear();
  }

  closeBeads = (landing: LandingRow): void => {
    const {agents, beads, moves, rulebook} = this.#needs;
    const {status, reason, ends_agent: endsAgent} = landing;
    const agent = agents.get(landing.agent_id);
    if (!['landed', 'recorded', 'skipped'].includes(status) || landing.checkout_id !== agent.checkout_id) return;

    for (const bead of beads.where("(holder_id = ? OR agent_id = ?) AND status != 'closed'", agent.id, agent.id)) {
      const isHeld = bead.holder_id === agent.id && String(bead.claimed_at) <= landing.created_at;
      const isItsWork = agent.bead === bead.key ? agent.lost_bead !== bead.key : bead.head === landing.head;
      const isHandedOn = bead.agent_id === agent.id && bead.assignee === null && isItsWork;
      const hasDoneNothing = status === 'skipped' && !endsAgent && !this.#isLanding(bead);
      if (!(isHeld || isHandedOn) || hasDoneNothing) continue;

      const change = {
        agent_id: agent.id,
        head: landing.head,
        landed_commit: status === 'landed' ? landing.commit_id : null,
      };
      const why = status === 'skipped' ? `nothing landed: ${reason}` : reason;
      moves.enter(bead, queueIn(rulebook.of(bead.project), CLOSED), CACO, why, change);
    }
  };

  /** Work that came through the queues goes back to the one in which it was done, and through them all again. */
  sendBack = (landing: LandingRow, why: string): boolean => {
    const {beads, moves, rulebook} = this.#needs;
    const bead = beads
      .where('agent_id = ? AND head = ?', landing.agent_id, landing.head)
      .find((one) => this.#isLanding(one));
    const queue = bead && reworkQueue(bead, rulebook.of(bead.project));
    if (!bead || !queue) return false;
    moves.enter(bead, queue, CACO, landing.status === 'rejected' ? `${why}\n${REBASE}` : why);
    return true;
  };

  /** An agent lands nothing for a bead that it has lost, and cannot land its way round the board's moves. */
  gate = (agentId: string): void => {
    const {agents, beads, rulebook} = this.#needs;
    const {name, bead: own, lost_bead: lost} = agents.get(agentId);
    const [gone] = beads.where(
      "key = ? OR (key = ? AND status != 'closed' AND holder_id IS NOT ?)",
      lost,
      own,
      agentId,
    );
    if (gone) {
      throw new Refusal('bead_not_held', `${name} no longer holds ${gone.id}, so its work for that does not land`, {
        guidance: `Its branch is kept, and the operator can land it: \`caco agent complete ${agentId}\`.`,
        assignee: gone.assignee,
      });
    }
    for (const bead of beads.heldBy(agentId)) {
      const rules = rulebook.of(bead.project);
      if (!rules.queues.get(bead.queue)?.moves) continue;
      const moves = movesFrom(bead, rules);
      throw new Refusal('move_not_allowed', `${bead.id} is in ${bead.queue}, and lands only by way of the board`, {
        guidance: `Use \`caco bd move ${bead.id} QUEUE\`. It can go to ${describeMoves(moves)}.`,
        moves,
      });
    }
  };

  /** Refuses if it is too late, since the bead would then be done twice. */
  withdraw = (bead: BeadRow, agentId: string): void => {
    const {steering} = this.#needs;
    const landing = this.#openLandingOf(agentId);
    const isForBead = this.#isLanding(bead)
      ? landing?.head === bead.head
      : String(bead.claimed_at) <= String(landing?.created_at);
    if (landing && isForBead) steering.cancel(landing, `${bead.id} was taken from it`);
  };

  /** While its landing is undecided, or is the operator's to decide about, a bead needs no turn. */
  waitOf = (bead: BeadRow): string | undefined => {
    const {agents, landings} = this.#needs;
    const isLanding = this.#isLanding(bead);
    const agentId = isLanding ? bead.agent_id : bead.holder_id;
    if (!agentId) return undefined;
    if (isLanding && !this.#ordered(bead)) return this.#refusals.get(requestOf(bead)) ?? 'is about to land';

    const landing = landings.latestOf(agentId);
    if (!landing || (!isLanding && landing.created_at < String(bead.claimed_at))) return undefined;
    if (landing.status === 'awaiting_approval') return 'awaits your approval to land';
    if (isInQueue(landing.status)) return 'is landing';
    if (landing.status === 'pr_open') return landing.reason;
    const agent = agents.get(agentId);
    const isUnanswered = isLanding || (agent.driver && landing.updated_at > agents.runOf(agentId).requested_at);
    const isTurnedDown = landing.status === 'rejected' || landing.status === 'cancelled';
    return isTurnedDown && isUnanswered ? `its landing is ${landing.status}: ${landing.reason}` : undefined;
  };

  #cancel(id: string, why: string): void {
    const {landings, steering} = this.#needs;
    if (isInQueue(landings.get(id).status)) steering.cancel(landings.get(id), why);
  }

  #openLandingOf(agentId: string): LandingRow | undefined {
    return this.#needs.landings.where('agent_id = ?', agentId).find(({status}) => isInQueue(status));
  }

  #ordered(bead: BeadRow): boolean {
    return (
      this.#needs.landings.where('agent_id = ? AND request_id = ?', String(bead.agent_id), requestOf(bead)).length > 0
    );
  }

  #isLanding({project, queue}: BeadRow): boolean {
    return this.#needs.rulebook.of(project).queues.get(queue)?.kind === 'landing';
  }
}

/** A bead that was forced past its queues has none of its own, and goes to the first that hands in commits. */
function reworkQueue({work_queue: own, previous_queue: previous}: BeadRow, {queues}: BoardRules) {
  const usual = [...queues.values()].find(({moves}) => [...(moves?.values() ?? [])].flat().includes('commit'));
  return queues.get(own ?? '') ?? usual ?? queues.get(previous ?? '');
}

function requestOf({key, entered}: BeadRow): string {
  return `bead ${key} ${entered}`;
}
