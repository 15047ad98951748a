import type {FailureCause} from '../../../daemon-client/records/agent.ts';
import {isActive} from '../../../daemon-client/states.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import {runtimes} from '../../platform/runtimes/index.ts';
import type {Trouble} from '../../platform/runtimes/runtime.ts';
import {isDue} from '../../platform/time.ts';
import {readSignal} from '../activity/signal.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import {declarationOf} from '../agents/declarations.ts';
import type {Ending} from '../agents/endings.ts';
import type {Lifecycle} from '../agents/lifecycle.ts';
import type {AgentRow, RunRow} from '../agents/rows.ts';
import {afterCrash, LONGEST_BACKOFF_SECS} from './after-crash.ts';
import {afterPersistentCrash} from './persistent/restart-rule.ts';

const PERMANENT: Partial<Record<Trouble['kind'], {cause: FailureCause; words: string}>> = {
  auth_failed: {cause: 'provider_credentials_invalid', words: 'has no valid credentials'},
  model_unavailable: {cause: 'provider_model_unavailable', words: 'cannot use its model'},
};

interface Needs {
  config: LiveConfig;
  agents: AgentTable;
  lifecycle: Lifecycle;
}

/** Brings crashed agents back, and fails at once those that no retry could help. */
export class Recovery {
  readonly #needs: Needs;
  readonly #failing = new Set<string>();
  #revivedAt = -Infinity;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Has the last word on each failure. */
  policy = (agent: AgentRow, ending: Ending): Ending => {
    const {agents, config} = this.#needs;
    const {trouble} = readSignal(agents.runOf(agent.id).signal);
    const hasExited = ending.cause === 'provider_runtime_exited' || ending.cause === 'runtime_launch_failed';
    const permanent = hasExited && permanentFailure(agent, trouble);
    if (permanent) return {...ending, ...permanent};
    // Coming back would undo the operator's pause.
    if (agent.state === 'paused') return ending;

    const declared = declarationOf(config.current, agent);
    if (declared) return afterPersistentCrash(ending, declared, Date.now());
    const crash = {type: agent.type, ending, runs: agents.runsWhere('agent_id = ?', agent.id)};
    return afterCrash(crash, config.current.agents.restart, Date.now());
  };

  async #failIfHopeless(agent: AgentRow): Promise<void> {
    const {agents, lifecycle} = this.#needs;
    const failure = hopelessFailure(agent, agents.runOf(agent.id));
    if (!failure || agent.intent || this.#failing.has(agent.id)) return;
    this.#failing.add(agent.id);
    await lifecycle.fail(agent.id, failure).finally(() => this.#failing.delete(agent.id));
  }

  async tick(): Promise<void> {
    const refused = this.#needs.agents
      .unfinished()
      .filter(({state, diagnosis}) => diagnosis === 'auth_failed' && isActive(state));
    await Promise.all([this.#reviveNext(), ...refused.map((agent) => this.#failIfHopeless(agent))]);
  }

  /** One agent at a time, so that a reboot does not bring a whole fleet down on its providers at once. */
  async #reviveNext(): Promise<void> {
    const {agents, lifecycle, config} = this.#needs;
    if (performance.now() - this.#revivedAt < config.current.agents.restart.stagger_secs * 1000) return;
    const longestWait = (agent: AgentRow) =>
      declarationOf(config.current, agent)?.restart_backoff_secs ?? LONGEST_BACKOFF_SECS;
    const due = agents
      .unfinished()
      .filter(({state, intent}) => state === 'retrying' && !intent)
      .find((agent) => isDue(agent.retry_at ?? '', longestWait(agent), Date.now()));
    if (!due) return;

    this.#revivedAt = performance.now();
    await lifecycle.retry(due.id);
  }
}

/**
 * A run whose model has never answered has nothing to lose. One that has worked is kept, since the operator may only
 * have to log in again.
 */
export function hopelessFailure(agent: AgentRow, run: RunRow) {
  const {trouble, wasAnswered} = readSignal(run.signal);
  return wasAnswered ? undefined : permanentFailure(agent, trouble);
}

function permanentFailure({type, model, node}: AgentRow, trouble: Trouble | undefined) {
  const permanent = trouble && PERMANENT[trouble.kind];
  if (!permanent) return undefined;
  const subject = `${runtimes[type].title}${model ? ` (${model})` : ''} on ${node}`;
  return {cause: permanent.cause, reason: `${subject} ${permanent.words}: ${trouble.detail}`};
}
