import {Refusal} from '../../../../daemon-client/errors.ts';
import {IN_PROGRESS, OPEN} from '../../../platform/config/board-rules.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {Rulebook} from '../rulebook.ts';
import {holds, type Actor} from './actor.ts';
import type {BeadChange, BeadTable} from './bead-table.ts';
import {READY, type BeadRow} from './rows.ts';

export const UNCLAIMED = {assignee: null, holder_id: null, claimed_at: null} satisfies BeadChange;

interface Needs {
  agents: AgentTable;
  beads: BeadTable;
  rulebook: Pick<Rulebook, 'of'>;
}

/** A bead has one valid holder. Nothing here waits, so no two claims can interleave. */
export class Claims {
  /** Each is called in the transaction that takes a bead from an agent, and may refuse by throwing. */
  readonly oustingSteps: ((bead: BeadRow, agentId: string) => void)[] = [];
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** `by` is who has ordered it, if that is not the new holder. */
  claim(
    key: number,
    actor: Actor,
    {force = false, by = actor}: {force?: boolean | undefined; by?: Actor} = {},
  ): BeadRow {
    const {agents, beads} = this.#needs;
    const bead = beads.get(key);
    if (holds(actor, bead)) return bead;
    this.refuseUnlessClaimable(bead, actor, force);

    return beads.together(() => {
      this.oust(bead, actor);
      if (actor.agent) agents.update(actor.agent.id, {lost_bead: null});
      const isPlain = bead.queue === OPEN && this.#queueOf(bead)?.owners.length === 0 && !this.#queueOf(bead)?.moves;
      const claim = {assignee: actor.name, holder_id: actor.agent?.id ?? null, claimed_at: new Date().toISOString()};
      const text = bead.assignee ? `taken from ${bead.assignee} for ${actor.name}` : `by ${actor.name}`;
      return beads.change(
        key,
        {...claim, status: 'in_progress', fence: bead.fence + 1, ...(isPlain && {queue: IN_PROGRESS})},
        {kind: 'claimed', by, text, news: `is claimed by ${actor.name}`},
      );
    });
  }

  /** The most urgent bead that is ready for this caller. A driven turn has only its own. */
  next(project: string, actor: Actor, wanted: string | undefined): BeadRow {
    const {beads, rulebook} = this.#needs;
    const {agent} = actor;
    const role = agent?.team_role;
    const queues = [...rulebook.of(project).queues.values()]
      .filter(({name, owners}) => (wanted ? name === wanted : role ? owners.includes(role) : owners.length === 0))
      .map(({name}) => name);

    const bead = agent?.driver ? beads.heldBy(agent.id)[0] : beads.mostUrgent(project, queues, READY);
    if (bead) return bead;
    throw new Refusal('bead_none_ready', `No bead is ready${wanted ? ` in ${wanted}` : ` for ${actor.name}`}`, {
      guidance: agent?.driver
        ? 'Each bead gets a turn of its own. End this one.'
        : '`caco bd ready` lists what is ready in every queue, and `--queue` chooses one.',
    });
  }

  release(key: number, actor: Actor, why = 'on request'): BeadRow {
    const {beads} = this.#needs;
    const bead = beads.get(key);
    this.refuseUnlessEntitled(bead, actor);
    if (bead.assignee === null && bead.queue !== IN_PROGRESS) return bead;

    return beads.together(() => {
      this.oust(bead, actor);
      return beads.change(
        key,
        {...UNCLAIMED, status: 'open', ...(bead.queue === IN_PROGRESS && {queue: OPEN})},
        {kind: 'released', by: actor, text: why, news: `is released: ${why}`},
      );
    });
  }

  /** Call it in the transaction that takes a bead from wherever it is. An agent that has not let go itself is fenced off. */
  oust(bead: BeadRow, actor: Actor): void {
    const loser = bead.holder_id ?? (this.#queueOf(bead)?.kind === 'landing' ? bead.agent_id : null);
    if (loser === null || loser === actor.agent?.id) return;
    for (const step of this.oustingSteps) step(bead, loser);
    if (bead.holder_id) this.#needs.agents.update(loser, {lost_bead: bead.key});
  }

  /** The holder may act, and so may the operator. So may a role of the bead's queue, while nobody holds it. */
  refuseUnlessEntitled(bead: BeadRow, actor: Actor): void {
    const {id, assignee, fence} = bead;
    const agent = actor.agent && this.#needs.agents.get(actor.agent.id);
    const isOusted = agent?.lost_bead === bead.key;
    const isOwner = Boolean(agent?.team_role && this.#queueOf(bead)?.owners.includes(agent.team_role));
    const isStale = actor.fence !== undefined && (actor.fence !== fence || assignee === null);
    if (!isStale && (actor.isInCharge || holds(actor, bead) || (assignee === null && isOwner && !isOusted))) return;

    const where =
      bead.status === 'closed' ? 'it is closed' : assignee ? `${assignee} holds it` : `it is in ${bead.queue}`;
    const fenceNow = isStale && assignee !== null ? `, under the fence ${fence}` : '';
    const isOver = isStale || isOusted;
    throw new Refusal(
      'bead_not_held',
      `${actor.name} ${isOver ? 'no longer holds' : 'does not hold'} ${id}: ${where}${fenceNow}`,
      {
        guidance:
          isOver || assignee || agent?.driver || bead.status !== 'open'
            ? 'Leave it. Any work on your branch is kept.'
            : `Claim it first: \`caco bd claim ${id}\`.`,
        assignee,
      },
    );
  }

  refuseUnlessClaimable(bead: BeadRow, {agent, isVisitor}: Actor, force: boolean): void {
    const {id, assignee, status} = bead;
    if (status === 'closed' || this.#queueOf(bead)?.kind === 'landing') {
      throw new Refusal('bead_closed', `${id} is ${status === 'closed' ? 'closed' : 'landing'}`, {
        guidance: `The operator can move it back: \`caco bd move ${id} QUEUE\`.`,
      });
    }
    if (agent?.driver && (agent.bead !== bead.key || agent.lost_bead === bead.key)) {
      throw new Refusal('agent_driven', `${agent.name} is driven, and has only the bead that its turn began with`, {
        guidance: 'Each bead gets a turn of its own.',
      });
    }
    if (force) return;
    if (assignee !== null) {
      throw new Refusal('bead_claimed', `${assignee} holds ${id}`, {
        guidance: `Take another. The operator can free this one: \`caco bd release ${id}\`.`,
        assignee,
      });
    }
    const owners = this.#queueOf(bead)?.owners ?? [];
    if ((agent ?? isVisitor) && owners.length > 0 && !owners.includes(agent?.team_role ?? '')) {
      throw new Refusal('bead_claimed', `${id} is in ${bead.queue}, which is for ${owners.join(', ')}`, {
        guidance: 'Take another, or ask the operator to assign it to you.',
        assignee,
      });
    }
    this.#refuseIfBlocked(bead);
  }

  #refuseIfBlocked({key, id, blockers}: BeadRow): void {
    if (blockers === 0) return;
    const open = this.#needs.beads.blockersOf(key);
    throw new Refusal('bead_blocked', `${id} waits for ${open.join(', ')}`, {
      guidance: '`caco bd ready` lists what can be taken now.',
      blocked_by: open,
    });
  }

  #queueOf({project, queue}: BeadRow) {
    return this.#needs.rulebook.of(project).queues.get(queue);
  }
}
