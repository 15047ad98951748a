import {hasEnded} from '../../../../daemon-client/states.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {isBeyondReach, obstacleInActivity, obstacleInState} from '../../messages/readiness.ts';
import type {Shared} from '../below.ts';
import type {Controls} from './controls.ts';
import type {Inspector} from './inspector.ts';
import {Rests} from './rests.ts';
import type {RuntimeFiles} from './runtime-files.ts';
import type {Waits} from './waits.ts';
import type {Wakes} from './wakes.ts';
import type {WorkerRow, Workers} from './workers.ts';

/** A CLI that has taken a message says only a moment later that its turn has begun. */
const SETTLING_MS = 1000;

type Needs = Pick<Shared, 'log' | 'agents' | 'lifecycle' | 'watcher' | 'mailbox' | 'missions'> & {
  workers: Workers;
  inspector: Inspector;
  controls: Controls;
  waits: Waits;
  wakes: Wakes;
  files: RuntimeFiles;
};

/** Brings each run to where the store says it should be. Only an orchestrator that awaits something is looked at. */
export class Overseer {
  readonly #needs: Needs;
  readonly #watched = new Set<string>();
  /** Workers that are not active, and whose agent has changed. */
  readonly #stirred = new Set<string>();
  readonly #rests = new Rests();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** To be called when an orchestrator or a worker has changed. */
  watch = (id: string): void => {
    const parentId = this.#needs.workers.parentOf(id);
    if (parentId) this.#stirred.add(id);
    this.#watched.add(parentId ?? id);
  };

  tick = (): void => {
    for (const id of [...this.#watched]) {
      try {
        this.#watched.delete(id);
        if (this.#round(id)) this.#watched.add(id);
      } catch (err) {
        this.#needs.log.error({err, agent: id}, "a round of an orchestrator's run failed");
        this.#watched.add(id);
      }
    }
  };

  /** Returns whether another round is needed although nothing has changed. */
  #round(id: string): boolean {
    const {agents, missions, workers, inspector, wakes, files} = this.#needs;
    const parent = agents.get(id);
    for (const worker of workers.of(id)) {
      const isStirred = this.#stirred.delete(worker.id);
      if (worker.phase !== 'active' && isStirred) this.#followRestart(worker);
      if (workers.get(worker.id).phase === 'active' && !this.#dismiss(parent, worker)) inspector.inspect(worker.id);
      if (parent.state === 'discarded') this.#discard(worker);
      if (worker.phase === 'active' || isStirred) files.write(worker.id);
    }

    wakes.checkReceipts(parent);
    const canBeWoken = missions.isOn(id) && !isBeyondReach(parent);
    if (canBeWoken) this.#wake(parent);
    const awaitsSomething = Boolean(missions.find(id)?.next_wake_at) || wakes.of(id).length > 0;
    return workers.activeOf(id) !== undefined || (canBeWoken && awaitsSomething);
  }

  /** The supervisor, or the operator's answer in the inbox, may start an agent again. */
  #followRestart(worker: WorkerRow): void {
    const {agents, workers, controls} = this.#needs;
    const agent = agents.get(worker.id);
    if (hasEnded(agent.state) || agent.intent || agent.run_id === worker.settled_run) return;
    if (worker.is_closed || workers.activeOf(worker.parent_id)) this.#inBackground(controls.untilExited(worker.id));
    else controls.reopen(worker);
  }

  /** A worker outlives an orchestrator that has stopped or failed, and may come back. Returns whether it was ended. */
  #dismiss(parent: AgentRow, worker: WorkerRow): boolean {
    const {missions, controls} = this.#needs;
    const isOver = parent.state === 'completed' || parent.state === 'discarded';
    if (!isOver && missions.find(parent.id)?.status !== 'stopped') return false;
    const reason = isOver ? `its orchestrator is ${parent.state}` : 'the run was stopped';
    controls.settle(worker, {phase: 'stopped', reason, isNews: isOver});
    return true;
  }

  #discard({id}: WorkerRow): void {
    const {agents, lifecycle} = this.#needs;
    const {state, intent} = agents.get(id);
    if (state !== 'discarded' && intent !== 'discard') this.#inBackground(lifecycle.end(id, 'discard'));
  }

  #wake(parent: AgentRow): void {
    const {agents, watcher, mailbox, missions, workers, waits, wakes} = this.#needs;
    const {id, state} = parent;
    const isBusy = obstacleInState(parent) ?? obstacleInActivity(parent, watcher.judgementOf(id));
    const isFree = (state === 'dormant' || !isBusy) && !mailbox.addressees.has(id);
    const restedMs = this.#rests.measure(id, isFree);
    if (restedMs === undefined) return;

    agents.together(() => {
      if (wakes.of(id).length === 0) waits.wakeIfDue(id);
      if (!wakes.post(parent)) return;
      waits.end(id);
      this.#rests.measure(id, false);
    });
    // Whatever its last turn was about, it goes back to waiting for its worker.
    const worker = workers.activeOf(id);
    const isAdrift = !missions.find(id)?.next_wake_at && wakes.of(id).length === 0;
    if (worker && isAdrift && restedMs >= SETTLING_MS) waits.forWorker(worker);
  }

  /** To be called when the user has spoken. Their message is the wake, and a worker's news is kept for after it. */
  interruptWait = (id: string): void => {
    const {agents, waits, wakes} = this.#needs;
    this.#rests.measure(id, false);
    agents.together(() => {
      waits.end(id);
      wakes.drop(id, {cause: 'time'});
    });
  };

  #inBackground(work: Promise<void>): void {
    work.catch((err: unknown) => this.#needs.log.warn({err}, 'a worker could not be ended'));
  }
}
