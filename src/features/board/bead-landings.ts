import {errorBody} from '../../../daemon-client/errors.ts';
import {isInQueue} from '../../../daemon-client/records/landing.ts';
import {CLOSED, type BoardRules} from '../../platform/config/board-rules.ts';
import type {Feed} from '../../platform/store/feed.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {LandingRow, Landings} from '../landing/queue/landings.ts';
import type {Orders} from '../landing/queue/orders.ts';
import {REJECTION_SOURCE} from '../landing/queue/rejections.ts';
import type {Steering} from '../landing/queue/steering.ts';
import type {Choices} from '../messages/choices.ts';
import type {Mailbox} from '../messages/mailbox.ts';
import {CACO} from './beads/actor.ts';
import type {BeadTable} from './beads/bead-table.ts';
import type {Moves} from './beads/moves.ts';
import type {BeadRow} from './beads/rows.ts';
import {queueIn, type Rulebook} from './rulebook.ts';

export const ABOUT_TO_LAND = 'is about to land';
const REBASE = 'Run `caco agent rebase` first, since it has to work with the latest target.';

interface Needs {
  feed: Feed;
  agents: AgentTable;
  mailbox: Mailbox;
  choices: Choices;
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
      const isItsWork =
        agent.bead === bead.key ? agent.lost_bead !== bead.key || this.#isLanding(bead) : bead.head === landing.head;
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
    const bead = this.#needs.beads
      .where('agent_id = ? AND head = ?', landing.agent_id, landing.head)
      .find((one) => this.#isLanding(one));
    return bead !== undefined && this.#toRework(bead, landing.status === 'rejected' ? `${why}\n${REBASE}` : why);
  };

  /** A review asks for another commit, which only the queues can pass. */
  sendBackReviewed(project: string): void {
    const {agents, beads, mailbox, steering} = this.#needs;
    for (const id of [...mailbox.addressees]) {
      const {driver, bead: key} = agents.get(id);
      const bead = driver && key !== null ? beads.get(key) : undefined;
      if (bead?.project !== project || !this.#isLanding(bead)) continue;
      const landing = this.#undecidedLandingOf(id);
      const isTooLate = landing?.status === 'publishing' || landing?.status === 'pr_open';
      if (isTooLate || mailbox.where("agent_id = ? AND settled = 0 AND kind = 'review'", id).length === 0) continue;
      beads.together(() => {
        if (landing) steering.cancel(landing, 'the operator has sent a review');
        this.#toRework(bead, 'the operator has sent a review');
      });
    }
  }

  /** The board has its own way with work that comes back, and with a driven agent that fails. */
  isSeenTo = ({agent_id: agentId, request_id: requestId}: LandingRow): boolean =>
    this.#needs.agents.get(agentId).driver !== null || Boolean(requestId?.startsWith('bead '));

  /** Refuses if it is too late, since the bead would then be done twice. */
  withdraw = (bead: BeadRow, agentId: string): void => {
    const {steering, choices} = this.#needs;
    const landing = this.#undecidedLandingOf(agentId);
    const isForBead = this.#isLanding(bead)
      ? landing?.head === bead.head
      : String(bead.claimed_at) <= String(landing?.created_at);
    if (landing && isForBead) steering.cancel(landing, `${bead.id} was taken from it`);
    if (!this.#isLanding(bead)) return;
    for (const choice of choices.of(agentId, REJECTION_SOURCE))
      choices.withdraw(choice, `${bead.id} has left ${bead.queue}`);
  };

  /** While its landing is undecided, or is the operator's to decide about, a bead needs no turn. */
  waitOf = (bead: BeadRow): string | undefined => {
    const {agents, landings} = this.#needs;
    const isLanding = this.#isLanding(bead);
    const agentId = isLanding ? bead.agent_id : bead.holder_id;
    if (!agentId) return undefined;
    if (isLanding && !this.#ordered(bead)) return this.#refusals.get(requestOf(bead)) ?? ABOUT_TO_LAND;

    const landing = landings.latestOf(agentId);
    if (!landing || (!isLanding && landing.created_at < String(bead.claimed_at))) return undefined;
    if (landing.status === 'awaiting_approval') return 'awaits your approval to land';
    if (isInQueue(landing.status)) return 'is landing';
    if (landing.status === 'pr_open') return landing.reason;
    const agent = agents.get(agentId);
    const isUnanswered = isLanding || (agent.driver && landing.updated_at > agents.runOf(agentId).requested_at);
    const isTurnedDown = landing.status === 'rejected' || landing.status === 'cancelled';
    const remedy = agent.state === 'discarded' ? `agent restore ${agent.id}` : `landing retry ${landing.id}`;
    const wait = `its landing is ${landing.status}: ${landing.reason}. Run \`caco ${remedy}\`, or move the bead`;
    return isTurnedDown && isUnanswered ? wait : undefined;
  };

  #toRework(bead: BeadRow, why: string): boolean {
    const {moves, rulebook} = this.#needs;
    const queue = reworkQueue(bead, rulebook.of(bead.project));
    if (queue) moves.enter(bead, queue, CACO, why);
    return queue !== undefined;
  }

  #undecidedLandingOf(agentId: string): LandingRow | undefined {
    const {landings} = this.#needs;
    return this.#openLandingOf(agentId) ?? landings.where("agent_id = ? AND status = 'pr_open'", agentId).at(-1);
  }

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
