import {Refusal} from '../../../../daemon-client/errors.ts';
import type {LineageEntry} from '../../agents/lineage/lineage-table.ts';
import {settingsOf, type AgentRow} from '../../agents/rows.ts';
import {holdingNotice} from '../../lineage/brief.ts';
import type {Moment} from '../../lineage/decision-points.ts';
import {actorFor, CACO} from '../beads/actor.ts';
import type {BeadRow} from '../beads/rows.ts';
import type {Board} from '../index.ts';

type Needs = Pick<Board, 'agents' | 'beads' | 'claims' | 'rulebook'>;

const HELD_AT = `key = (SELECT bead FROM bead_tenures WHERE agent_id = ? AND since <= ? AND coalesce(until, ?) >= ?
  ORDER BY rowid DESC LIMIT 1)`;

/** What becomes of an agent's beads when another carries on its work. */
export class Succession {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** The bead that the agent was made for, or else the last that it had claimed and still held at that moment. */
  beadAt(agent: AgentRow, {at, kind}: Moment): BeadRow | undefined {
    const {beads} = this.#needs;
    if (agent.bead !== null) return beads.get(agent.bead);
    // A commit's date has whole seconds.
    const latest = kind === 'commit' ? new Date(Date.parse(at) + 999).toISOString() : at;
    return beads.where(HELD_AT, agent.id, latest, at, at)[0];
  }

  refuseRewind = (agent: AgentRow, point: Moment): void => {
    const bead = this.beadAt(agent, point);
    if (!bead || bead.holder_id === agent.id) return;
    const {id, status, assignee} = bead;
    const queue = this.#needs.rulebook.of(bead.project).queues.get(bead.queue);
    if (status === 'closed' || queue?.kind === 'landing') {
      throw new Refusal(
        'bead_closed',
        `That point is work on ${id}, which is ${status === 'closed' ? status : 'landing'}`,
        {
          guidance: `Move it back first: \`caco bd move ${id} QUEUE\`.`,
        },
      );
    }
    const owners = queue?.owners.includes(agent.team_role ?? '') ? '' : queue?.owners.join(', ');
    const other = assignee ?? owners;
    if (!other) return;
    throw new Refusal('bead_claimed', `That point is work on ${id}, which now belongs to ${other}`, {
      guidance: assignee
        ? `Rewind its holder, or free it first: \`caco bd release ${id}\`.`
        : `Give it back first: \`caco bd assign ${id} ${agent.id} --force\`.`,
      assignee,
    });
  };

  /** Call it in the transaction that stores the successor. The new claims fence its predecessor off. */
  passOn = ({from, to, transition}: LineageEntry & {to: string}): void => {
    const {agents, beads, claims} = this.#needs;
    const {bead: ownKey} = agents.get(from);
    const startsAfresh = transition === 'recreate' || transition === 'replace';
    const held = beads.heldBy(from);
    this.#passRole(agents.get(from), agents.get(to));
    // Work that it has handed in stays where the next role, or its landing, looks for it.
    const notBegun = beads.where("key = ? AND status = 'open' AND head IS NULL", ownKey);

    for (const bead of [...held, ...notBegun]) {
      if (bead.key === ownKey) {
        agents.update(from, {bead: null});
        agents.update(to, {bead: ownKey});
      }
      if (bead.holder_id === from) claims.claim(bead.key, actorFor(agents.get(to)), {force: true, by: CACO});
      if (bead.agent_id === from) beads.amend(bead.key, {agent_id: to, ...(startsAfresh && {head: null})});
    }
    // The others have it in their brief.
    if (startsAfresh && held.length > 0) agents.update(to, {brief: holdingNotice(held.map(({id}) => id))});
  };

  #passRole(from: AgentRow, to: AgentRow): void {
    if (from.team_role === null) return;
    const {agents} = this.#needs;
    const {roleInstructions} = settingsOf(from);
    const settings = {...settingsOf(to), roleInstructions};
    agents.update(from.id, {team_role: null});
    agents.update(to.id, {team_role: from.team_role, launch_settings: JSON.stringify(settings)});
  }
}
