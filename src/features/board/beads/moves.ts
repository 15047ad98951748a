import {Refusal} from '../../../../daemon-client/errors.ts';
import {BACK, CLOSED, IN_PROGRESS, type BoardRules, type QueueRules} from '../../../platform/config/board-rules.ts';
import type {EvidenceKind} from '../../../platform/config/board-schema.ts';
import {queueIn, type Rulebook} from '../rulebook.ts';
import {holds, type Actor} from './actor.ts';
import type {BeadChange, BeadTable} from './bead-table.ts';
import {UNCLAIMED, type Claims} from './claims.ts';
import {missingEvidence, type Work} from './evidence.ts';
import type {HandIns} from './hand-ins.ts';
import {marker, type MarkerKind} from './markers.ts';
import {statusIn, type BeadRow} from './rows.ts';
import type {Workplaces} from './workplaces.ts';

export interface MoveOrder {
  queue: string;
  note?: string | undefined;
  commit?: boolean | undefined;
  force?: boolean | undefined;
}

export interface Move {
  to: string;
  needs: EvidenceKind[];
}

interface Needs {
  beads: BeadTable;
  claims: Claims;
  rulebook: Pick<Rulebook, 'of'>;
  workplaces: Pick<Workplaces, 'of' | 'in'>;
  handIns: HandIns;
}

/** Takes beads from queue to queue, by the moves that the board allows. */
export class Moves {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async move(key: number, actor: Actor, order: MoveOrder): Promise<{bead: BeadRow; marker: string | null}> {
    const {beads, claims, rulebook, handIns} = this.#needs;
    const before = beads.get(key);
    const rules = rulebook.of(before.project);
    const aim = queueIn(rules, order.queue === BACK ? queueBefore(before) : order.queue);
    const repeated = beads.changedBy(actor);
    if (repeated) return {bead: repeated, marker: marker('FINISHED', `${before.id} → ${repeated.queue}`)};

    claims.refuseUnlessEntitled(before, actor);
    if (aim.name === before.queue) return {bead: before, marker: null};
    // Settings that have lost its queue have lost its rules too, as on an older branch.
    if (actor.agent) queueIn(rules, before.queue);
    const needs = order.force ? [] : needsOf(before, aim, rules);
    const work = await this.#workFor(before, actor, {...order, needs});
    this.#refuseGaps(before, aim, {needs, work, order});
    const isJudged =
      aim.kind === 'landing' || (aim.kind === 'work' && (aim.moves !== undefined || aim.owners.length > 0));
    if (isJudged && work?.hasChanges && work.head !== before.head) {
      if (!order.force) await handIns.refuseIfStacked(work.agentId, work.head, key);
      await handIns.keep(key, work);
    }

    // Reading the work took time, in which the claim may have passed to another.
    const bead = beads.get(key);
    claims.refuseUnlessEntitled(bead, actor);
    if (bead.entered !== before.entered || bead.fence !== before.fence) {
      throw new Refusal('bead_changed', `${bead.id} has changed hands meanwhile`, {guidance: 'Look at it again.'});
    }

    const isNewWork = work?.hasChanges && work.head !== bead.head && !rules.queues.get(bead.queue)?.moves;
    const moved = beads.together(() => {
      if (aim.name !== IN_PROGRESS) claims.oust(bead, actor);
      return this.enter(bead, aim, actor, order.note, {
        ...(work?.hasChanges && {head: work.head, agent_id: work.agentId}),
        ...((needs.includes('commit') || isNewWork) && {work_queue: bead.queue}),
        ...(needs.includes('test') && {was_tested: 1}),
      });
    });
    const kind = markerOf(aim, needs, actor);
    return {bead: moved, marker: marker(kind, `${bead.id} ${bead.queue} → ${aim.name}: ${bead.title}`)};
  }

  /** The operator may close any bead. For an agent, closing is a move like any other. */
  close(key: number, actor: Actor, reason: string | undefined) {
    const {beads, rulebook} = this.#needs;
    const bead = beads.get(key);
    if (bead.status === 'closed' && actor.isInCharge) return Promise.resolve({bead, marker: null});
    const rules = rulebook.of(bead.project);
    const closing = movesFrom(bead, rules).filter(({to}) => rules.queues.get(to)?.kind === 'closed');
    const queue = actor.isInCharge ? CLOSED : (closing.at(-1)?.to ?? CLOSED);
    return this.move(key, actor, {queue, note: reason, force: actor.isInCharge});
  }

  /** Puts a bead in a queue, with no questions asked. Only `in_progress` leaves it with its holder. */
  enter(bead: BeadRow, aim: QueueRules, actor: Actor, note: string | undefined, more: BeadChange = {}): BeadRow {
    const status = statusIn(aim);
    const isClosed = status === 'closed';
    const change: BeadChange = {
      ...{queue: aim.name, previous_queue: bead.queue, status},
      ...(aim.name !== IN_PROGRESS && UNCLAIMED),
      closed_at: isClosed ? new Date().toISOString() : null,
      outcome: isClosed ? (note ?? `closed by ${actor.name}`) : null,
      ...(bead.landed_commit && {landed_commit: null, agent_id: null, head: null, work_queue: null, was_tested: 0}),
      ...more,
    };
    const why = note ? `: ${note}` : '';
    return this.#needs.beads.change(bead.key, change, {
      kind: isClosed ? 'closed' : 'moved',
      by: actor,
      text: `${bead.queue} → ${aim.name}${why}`,
      news: isClosed ? `is closed${why}` : `goes from ${bead.queue} to ${aim.name}${why}`,
    });
  }

  /** Whoever hands in a commit has it in its own checkout. Every later move is about that commit. */
  async #workFor(bead: BeadRow, actor: Actor, {needs, commit}: MoveOrder & Pick<Move, 'needs'>) {
    const {workplaces, rulebook} = this.#needs;
    const isFree = rulebook.of(bead.project).queues.get(bead.queue)?.moves === undefined;
    const handsIn = needs.includes('commit') || commit === true;
    const isOwnToGive = actor.agent && (holds(actor, bead) || (handsIn && !actor.agent.driver));
    const author = isOwnToGive ? actor.agent?.id : bead.holder_id;
    if (!author || !(handsIn || isFree)) return workplaces.of(bead);

    const work = await workplaces.in(author, commit ? bead.title : undefined);
    return handsIn || work?.hasChanges ? work : workplaces.of(bead);
  }

  #refuseGaps(
    bead: BeadRow,
    aim: QueueRules,
    given: {needs: EvidenceKind[]; work: Work | undefined; order: MoveOrder},
  ) {
    const {beads} = this.#needs;
    const {needs, work, order} = given;
    const facts = {
      ...{bead, work, note: order.note, history: beads.historyOf(bead.key)},
      blockedBy: beads.blockersOf(bead.key),
    };
    const lacksWork = aim.kind === 'landing' && !work?.hasChanges && !needs.includes('commit');
    const missing = missingEvidence(lacksWork ? ['commit', ...needs] : needs, facts);
    if (missing.length === 0) return;
    const list = missing.map(({text}) => `\n- ${text}`).join('');
    throw new Refusal('evidence_missing', `To go from ${bead.queue} to ${aim.name}, ${bead.id} needs:${list}`, {
      guidance: 'Supply that, then move it again.',
      missing: missing.map(({evidence}) => evidence),
    });
  }
}

/** A queue that lists no moves, or that the settings no longer have, lets a bead go anywhere. */
export function movesFrom(bead: BeadRow, {queues}: BoardRules): Move[] {
  const listed = queues.get(bead.queue)?.moves ?? new Map([...queues.keys()].map((name) => [name, []]));
  const moves = [...listed].map(([to, needs]) => ({to: to === BACK ? (bead.previous_queue ?? '') : to, needs}));
  return moves.filter(
    ({to}, at) => queues.has(to) && to !== bead.queue && moves.findIndex((one) => one.to === to) === at,
  );
}

export function describeMoves(moves: readonly Move[]): string {
  return moves.map(({to, needs}) => (needs.length > 0 ? `${to} (needs ${needs.join(', ')})` : to)).join(', ');
}

function needsOf(bead: BeadRow, aim: QueueRules, rules: BoardRules): EvidenceKind[] {
  const moves = movesFrom(bead, rules);
  const move = moves.find(({to}) => to === aim.name);
  if (move) return move.needs;
  throw new Refusal('move_not_allowed', `${bead.id} cannot go from ${bead.queue} to ${aim.name}`, {
    guidance: `It can go to ${describeMoves(moves) || 'no other queue'}. The operator can add --force.`,
    moves,
  });
}

function queueBefore({id, previous_queue: queue}: BeadRow): string {
  if (queue) return queue;
  throw new Refusal('move_not_allowed', `${id} has been in no other queue`, {guidance: 'Name a queue.', moves: []});
}

function markerOf(aim: QueueRules, needs: readonly EvidenceKind[], {agent}: Actor): MarkerKind {
  if (aim.kind === 'landing') return 'ACCEPTED';
  if (needs.includes('reason') && aim.kind !== 'closed') return 'REJECTED';
  return aim.name === IN_PROGRESS || aim.owners.includes(agent?.team_role ?? '') ? 'CLAIMED' : 'FINISHED';
}
