import type {RoleRules} from '../../../platform/config/board-rules.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import type {Mailbox} from '../../messages/mailbox.ts';
import type {BeadTable} from '../beads/bead-table.ts';
import type {BeadRecords} from '../beads/records.ts';
import {READY, type BeadRow} from '../beads/rows.ts';
import type {Crew} from '../roles/crew.ts';
import type {Letters} from '../roles/letters.ts';
import type {Rulebook} from '../rulebook.ts';
import type {TurnTable} from './turn-table.ts';

/** With this many given up, the fault is more likely the role's than the beads'. */
const MOST_FAILED = 3;

/** A bead waits while its agent is in a turn, or is paused or stopped by the operator. */
const HAS_FREE_AGENT = `NOT EXISTS (SELECT 1 FROM agents JOIN checkouts ON checkouts.id = checkout_id
  WHERE agents.id = beads.agent_id AND driver IS NOT NULL AND pruned_at IS NULL
  AND (intent IS NOT NULL OR state NOT IN ('dormant', 'retrying', 'failed', 'completed', 'discarded')))`;

/** What a turn is to be taken for. A bead that has no agent gets one. */
export type Job = {cause: string} & ({agent: AgentRow; bead?: BeadRow} | {agent?: undefined; bead: BeadRow});

export interface Hindrance {
  kind: 'halted' | 'escalated' | 'backoff' | 'busy';
  text: string;
  agent: AgentRow;
}

interface Needs {
  agents: AgentTable;
  checkouts: Checkouts;
  mailbox: Mailbox;
  rulebook: Rulebook;
  beads: BeadTable;
  records: BeadRecords;
  letters: Letters;
  crew: Crew;
  turns: TurnTable;
}

/** Says, from the store alone, what a driven role should do next. So no event can be missed for good. */
export class Jobs {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Work that is begun comes before the inbox, and that before a new bead. */
  next(project: string, role: RoleRules): Job | undefined {
    const resting = this.#needs.crew.of(project, role.name).filter(({state, intent}) => state === 'dormant' && !intent);
    resting.sort((one, other) => Number(one.bead === null) - Number(other.bead === null));
    for (const agent of resting) {
      const cause = this.#callOn(agent, role);
      if (cause) return {agent, cause};
    }
    return this.#nextBead(project, role);
  }

  /** Why the role can begin no turn now. */
  hindrance(project: string, role: RoleRules): Hindrance | undefined {
    const {crew, turns} = this.#needs;
    const members = crew.of(project, role.name);
    const statusOf = ({run_id: id}: AgentRow) => turns.find(id)?.status;

    const halted = members.find(({bead, state}) => bead === null && (state === 'paused' || state === 'stopped'));
    if (halted) return {kind: 'halted', agent: halted, text: `its own agent is ${halted.state}`};

    const failed = members.filter(({state}) => state === 'failed');
    const refused = failed.find(({diagnosis}) => diagnosis === 'auth_failed');
    if (refused) return {kind: 'escalated', agent: refused, text: `its provider refuses it: ${refused.reason}`};
    const broken = failed.filter((agent) => statusOf(agent) === 'error' || statusOf(agent) === 'timed_out');
    const [first] = broken;
    if (first && broken.length >= MOST_FAILED) {
      return {kind: 'escalated', agent: first, text: `${broken.length} of its agents have failed: ${first.reason}`};
    }

    const waiting = members.filter((agent) => agent.state === 'retrying' && statusOf(agent) !== 'stalled');
    const working = members.filter(({run_id: id}) => turns.running().some((turn) => turn.id === id));
    const [agent] = [...waiting, ...working];
    if (!agent || waiting.length + working.length < role.workers) return undefined;
    if (waiting.length > 0) return {kind: 'backoff', agent, text: `it is in backoff: ${agent.reason}`};
    return {
      kind: 'busy',
      agent,
      text: role.workers === 1 ? 'its worker is busy' : `all ${role.workers} workers are busy`,
    };
  }

  #callOn(agent: AgentRow, {name}: RoleRules): string | undefined {
    const {mailbox, letters, beads, records, rulebook} = this.#needs;
    const mail = mailbox.head(agent.id);
    const message = mail && `a message from ${mail.sender}`;
    if (agent.bead === null) {
      const letter = letters.count(agent.project, name).unread > 0 && letters.unread(agent.project, name)[0];
      return letter ? `its inbox has a message from ${letter.from}` : message;
    }

    const bead = beads.get(agent.bead);
    if (bead.holder_id === agent.id) return message ?? (records.waitOf(bead) ? undefined : `${bead.id} is unfinished`);
    const {queues, roles} = rulebook.of(agent.project);
    const isDriven = queues.get(bead.queue)?.owners.some((owner) => roles.get(owner)?.lifecycle === 'driven');
    // The role whose turn is next gets the message then.
    const hasTurnComing = isDriven && bead.status === 'open' && bead.blockers === 0;
    return hasTurnComing || bead.status === 'closed' || bead.agent_id !== agent.id ? undefined : message;
  }

  #nextBead(project: string, {queues}: RoleRules): Job | undefined {
    const {beads, agents, checkouts} = this.#needs;
    const bead = beads.mostUrgent(project, queues, `${READY} AND ${HAS_FREE_AGENT}`);
    if (!bead) return undefined;

    const cause = `${bead.id} is ready in ${bead.queue}`;
    const agent = bead.agent_id === null ? undefined : agents.get(bead.agent_id);
    const isUsable =
      agent?.driver && !['completed', 'discarded'].includes(agent.state) && !checkouts.get(agent.checkout_id).pruned_at;
    return isUsable ? {bead, agent, cause} : {bead, cause};
  }
}
