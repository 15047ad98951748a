import {rmSync} from 'node:fs';
import {isRefusal, Refusal} from '../../../daemon-client/errors.ts';
import {hasEnded, isActive} from '../../../daemon-client/states.ts';
import {ProcessTree} from '../../platform/process/process-tree.ts';
import type {Environment} from '../../platform/runtimes/runtime.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import {liveState} from './activity.ts';
import {agentFiles, runFiles, runMark} from './agent-files.ts';
import type {AgentTable} from './agent-table.ts';
import type {Ending} from './endings.ts';
import {savedEnvironment, saveEnvironment} from './environment.ts';
import type {Launcher} from './launcher.ts';
import {nameFromGoal} from './naming.ts';
import type {AgentRow} from './rows.ts';
import type {Starter} from './starter.ts';
import type {Turns} from './turns.ts';
import {readNumber} from './wrapper.ts';

interface Needs {
  stateFolder: string;
  agents: AgentTable;
  checkouts: Checkouts;
  turns: Turns;
  starter: Starter;
  launcher: Launcher;
  close: (id: string, ending: Ending) => Promise<void>;
}

/** The operator's orders. Each is stored as an intent before anything is done, and cleared with its result. */
export class Lifecycle {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async pause(id: string): Promise<void> {
    const {agents} = this.#needs;
    const check = (agent: AgentRow) => {
      if (isActive(agent.state) || agent.state === 'paused') return;
      throw invalidState(agent, 'Only a running agent can be paused.');
    };
    check(agents.get(id));
    await this.#inTurn(id, async (agent) => {
      check(agent);
      if (agent.state === 'paused') return;
      agents.update(id, {intent: 'pause'});
      await this.finishIntent(id);
    });
  }

  /** Unpauses a paused agent, and queues a new run of one that has ended. A live one is left as it is. */
  async resume(id: string, kind: 'resume' | 'restart', variables: Environment = {}): Promise<void> {
    const {agents} = this.#needs;
    const {state, intent} = agents.get(id);
    if (!intent && state !== 'paused' && !hasEnded(state)) return;

    await this.#inTurn(id, async (agent) => {
      if (hasEnded(agent.state)) return this.#relaunch(agent, kind, variables);
      if (agent.state !== 'paused') return;
      agents.update(id, {intent: 'unpause'});
      await this.finishIntent(id);
    });
  }

  /** The intent is stored before this returns its promise, so the order holds even if nobody waits for it. */
  end(id: string, order: 'stop' | 'discard', {resumeOnUp = false} = {}): Promise<void> {
    const {agents, starter, turns} = this.#needs;
    const agent = agents.get(id);
    if (order === 'stop' ? hasEnded(agent.state) : agent.state === 'discarded') {
      agents.update(id, {resume_on_up: 0});
      return Promise.resolve();
    }
    agents.update(id, {intent: agent.intent === 'discard' ? 'discard' : order, resume_on_up: Number(resumeOnUp)});
    starter.interrupt(id);
    return turns.take(id, () => this.finishIntent(id));
  }

  async restore(id: string): Promise<void> {
    const {agents, checkouts, stateFolder} = this.#needs;
    const check = (agent: AgentRow) => {
      if (!hasEnded(agent.state)) throw invalidState(agent, 'Only an agent that has ended can be restored.');
    };
    if (!agents.get(id).intent) check(agents.get(id));
    await this.#inTurn(id, async (agent) => {
      check(agent);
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
    const {agents, stateFolder} = this.#needs;
    const agent = agents.get(id);
    if (agent.intent === 'stop' || agent.intent === 'discard') return this.#finishEnding(agent);
    if (!agent.intent) return;

    const run = agents.runOf(id);
    const files = runFiles(agentFiles(stateFolder, agent), run);
    const processes = new ProcessTree(runMark(run, files));
    if (agent.intent === 'pause') await processes.freeze(readNumber(files.alive));
    else await processes.thaw();

    // A stop that was ordered meanwhile has replaced this intent, and is next in turn.
    const current = agents.get(id);
    const change = current.intent === agent.intent ? {intent: null} : {};
    if (agent.intent === 'pause') agents.changeState(id, 'paused', 'frozen by the operator', change);
    else agents.changeState(id, ...liveState(current), change);
  }

  async #finishEnding(agent: AgentRow): Promise<void> {
    const {agents, launcher, close} = this.#needs;
    const run = agents.runOf(agent.id);
    if (run.phase === 'preparing') await launcher.adopt(agent, run);

    const stopReason = agent.resume_on_up ? 'by `caco down`; `caco up` resumes it' : 'on request; its checkout is kept';
    const ending: Ending =
      agent.intent === 'discard'
        ? {state: 'discarded', reason: 'on request; it can be restored'}
        : {state: 'stopped', reason: stopReason};
    try {
      await close(agent.id, ending);
    } catch (error) {
      if (!isRefusal(error, 'agent_stop_failed')) throw error;
      agents.update(agent.id, {intent: null});
      agents.warn(agent.id, error.message);
      throw error;
    }
  }

  #relaunch(agent: AgentRow, kind: 'resume' | 'restart', variables: Environment): void {
    const {agents, checkouts, starter, stateFolder} = this.#needs;
    if (checkouts.wasDeleted(agent.checkout_id)) {
      throw new Refusal('checkout_missing', `The checkout of ${agent.name} was deleted`, {
        guidance: `\`caco agent restore ${agent.id}\` rebuilds it from the last checkpoint.`,
      });
    }
    const files = agentFiles(stateFolder, agent);
    if (Object.keys(variables).length > 0) saveEnvironment(files, {...savedEnvironment(files), ...variables});

    agents.together(() => {
      agents.queueRun(agent.id, kind);
      const afresh = {failure_cause: null, last_output: null, note: null, warnings: '[]', resume_on_up: 0};
      agents.changeState(agent.id, 'pending', 'resumed', {...afresh, name: this.#freeName(agent)});
    });
    starter.admitQueue();
  }

  /** Another agent may have taken the name while this one was discarded. */
  #freeName({id, name, project}: AgentRow): string {
    const others = this.#needs.agents.where("project = ? AND id != ? AND state != 'discarded'", project, id);
    return nameFromGoal('', name, new Set(others.map((other) => other.name)));
  }

  /** An order that meets a stop loses to it, whether the stop came before it or while it waited. */
  async #inTurn(id: string, work: (agent: AgentRow) => Promise<void>): Promise<void> {
    const {agents, turns} = this.#needs;
    const unlessEnding = () => {
      const agent = agents.get(id);
      if (agent.intent !== 'stop' && agent.intent !== 'discard') return agent;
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
