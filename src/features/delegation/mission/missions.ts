import {EventEmitter} from 'node:events';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Mission} from '../../../../daemon-client/records/mission.ts';
import type {Store} from '../../../platform/store/store.ts';
import type {AgentTable} from '../../agents/agent-table.ts';

export interface MissionRow {
  /** The orchestrator's. */
  id: string;
  status: Mission['status'];
  note: string | null;
  worker_id: string | null;
  wait_reason: string | null;
  next_wake_at: string | null;
  /** While it waits: the kind of wait, and its own words for what it awaits. */
  wait_until: string | null;
  wait_note: string | null;
  /** It has given the one note that a turn may have. */
  noted_in_turn: number;
  /** The latest run whose first prompt is past. */
  prompted_run: string | null;
  first_prompt_at: string | null;
  /** The rowid of the last message that was looked at for the journal. */
  heard_up_to: number;
}

type WaitColumn = 'wait_reason' | 'wait_until' | 'wait_note' | 'next_wake_at';

interface Events {
  /** Its record has changed, and that has committed. */
  changed: [id: string];
  /** The operator has typed a prompt or sent a message. The mission is on by then, even if it was stopped. */
  userTurn: [id: string];
}

const NEWS = {on: 'is an orchestrator', off: 'is not an orchestrator', stopped: 'had its run stopped'};

/** Which agents orchestrate, and what each one waits for. */
export class Missions extends EventEmitter<Events> {
  readonly #store: Store;
  readonly #agents: AgentTable;
  readonly #known: Set<string>;

  constructor(store: Store, agents: AgentTable) {
    super();
    this.#store = store;
    this.#agents = agents;
    this.#known = new Set(this.all().map(({id}) => id));
  }

  /** Whether it has ever had a mission. This is cheap enough to ask at each change of any agent. */
  knows(id: string): boolean {
    return this.#known.has(id);
  }

  find(id: string): MissionRow | undefined {
    return this.#store.get<MissionRow>('SELECT * FROM missions WHERE id = ?', id);
  }

  all(): MissionRow[] {
    return this.#store.all<MissionRow>('SELECT * FROM missions ORDER BY rowid');
  }

  isOn(id: string): boolean {
    return this.find(id)?.status === 'on';
  }

  /** A run that was stopped is still in orchestrator mode. */
  isInMode(id: string): boolean {
    return (this.find(id)?.status ?? 'off') !== 'off';
  }

  refuseUnlessOn(id: string): void {
    const status = this.find(id)?.status;
    if (status === 'on') return;
    const {name} = this.#agents.get(id);
    const [message, guidance] =
      status === 'stopped'
        ? [
            `The operator has stopped the run of ${name}`,
            `Only the operator resumes it: a message, or \`caco agi on ${id}\`.`,
          ]
        : [`${name} is not in orchestrator mode`, `\`caco agi on ${id}\` switches it on.`];
    throw new Refusal('mission_off', message, {guidance});
  }

  /** The one function that writes a status. Only a mission that is on waits for anything. */
  setStatus(id: string, status: Mission['status'], reason: string): void {
    const before = this.find(id);
    if (before?.status === status) return;
    this.#store.transaction(() => {
      if (!before) this.#store.insert('missions', {id, status});
      this.#store.update('missions', id, {status, wait_reason: null, next_wake_at: null});
      this.#agents.tell(this.#agents.get(id), `mission.${status}`, `${NEWS[status]}: ${reason}`);
      this.#announce(id);
    });
  }

  update(id: string, change: Partial<Pick<MissionRow, 'note' | 'worker_id' | WaitColumn>>): void {
    this.#store.update('missions', id, change);
    this.#announce(id);
  }

  /** For the columns that no record shows. */
  remember(
    id: string,
    change: Partial<Pick<MissionRow, 'noted_in_turn' | 'prompted_run' | 'first_prompt_at' | 'heard_up_to'>>,
  ): void {
    this.#store.update('missions', id, change);
  }

  record(id: string): Mission | null {
    const row = this.find(id);
    if (!row) return null;
    const {status, note, worker_id: worker, wait_reason: reason, next_wake_at: wakeAt} = row;
    return {status, worker, wait: reason !== null && wakeAt !== null ? {reason, next_wake_at: wakeAt} : null, note};
  }

  #announce(id: string): void {
    this.#store.afterCommit(() => {
      this.#known.add(id);
      this.emit('changed', id);
    });
  }
}
