import {Refusal} from '../../../../daemon-client/errors.ts';
import type {LandingStatus} from '../../../../daemon-client/records/landing.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {LandingRow, Landings} from './landings.ts';

const CANCELLABLE: readonly LandingStatus[] = ['awaiting_approval', 'queued', 'checking'];

/** What the operator may do to a landing that has not finished. */
export class Steering {
  /** Each may say why the landing of an agent that is restored must not go back into its queue. */
  readonly restoreGates: ((agentId: string) => string | undefined)[] = [];
  readonly #agents: AgentTable;
  readonly #landings: Landings;

  constructor(agents: AgentTable, landings: Landings) {
    this.#agents = agents;
    this.#landings = landings;
  }

  approve(landing: LandingRow): LandingRow {
    this.refuseUnless(landing, ['awaiting_approval'], 'It does not wait for approval.');
    return this.#landings.update(landing.id, {status: 'queued', place: this.#landings.nextPlace()});
  }

  cancel(landing: LandingRow, reason: string): LandingRow {
    const guidance = {publishing: 'It is too late to stop it. Wait a moment.', pr_open: 'Close its pull request.'};
    this.refuseUnless(landing, CANCELLABLE, guidance[landing.status as keyof typeof guidance] ?? 'It has finished.');
    return this.#landings.update(landing.id, {status: 'cancelled', reason});
  }

  /** The landings that wait swap their places among themselves. */
  move(landing: LandingRow, position: number): LandingRow {
    this.refuseUnless(landing, ['queued'], 'Only one that waits in the queue can be moved.');
    const lineUp = this.#landings.lineUp(landing.queue);
    const waiting = lineUp.filter(({status}) => status === 'queued');
    const index = Math.max(0, position - 1 - (lineUp.length - waiting.length));
    const reordered = waiting.filter(({id}) => id !== landing.id).toSpliced(index, 0, landing);

    this.#agents.together(() =>
      reordered.forEach(({id}, at) => this.#landings.update(id, {place: waiting[at]?.place})),
    );
    return this.#landings.get(landing.id);
  }

  /** A discard takes the agent's landing out of its queue, and undoing the discard puts it back. */
  followDiscard(agentId: string): void {
    const landing = this.#landings.latestOf(agentId);
    if (!landing) return;
    const {id, status, status_before_discard: before} = landing;
    const {state, intent} = this.#agents.get(agentId);

    if (state !== 'discarded' && intent !== 'discard') {
      if (!before) return;
      const [objection] = this.restoreGates.flatMap((gate) => gate(agentId) ?? []);
      this.#landings.update(id, {
        status: objection ? status : before,
        reason: objection ?? 'its agent is restored',
        status_before_discard: null,
        place: this.#landings.nextPlace(),
      });
    } else if (CANCELLABLE.includes(status)) {
      const resumed = status === 'checking' ? 'queued' : status;
      this.#landings.update(id, {
        status: 'cancelled',
        reason: 'its agent was discarded',
        status_before_discard: resumed,
      });
    }
  }

  refuseUnless({agent_id: agentId, status}: LandingRow, allowed: readonly LandingStatus[], guidance: string): void {
    if (allowed.includes(status)) return;
    throw new Refusal('landing_invalid_status', `The landing of ${this.#agents.get(agentId).name} is ${status}`, {
      guidance,
    });
  }
}
