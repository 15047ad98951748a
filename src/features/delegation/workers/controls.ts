import {renameSync} from 'node:fs';
import {join} from 'node:path';
import {messageOf, Refusal} from '../../../../daemon-client/errors.ts';
import {lookUp} from '../../../platform/files/look-up.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Shared} from '../below.ts';
import {cursorOf, type Follower} from './follower.ts';
import type {Traces} from './trace.ts';
import {NOT_BEGUN} from './transcript-steps.ts';
import type {Waits} from './waits.ts';
import type {Wakes} from './wakes.ts';
import {CARRY_ON, endingWake} from './wording.ts';
import type {WorkerRow, Workers} from './workers.ts';

export interface Ending {
  phase: Exclude<WorkerRow['phase'], 'active'>;
  reason: string;
  report?: string;
  /** Its orchestrator did not order this, and is to be woken. */
  isNews: boolean;
}

type Needs = Pick<Shared, 'stateFolder' | 'log' | 'agents' | 'lifecycle' | 'launcher' | 'missions'> & {
  workers: Workers;
  traces: Traces;
  follower: Follower;
  waits: Waits;
  wakes: Wakes;
};

export function resultFile(stateFolder: string, agent: AgentRow): string {
  return join(agentFiles(stateFolder, agent).result, 'result.md');
}

/** Takes a worker out of work and back. Its phase and the order to its agent are stored together. */
export class Controls {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** A worker that is not active has no process. `untilExited` waits for that. */
  settle(worker: WorkerRow, {phase, reason, report, isNews}: Ending): void {
    const {log, agents, lifecycle, missions, workers, traces, follower, waits, wakes} = this.#needs;
    const {id, parent_id: parentId} = worker;
    follower.catchUp(id);
    const agent = agents.get(id);
    if (report !== undefined && agent.type !== 'command') this.#saveReport(agent, report);

    agents.together(() => {
      const settled = {settled_run: agent.run_id, settled_at: new Date().toISOString()};
      workers.update(worker, {...settled, phase, reason, attention: null, ...(report !== undefined && {report})});
      traces.add(id, `${phase}: ${reason}`);
      agents.tell(agent, `worker.${phase}`, `is ${phase}, as a worker of ${agents.get(parentId).name}: ${reason}`);

      wakes.drop(parentId, {workerId: id});
      if (isNews) wakes.add(parentId, {cause: 'news', workerId: id, text: endingWake(workers.get(id))});
      if (missions.find(parentId)?.wait_until === 'worker') waits.end(parentId);

      if (phase !== 'done') {
        this.untilExited(id).catch((err: unknown) => log.warn({err, agent: id}, 'a worker could not be ended'));
      } else if (agent.state !== 'completed') lifecycle.complete(id, 'it has reported', () => Promise.resolve());
    });
  }

  untilExited(id: string): Promise<void> {
    return this.#needs.lifecycle.end(id, 'stop');
  }

  /** `text` is the first prompt of a new run, in the same conversation. */
  async resume(id: string, text: string | undefined, requestId: string | undefined): Promise<void> {
    const {agents, lifecycle, launcher, missions, workers, waits} = this.#needs;
    const check = () => {
      const worker = workers.get(id);
      missions.refuseUnlessOn(worker.parent_id);
      workers.refuseIfOneIsActive(worker.parent_id);
      if (!worker.is_closed) return worker;
      throw new Refusal('worker_invalid_state', `${worker.name} was stopped for good`, {
        guidance: 'Delegate the rest under a new name.',
      });
    };
    check();
    await this.untilExited(id);

    const agent = agents.get(id);
    const {memory} = await launcher.recall(agent);
    const prompt = memory === 'kept' ? (text ?? CARRY_ON) : [agent.goal, text].filter(Boolean).join('\n\n');
    let isQueued = false;
    await lifecycle.resume(id, 'resume', {}, 'operator', () => {
      const worker = check();
      isQueued = true;
      // A command reads its goal from its environment, and finds what is new beside it.
      if (agent.type === 'command') agents.update(id, {brief: text ?? null});
      else agents.updateRun(agents.runOf(id), {prompt});
      this.reopen(worker, requestId);
      waits.forWorker(workers.get(id));
    });
    // Another order came first, and this one's text must not be dropped without a word.
    if (!isQueued) check();
  }

  /** For a worker whose agent has a new run. What it said before is not the report of that run. */
  reopen(worker: WorkerRow, requestId?: string): void {
    const {stateFolder, agents, workers, traces, follower, waits, wakes} = this.#needs;
    const {id, parent_id: parentId} = worker;
    const agent = agents.get(id);
    follower.catchUp(id);
    agents.together(() => {
      workers.update(worker, {
        ...{phase: 'active', reason: null, report: null, settled_run: null, settled_at: null},
        ...{resumed_by: requestId ?? null, review_at: waits.nextReview()},
        cursor: JSON.stringify({...cursorOf(workers.get(id)), ...NOT_BEGUN}),
      });
      traces.add(id, 'resumed');
      wakes.drop(parentId, {workerId: id});
    });
    const earlier = resultFile(stateFolder, agent);
    if (lookUp(earlier)) renameSync(earlier, earlier.replace(/\.md$/, `-${agents.runOf(id).number - 1}.md`));
  }

  #saveReport(agent: AgentRow, report: string): void {
    try {
      writeFile(resultFile(this.#needs.stateFolder, agent), `${report}\n`);
    } catch (error) {
      this.#needs.agents.warn(agent.id, `Its result.md could not be written: ${messageOf(error)}`);
    }
  }
}
