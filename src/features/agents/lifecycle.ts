import {rmSync} from 'node:fs';
import pLimit from 'p-limit';
import {isRefusal, Refusal} from '../../../daemon-client/errors.ts';
import {hasEnded, isActive} from '../../../daemon-client/states.ts';
import {isBorrowed} from '../../platform/hosts/terminal-host.ts';
import {failpoint} from '../../platform/process/failpoint.ts';
import {ProcessTree} from '../../platform/process/process-tree.ts';
import type {Environment} from '../../platform/runtimes/runtime.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import {liveState} from './condition.ts';
import {agentFiles, runFiles, runMark} from './agent-files.ts';
import type {AgentTable} from './agent-table.ts';
import {refuseIfBorrowed} from './borrowed/refusals.ts';
import {DORMANT, orderedEnding, type Ending} from './endings.ts';
import {savedEnvironment, saveEnvironment} from './environment.ts';
import type {ForkPanes} from './forks/fork-panes.ts';
import type {Launcher} from './launcher.ts';
import type {LineageSource, LineageTable} from './lineage/lineage-table.ts';
import {freeName} from './naming.ts';
import {isEnding, type AgentRow, type RunRow} from './rows.ts';
import {namesInUse} from './spawn.ts';
import type {Starter} from './starter.ts';
import type {Turns} from './turns.ts';
import {readNumber} from './wrapper.ts';

export const PAUSED_BY_OPERATOR = 'frozen by the operator';

type Relaunch = Exclude<RunRow['kind'], 'spawn' | 'wake'>;

interface EndTerms {
  resumeOnUp?: boolean;
  /** By default, that it was asked for. */
  reason?: string;
}

interface Needs {
  stateFolder: string;
  agents: AgentTable;
  checkouts: Checkouts;
  turns: Turns;
  starter: Starter;
  launcher: Launcher;
  lineage: LineageTable;
  forkPanes: ForkPanes;
  close: (id: string, ending: Ending) => Promise<void>;
}

/** The operator's orders. Each is stored as an intent before anything is done, and cleared with its result. */
export class Lifecycle {
  readonly #needs: Needs;
  /** Each stop reads all processes and takes a checkpoint, and a thousand at once would take gigabytes. */
  readonly #goingDown = pLimit(100);

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async pause(id: string, reason: string | null = null): Promise<void> {
    const {agents} = this.#needs;
    const check = (agent: AgentRow) => {
      if (isActive(agent.state) || agent.state === 'paused' || agent.state === 'dormant') return;
      throw invalidState(agent, 'Only a running agent can be paused.');
    };
    check(agents.get(id));
    await this.#inTurn(id, async (agent) => {
      check(agent);
      if (agent.state === 'paused') return;
      agents.update(id, {intent: 'pause', intent_reason: reason});
      await this.finishIntent(id);
    });
  }

  /**
   * Unpauses a paused agent, and queues a new run of one that has none. A live one is left as it is.
   * `whenQueued` runs in the transaction that queues the run, and may refuse.
   */
  async resume(
    id: string,
    kind: 'resume' | 'restart',
    variables: Environment = {},
    source: LineageSource = 'operator',
    whenQueued?: () => void,
  ): Promise<void> {
    const {agents} = this.#needs;
    const {state, intent} = agents.get(id);
    if (!intent && !['paused', 'retrying', 'dormant'].includes(state) && !hasEnded(state)) return;

    await this.#inTurn(id, async (agent) => {
      if (agent.state === 'retrying' || agent.state === 'dormant') this.#relaunch(agent, 'restart', variables, source);
      else if (hasEnded(agent.state)) this.#relaunch(agent, kind, variables, source, whenQueued);
      else await this.#unpause(agent);
    });
  }

  /** Does nothing to an agent that is not paused. */
  unpause(id: string): Promise<void> {
    return this.#inTurn(id, (agent) => this.#unpause(agent));
  }

  /** Ends a live run, and leaves the agent due for a retry at once. */
  restart(id: string): Promise<void> {
    return this.#inTurn(id, async (agent) => {
      if (!isActive(agent.state)) throw invalidState(agent, 'Only a running agent can be restarted.');
      refuseIfBorrowed(agent, 'restarted');
      await this.#needs.close(id, {
        state: 'retrying',
        reason: 'restarting on request',
        retryAt: new Date().toISOString(),
      });
    });
  }

  /** Queues the next run of an agent that awaits a retry. */
  retry(id: string): Promise<void> {
    return this.#inTurn(id, (agent) => {
      if (agent.state !== 'retrying') return;
      const {agents, checkouts} = this.#needs;
      if (checkouts.wasDeleted(agent.checkout_id)) {
        agents.changeState(id, 'failed', 'its checkout was deleted', {failure_cause: 'checkout_failed'});
      } else if (agent.failure_cause) this.#relaunch(agent, 'revive', {}, 'supervisor');
      else this.#relaunch(agent, 'restart', {}, 'operator');
    });
  }

  /** Queues the next run of a dormant agent. */
  wake(id: string): Promise<void> {
    return this.#inTurn(id, (agent) => {
      if (agent.state !== 'dormant') return;
      const {agents, checkouts, starter} = this.#needs;
      if (checkouts.wasDeleted(agent.checkout_id)) {
        return agents.changeState(id, 'failed', 'its checkout was deleted', {failure_cause: 'checkout_failed'});
      }
      agents.together(() => {
        agents.queueRun(id, 'wake');
        agents.changeState(id, 'pending', 'woken by a message');
      });
      starter.admitQueue();
    });
  }

  /** Ends an idle run, and leaves the agent dormant. As in `end`, the intent is stored at once. */
  sleep(id: string): void {
    const {agents, turns} = this.#needs;
    agents.update(id, {intent: 'sleep'});
    turns.inBackground(id, () => this.finishIntent(id));
  }

  /** The intent is stored before this returns its promise, so the order holds even if nobody waits for it. */
  end(id: string, order: 'stop' | 'discard', {resumeOnUp = false, reason}: EndTerms = {}): Promise<void> {
    const {agents, starter, turns} = this.#needs;
    const agent = agents.get(id);
    if (order === 'stop' ? hasEnded(agent.state) : agent.state === 'discarded') {
      agents.update(id, {resume_on_up: 0});
      return Promise.resolve();
    }
    const intent = order === 'stop' && isEnding(agent) ? agent.intent : order;
    const earlierReason = intent === agent.intent ? agent.intent_reason : null;
    agents.update(id, {intent, intent_reason: earlierReason ?? reason ?? null, resume_on_up: Number(resumeOnUp)});
    failpoint(`${order}.stored`);
    starter.interrupt(id);
    return turns.take(id, () => this.finishIntent(id));
  }

  /** Ends an agent whose work is done, once `grace` has passed. As in `end`, the intent is stored at once. */
  complete(id: string, reason: string, grace: () => Promise<unknown>): void {
    const {agents, starter, turns} = this.#needs;
    const {state, intent} = agents.get(id);
    if (state === 'discarded' || intent === 'discard') return;
    agents.update(id, {intent: 'complete', completion: reason, resume_on_up: 0});
    starter.interrupt(id);
    turns.inBackground(id, () => grace().then(() => this.finishIntent(id)));
  }

  /** Ends a live run that cannot work. Given `runId`, it ends no other. */
  fail(id: string, ending: Omit<Ending, 'state'>, runId?: string): Promise<void> {
    return this.#inTurn(id, async (agent) => {
      if (agent.run_id !== (runId ?? agent.run_id)) return;
      if (isActive(agent.state) && !isBorrowed(agent)) await this.#needs.close(id, {...ending, state: 'failed'});
    });
  }

  async restore(id: string): Promise<void> {
    const {agents, checkouts, stateFolder} = this.#needs;
    const check = (agent: AgentRow) => {
      if (!hasEnded(agent.state)) throw invalidState(agent, 'Only an agent that has ended can be restored.');
    };
    if (!agents.get(id).intent) check(agents.get(id));
    await this.#inTurn(id, async (agent) => {
      check(agent);
      checkouts.refuseIfPruned(agent.checkout_id);
      if (checkouts.wasDeleted(agent.checkout_id)) {
        rmSync(agentFiles(stateFolder, agent).bootstrapped, {force: true});
        const warnings = await checkouts.make(agent.checkout_id, new AbortController().signal);
        for (const warning of warnings) agents.warn(id, warning);
        agents.tell(agent, 'agent.rebuilt', 'has its checkout again, rebuilt from the last checkpoint');
      }
      if (agent.state === 'discarded') agents.changeState(id, 'stopped', 'restored', {name: this.#freeName(agent)});
    });
  }

  /** Does what the stored intent says. It must be the agent's turn. */
  async finishIntent(id: string): Promise<void> {
    const {agents, forkPanes, stateFolder} = this.#needs;
    const agent = agents.get(id);
    if (isEnding(agent) || agent.intent === 'sleep') return this.#finishEnding(agent);
    if (!agent.intent) return;

    const run = agents.runOf(id);
    const files = runFiles(agentFiles(stateFolder, agent), run);
    const processes = new ProcessTree(runMark(run, files));
    if (agent.intent === 'pause') await Promise.all([processes.freeze(readNumber(files.alive)), forkPanes.freeze(id)]);
    else await Promise.all([processes.thaw(), forkPanes.thaw(id)]);

    // A stop that was ordered meanwhile has replaced this intent, and is next in turn.
    const current = agents.get(id);
    const change = current.intent === agent.intent ? {intent: null} : {};
    if (agent.intent === 'pause') agents.changeState(id, 'paused', agent.intent_reason ?? PAUSED_BY_OPERATOR, change);
    else if (run.phase === 'ended') agents.changeState(id, DORMANT.state, DORMANT.reason, change);
    else agents.changeState(id, ...liveState(current), change);
  }

  async #unpause({id, state, intent}: AgentRow): Promise<void> {
    if (state !== 'paused' && intent !== 'pause') return;
    this.#needs.agents.update(id, {intent: 'unpause'});
    await this.finishIntent(id);
  }

  async #finishEnding(agent: AgentRow): Promise<void> {
    const {agents, launcher, starter, close} = this.#needs;
    const run = agents.runOf(agent.id);
    if (run.phase === 'preparing') await launcher.adopt(agent, run);

    try {
      const end = () => close(agent.id, orderedEnding(agent));
      await (starter.closed ? this.#goingDown(end) : end());
    } catch (error) {
      if (!isRefusal(error, 'agent_stop_failed')) throw error;
      agents.update(agent.id, {intent: null});
      agents.warn(agent.id, error.message);
      throw error;
    }
  }

  #relaunch(
    agent: AgentRow,
    kind: Relaunch,
    variables: Environment,
    source: LineageSource,
    whenQueued?: () => void,
  ): void {
    const {agents, checkouts, lineage, starter, stateFolder} = this.#needs;
    refuseIfBorrowed(agent, 'resumed');
    checkouts.refuseIfPruned(agent.checkout_id);
    if (checkouts.wasDeleted(agent.checkout_id)) {
      throw new Refusal('checkout_missing', `The checkout of ${agent.name} was deleted`, {
        guidance: `\`caco agent restore ${agent.id}\` rebuilds it from the last checkpoint.`,
      });
    }
    const files = agentFiles(stateFolder, agent);
    if (Object.keys(variables).length > 0) saveEnvironment(files, {...savedEnvironment(files), ...variables});

    agents.together(() => {
      const afresh = {failure_cause: null, last_output: null, note: null, warnings: '[]', resume_on_up: 0};
      const change = {...afresh, diagnosis: 'healthy', name: this.#freeName(agent)} as const;
      if (agent.driver && agent.state !== 'dormant') agents.changeState(agent.id, 'pending', 'resumed', change);
      // Only the board knows whether it has a turn to take.
      if (agent.driver) return agents.changeState(agent.id, 'dormant', 'ready for its next turn', change);

      agents.queueRun(agent.id, kind);
      const isRetry = agent.state === 'retrying' || (agent.state === 'failed' && kind === 'restart');
      const reason = agent.state === 'retrying' ? agent.reason : `it was ${agent.state}: ${agent.reason}`;
      lineage.record({transition: isRetry ? 'retry' : 'resume', from: agent.id, source, reason});
      agents.changeState(agent.id, 'pending', 'resumed', change);
      whenQueued?.();
    });
    starter.admitQueue();
  }

  /** Another agent may have taken the name while this one was discarded. */
  #freeName({id, name, project}: AgentRow): string {
    return freeName(name, namesInUse(this.#needs.agents, project, id));
  }

  /** An order that meets a stop loses to it, whether the stop came before it or while it waited. */
  async #inTurn(id: string, work: (agent: AgentRow) => void | Promise<void>): Promise<void> {
    const {agents, turns} = this.#needs;
    const unlessEnding = () => {
      const agent = agents.get(id);
      if (!isEnding(agent)) return agent;
      throw new Refusal('agent_stop_in_progress', `${agent.name} is being stopped`, {
        guidance: 'Try again when it has stopped.',
      });
    };
    unlessEnding();
    await turns.take(id, () => work(unlessEnding()));
  }
}

function invalidState({name, state}: AgentRow, guidance: string): Refusal {
  return new Refusal('agent_invalid_state', `${name} is ${state}`, {guidance});
}
