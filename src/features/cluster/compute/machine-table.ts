import {EventEmitter} from 'node:events';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Machine} from '../../../../daemon-client/records/compute.ts';
import type {Store} from '../../../platform/store/store.ts';
import {secondsAfter} from '../../../platform/time.ts';
import type {AgentTable} from '../../agents/agent-table.ts';

export interface MachineRow extends Pick<
  Machine,
  'agent_id' | 'provider' | 'type' | 'phase' | 'attempt' | 'problem' | 'created_at' | 'ended_at'
> {
  /** Its name as a node. */
  id: string;
  /** The agent's run here, which waits in the queue for as long as the machine has the agent. */
  run_id: string;
  /** `Terms`, as JSON. */
  terms: string;
  /** Set once its agents are to be stopped: the reason that they then get. */
  ending: string | null;
  is_forced: number;
  /** The `Work` that was last fetched from it, as JSON. */
  work: string | null;
}

/** What is settled when a machine is admitted. */
export type Terms = Pick<
  Machine,
  'launch_spec_hash' | 'max_runtime_secs' | 'max_retries' | 'usd_per_hour' | 'checks' | 'artifacts'
>;

/** The machines that this node has made. Each is stored before its `create` runs, and is `gone` only after its `destroy`. */
export class MachineTable extends EventEmitter<{changed: [MachineRow]}> {
  readonly #store: Store;
  readonly #agents: AgentTable;
  #open: MachineRow[] | undefined;

  constructor(store: Store, agents: AgentTable) {
    super();
    this.#store = store;
    this.#agents = agents;
  }

  where(condition: string, ...values: string[]): MachineRow[] {
    return this.#store.all<MachineRow>(`SELECT * FROM machines WHERE ${condition} ORDER BY rowid`, ...values);
  }

  open(): readonly MachineRow[] {
    return (this.#open ??= this.where("phase != 'gone'"));
  }

  get(name: string): MachineRow {
    const [machine] = this.where('id = ?', name);
    if (!machine) throw new Error(`The store has no machine ${name}`);
    return machine;
  }

  latestOf(agentId: string): MachineRow | undefined {
    return this.where('agent_id = ?', agentId).at(-1);
  }

  /** By its own name, or by its agent's name or ID. */
  find(text: string): MachineRow {
    const isMeant = ({id, agent_id: agent}: MachineRow) => [id, agent, this.#agents.get(agent).name].includes(text);
    const [found, other] = this.open().filter(isMeant);
    const machine = other ? undefined : (found ?? this.where('TRUE').findLast(isMeant));
    if (machine) return machine;
    const message = other
      ? `Several machines have an agent named ${text}`
      : `This node has made no machine for ${text}`;
    throw new Refusal('machine_not_found', message, {guidance: '`caco compute list` shows their names.'});
  }

  add(machine: MachineRow): void {
    this.#store.insert('machines', machine);
    this.#announce(machine.id);
  }

  update(name: string, change: Partial<MachineRow>): void {
    this.#store.update('machines', name, change);
    this.#announce(name);
  }

  record(machine: MachineRow): Machine {
    const {id: name, agent_id, provider, type, phase, attempt, problem, created_at, ended_at} = machine;
    const terms = JSON.parse(machine.terms) as Terms;
    return {
      ...{name, agent_id, agent_name: this.#agents.get(agent_id).name, provider, type, phase, attempt, ...terms},
      ...{problem, created_at, expires_at: secondsAfter(Date.parse(created_at), terms.max_runtime_secs), ended_at},
    };
  }

  #announce(name: string): void {
    this.#open = undefined;
    this.#store.afterCommit(() => this.emit('changed', this.get(name)));
  }
}
