import {isRefusal, messageOf} from '../../../../daemon-client/errors.ts';
import {isInQueue} from '../../../../daemon-client/records/landing.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {count, duration} from '../../../../daemon-client/text.ts';
import {providerNamed} from '../../../platform/config/compute-schema.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import {reveal} from '../artifacts/arrival.ts';
import type {Shared} from '../below.ts';
import type {Enrolment} from '../mesh/enrolment.ts';
import type {Peer} from '../mesh/peers.ts';
import type {GitService} from '../projects/git-service.ts';
import {depart, forwardMail} from './departure.ts';
import {Homecoming} from './homecoming.ts';
import type {Lodgings} from './lodgings.ts';
import type {MachineRow, MachineTable} from './machine-table.ts';
import {runProvider} from './provider.ts';
import {BY_DOWN, overdue, stopWithReason} from './stopping.ts';

const PAUSE_AFTER_PROBLEM_MS = 15_000;

type Needs = Shared & {machines: MachineTable; enrolment: Enrolment; gitService: GitService; lodgings: Lodgings};

/**
 * Takes each machine from `creating` to `gone`, by comparing its row with what is heard of it. A machine that has had its
 * agent is destroyed only once the work is home, or on the operator's `--force`.
 */
export class Provisioner {
  readonly #needs: Needs;
  readonly #homecoming: Homecoming;
  readonly #turns = new KeyedQueue();
  /** By machine: what this daemon has done about it, and when it is next due. */
  readonly #progress = new Map<string, {isCreated: boolean; since: number; notBefore: number; workSeen?: string}>();

  constructor(needs: Needs) {
    this.#needs = needs;
    this.#homecoming = new Homecoming(needs);
    // An earlier daemon may have run `create` for these, and no machine is made twice.
    for (const {id} of needs.machines.open()) this.#progressOf(id).isCreated = true;
  }

  tick = (): void => {
    for (const {id} of this.#needs.machines.open()) {
      if (this.#turns.length(id) === 0 && performance.now() >= this.#progressOf(id).notBefore) void this.step(id);
    }
  };

  /** The row that waits here is hidden for just as long as the machine's own record of the agent is listed. */
  followAgents = (): void => {
    const {agents, machines, peers} = this.#needs;
    for (const {id, agent_id: agentId, type, phase} of machines.open()) {
      if (type === 'fake' || phase === 'destroying') continue;
      const away = Number(peers.find(id)?.mirror.agents.has(agentId) ?? false);
      if (away !== agents.get(agentId).away) agents.update(agentId, {away});
    }
  };

  /** Does what can be done now. What stands in the way becomes the machine's `problem`. */
  step(name: string): Promise<void> {
    const {machines} = this.#needs;
    return this.#turns.run(name, async () => {
      try {
        if (machines.get(name).phase === 'creating') await this.#start(name);
        if (machines.get(name).phase === 'running') await this.#watch(name);
        if (machines.get(name).phase === 'destroying') await this.#destroy(machines.get(name));
      } catch (error) {
        this.#progressOf(name).notBefore = performance.now() + PAUSE_AFTER_PROBLEM_MS;
        this.#complain(machines.get(name), messageOf(error));
      }
    });
  }

  async #start(name: string): Promise<void> {
    const {machines, peers} = this.#needs;
    const progress = this.#progressOf(name);
    if (!progress.isCreated) {
      progress.isCreated = true;
      const failure = await runProvider('create', machines.get(name), this.#needs);
      if (failure) return this.#fail(machines.get(name), failure);
      progress.since = performance.now();
    }

    const machine = machines.get(name);
    if (this.#isCalledOff(machine)) return this.#callOff(machine);
    // While this node cannot hear, the machine may well have joined.
    if (!this.#needs.mesh.broker) progress.since = performance.now();
    // Stored before the agent is sent. From here on the machine may have work, whatever is heard of it.
    if (peers.find(name)?.isLive) machines.update(name, {phase: 'running'});
    else if (this.#isLate(machine))
      this.#fail(machine, `it did not join within ${duration(this.#patienceSecs(machine))}`);
  }

  /** Only a refusal by the machine itself proves that it has no agent. Anything else is tried again. */
  async #send(machine: MachineRow): Promise<void> {
    try {
      await depart(machine, this.#needs);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const {code, retryable, may_be_in_progress: isInDoubt} = error.body;
      if (isInDoubt || code === 'node_unreachable') return;
      // A machine that has only just joined may not have heard of the project yet.
      const mayPass = retryable || code === 'project_not_found';
      if (!mayPass || this.#isLate(machine)) this.#fail(machine, error.message, {isFinal: !mayPass});
    }
  }

  #patienceSecs({provider}: MachineRow): number {
    return providerNamed(this.#needs.config.current.agents.transient_compute, provider)?.timeout_secs ?? 0;
  }

  #isLate(machine: MachineRow): boolean {
    return performance.now() - this.#progressOf(machine.id).since > this.#patienceSecs(machine) * 1000;
  }

  async #watch(name: string): Promise<void> {
    const {agents, machines, peers} = this.#needs;
    const known = machines.get(name);
    const order = this.#isCalledOff(known) ? 'on request' : overdue(machines.record(known), Date.now());
    if (order && !known.ending) machines.update(name, {ending: order});

    const machine = machines.get(name);
    const peer = peers.find(name);
    if (machine.type === 'fake') {
      if (machine.ending) await stopWithReason(machine.agent_id, machine.ending, this.#needs);
      if (hasEnded(agents.get(machine.agent_id).state)) this.#retire(machine);
    } else if (peer?.isLive) {
      await this.#visit(machine, peer).catch(async (error: unknown) => {
        if (!machine.is_forced) throw error;
        await this.#homecoming.giveUp(machine);
      });
    } else if (machine.is_forced) await this.#homecoming.giveUp(machine);
    else if (machine.ending) this.#complain(machine, 'it is out of reach, so its work cannot come home');
  }

  async #visit(machine: MachineRow, {presence, mirror}: Peer): Promise<void> {
    const {machines, lodgings} = this.#needs;
    const progress = this.#progressOf(machine.id);
    const hasAgent = mirror.agents.has(machine.agent_id);
    if (!hasAgent && !machine.ending) return this.#send(machine);
    if (hasAgent) await forwardMail(machine, this.#needs);
    const isAtWork = [...mirror.agents.values()].some(
      ({state, landing}) => !hasEnded(state) || (landing && isInQueue(landing.status)),
    );
    if (isAtWork && !machine.ending) {
      if (machine.problem) machines.update(machine.id, {problem: null});
      if (progress.workSeen === presence.work) return;
      const work = await lodgings.latestWork(machine.id, {id: machine.agent_id});
      if (work) await this.#homecoming.copyWork(machine, work);
      progress.workSeen = presence.work;
      return;
    }

    const all = await lodgings.handBack(machine.id, {ending: machine.ending});
    const stranded = all?.flatMap(({agent, stranded: what}) => what.map((text) => `${agent.name}: ${text}`)) ?? [];
    if (all && (stranded.length === 0 || machine.is_forced)) return this.#homecoming.receive(machine, all);
    if (!all) return;
    // They have stopped, and the operator may now resume one to put its work in order.
    if (machine.ending && hasAgent) machines.update(machine.id, {ending: null});
    throw new Error(stranded.join('; '));
  }

  async #destroy(machine: MachineRow): Promise<void> {
    const {peers} = this.#needs;
    const peer = peers.find(machine.id);
    if (peer) peers.forget(peer);
    const failure = await runProvider('destroy', machine, this.#needs);
    if (failure) throw new Error(failure);
    this.#retire(machine);
  }

  #retire({id, agent_id: agentId}: MachineRow): void {
    const {agents, machines, starter} = this.#needs;
    agents.together(() => {
      machines.update(id, {phase: 'gone', problem: null, ended_at: new Date().toISOString()});
      agents.tell(agents.get(agentId), 'machine.destroyed', `no longer has the machine ${id}`);
    });
    this.#progress.delete(id);
    starter.admitQueue();
  }

  /** The agent was stopped here, or its machine was to be destroyed, before it was seen there. */
  #isCalledOff({agent_id: id, run_id: run, phase, type, ending}: MachineRow): boolean {
    if (type === 'fake') return false;
    const {state, run_id: latest} = this.#needs.agents.get(id);
    return hasEnded(state) || latest !== run || (phase === 'creating' && ending !== null);
  }

  #callOff(machine: MachineRow): void {
    const {agents, machines} = this.#needs;
    const reason = machine.ending ?? 'on request';
    agents.together(() => {
      machines.update(machine.id, {phase: 'destroying'});
      if (agents.get(machine.agent_id).run_id !== machine.run_id) return;
      reveal(machine.agent_id, {state: 'stopped', reason}, this.#needs);
      if (reason === BY_DOWN) agents.update(machine.agent_id, {resume_on_up: 1});
    });
  }

  /** Unless that was its last attempt, the agent stays in the queue, and gets another machine once this one is gone. */
  #fail(machine: MachineRow, why: string, {isFinal = false} = {}): void {
    const {agents, machines} = this.#needs;
    if (agents.get(machine.agent_id).away) return;
    const {attempt, max_retries: retries} = machines.record(machine);
    const agent = agents.get(machine.agent_id);
    agents.together(() => {
      machines.update(machine.id, {phase: 'destroying'});
      agents.tell(agent, 'machine.failed', `cannot have the machine ${machine.id}: ${why}`);
      if ((attempt <= retries && !isFinal) || agent.run_id !== machine.run_id) return;
      const reason = `${machine.provider} gave it no machine in ${count(attempt, 'attempt')}: ${why}`;
      const ending = {state: 'failed', failure_cause: 'runtime_launch_failed', reason: isFinal ? why : reason} as const;
      reveal(agent.id, ending, this.#needs);
    });
  }

  #complain({id, agent_id: agentId, problem: before}: MachineRow, problem: string): void {
    const {agents, machines} = this.#needs;
    if (problem === before) return;
    agents.together(() => {
      machines.update(id, {problem});
      agents.tell(agents.get(agentId), 'machine.kept', `still has the machine ${id}: ${problem}`);
    });
  }

  #progressOf(name: string) {
    const progress = this.#progress.get(name) ?? {isCreated: false, since: performance.now(), notBefore: 0};
    this.#progress.set(name, progress);
    return progress;
  }
}
