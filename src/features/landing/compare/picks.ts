import type {Logger} from 'pino';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {isInQueue} from '../../../../daemon-client/records/landing.ts';
import type {Store} from '../../../platform/store/store.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {Lifecycle} from '../../agents/lifecycle.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Landings} from '../queue/landings.ts';

interface Needs {
  log: Logger;
  store: Store;
  agents: AgentTable;
  lifecycle: Lifecycle;
  landings: Landings;
}

/** An agent with its rivals, in the order of their start. One that was discarded is nobody's rival. */
export function contendersWith(agents: AgentTable, agent: AgentRow): AgentRow[] {
  if (agent.comparison === null) return [agent];
  return agents.where("comparison = ? AND (state != 'discarded' OR id = ?)", agent.comparison, agent.id);
}

/** The winner that the operator has picked in each comparison, until its work has landed and its rivals are discarded. */
export class Picks {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  refuseUnlessOpen(winner: AgentRow): void {
    const {agents, landings} = this.#needs;
    if (winner.comparison === null) {
      throw new Refusal('agent_invalid_state', `${winner.name} has no rivals`, {
        guidance: `\`caco agent complete ${winner.id}\` lands its work.`,
      });
    }
    for (const rival of contendersWith(agents, winner).filter(({id}) => id !== winner.id)) {
      const landing = landings.latestOf(rival.id);
      if (!landing || !isInQueue(landing.status) || landing.status === 'awaiting_approval') continue;
      throw new Refusal('agent_invalid_state', `Its rival ${rival.name} is landing`, {
        guidance: `\`caco landing cancel ${landing.id}\` stops that.`,
      });
    }
  }

  pick({id, comparison}: AgentRow): void {
    this.#needs.store.run('INSERT OR REPLACE INTO picks (id, agent_id) VALUES (?, ?)', comparison, id);
    this.follow(id);
  }

  followAll(): void {
    for (const {agent_id: id} of this.#needs.store.all<{agent_id: string}>('SELECT * FROM picks')) this.follow(id);
  }

  /** A pick outlasts a rejection, since the agent may put its work right and land again. */
  follow(agentId: string): void {
    const {log, store, agents, lifecycle, landings} = this.#needs;
    if (!store.get('SELECT id FROM picks WHERE agent_id = ?', agentId)) return;
    const status = landings.where('checkout_id = ?', agents.get(agentId).checkout_id).at(-1)?.status ?? 'cancelled';
    if (isInQueue(status) || status === 'rejected') return;

    const hasWon = status === 'landed' || status === 'pr_open' || status === 'recorded';
    const losers = hasWon ? contendersWith(agents, agents.get(agentId)).filter(({id}) => id !== agentId) : [];
    const reason = `its rival ${agents.get(agentId).name} was picked`;
    for (const {id} of losers) {
      lifecycle
        .end(id, 'discard')
        .then(() => agents.changeState(id, 'discarded', reason))
        .catch((err: unknown) => log.warn({err}, 'a rival could not be discarded'));
    }
    store.run('DELETE FROM picks WHERE agent_id = ?', agentId);
  }
}
