import {EventEmitter} from 'node:events';
import type {Trial} from '../../../../daemon-client/records/trial.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import type {Store} from '../../../platform/store/store.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import type {Projects} from '../../checkouts/projects.ts';
import {Checker} from '../checks/checker.ts';
import {endChecks} from '../checks/run-check.ts';
import {Rejection} from '../destination.ts';
import {checksFor, readPolicy} from '../policy.ts';
import {squash} from '../queue/squash.ts';
import {lineKey, type TargetWatch} from '../target-watch.ts';

interface TrialRow extends Omit<Trial, 'outdated'> {
  /** The agent's. */
  id: string;
  checkpoint: string | null;
}

type Outcome = Pick<Trial, 'status' | 'reason'>;

interface Needs {
  stateFolder: string;
  store: Store;
  projects: Projects;
  checkouts: Checkouts;
  agents: AgentTable;
  targets: TargetWatch;
}

/** Merges and checks work as a landing would, in a scratch checkout that the merge queue does not use. */
export class Trials extends EventEmitter<{changed: [agentId: string]}> {
  readonly #needs: Needs;
  readonly #checker: Checker;
  readonly #turns = new KeyedQueue();
  readonly #underWay = new Map<string, {done: Promise<void>; giveUp: AbortController}>();

  constructor(needs: Needs) {
    super();
    this.#needs = needs;
    this.#checker = new Checker(needs.stateFolder, 'trial');
  }

  of({id, checkout_id: checkoutId}: AgentRow): Trial | null {
    const row = this.#needs.store.get<TrialRow>('SELECT * FROM trials WHERE id = ?', id);
    if (!row) return null;
    const outdated =
      row.checkpoint !== null && row.checkpoint !== this.#needs.checkouts.get(checkoutId).last_checkpoint;
    return {status: row.status, reason: row.reason, at: row.at, outdated};
  }

  logOf(agent: AgentRow): string {
    return this.#checker.logOf(agent, agent.id);
  }

  /** Resolves once the outcome is stored. An agent has one trial at a time. */
  run({id, checkout_id: checkoutId}: AgentRow): Promise<void> {
    const earlier = this.#underWay.get(id);
    if (earlier) return earlier.done;

    this.#record(id, {status: 'queued', reason: 'it waits for its turn'});
    const giveUp = new AbortController();
    const done = this.#turns
      .run(lineKey(this.#needs.checkouts.get(checkoutId)), () => this.#try(id, giveUp.signal))
      .finally(() => this.#underWay.delete(id));
    this.#underWay.set(id, {done, giveUp});
    return done;
  }

  giveUp(agentId: string, reason: string): void {
    this.#underWay.get(agentId)?.giveUp.abort(new Error(reason));
  }

  /** Begins again those that an earlier daemon left unfinished. */
  resume(): void {
    const {store, agents} = this.#needs;
    for (const {id} of store.all<TrialRow>("SELECT id FROM trials WHERE status IN ('queued', 'running')")) {
      void this.run(agents.get(id));
    }
  }

  async #try(id: string, signal: AbortSignal): Promise<void> {
    const {agents, checkouts} = this.#needs;
    let checkpoint: string | null = null;
    try {
      await endChecks(id);
      signal.throwIfAborted();
      checkpoint = await checkouts.current(agents.get(id).checkout_id);
      this.#record(id, await this.#judge(agents.get(id), checkpoint, signal), checkpoint);
    } catch (error) {
      const {message: reason} = (signal.aborted ? signal.reason : error) as Error;
      const status = error instanceof Rejection ? (error.cause === 'conflict' ? 'conflict' : 'failed') : 'unchecked';
      this.#record(id, {status, reason}, checkpoint);
    }
  }

  async #judge(agent: AgentRow, checkpoint: string, signal: AbortSignal): Promise<Outcome> {
    const {checkouts, projects, targets} = this.#needs;
    const onStep = (reason: string) => this.#record(agent.id, {status: 'running', reason});
    const unchecked = (reason: string): Outcome => ({status: 'unchecked', reason});
    onStep('merging');

    const checkout = checkouts.get(agent.checkout_id);
    const onto = await targets.fetch(checkout);
    const policy = await readPolicy(projects, agent, checkout);
    const delivery = {agent, checkout, mode: policy.mode, settings: policy.settings};
    const {commit} = await squash(delivery, {head: checkpoint, message: null}, onto, checkout.target);
    if (commit === undefined) return unchecked(`it has nothing that ${checkout.target} lacks`);
    if (policy.needsTrust) return unchecked(`the check may not run before \`caco project trust ${agent.project}\``);

    const checks = checksFor(policy, {merges: true});
    if (checks.length === 0) return unchecked('it merges, and the project has no `integration.check`');
    await this.#checker.run(checks, {commit, onto}, {agent, checkout, landingId: agent.id, signal, onStep});
    return {status: 'passed', reason: `it passed on top of ${checkout.target}`};
  }

  #record(id: string, {status, reason}: Outcome, checkpoint: string | null = null): void {
    const sql = 'INSERT OR REPLACE INTO trials (id, status, reason, checkpoint, at) VALUES (?, ?, ?, ?, ?)';
    this.#needs.store.run(sql, id, status, reason, checkpoint, new Date().toISOString());
    this.emit('changed', id);
  }
}
