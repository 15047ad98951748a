import {messageOf} from '../../../daemon-client/errors.ts';
import type {Remediation, Remedy} from '../../../daemon-client/records/health.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import {isBorrowed} from '../../platform/hosts/terminal-host.ts';
import type {Store} from '../../platform/store/store.ts';
import {isDue} from '../../platform/time.ts';
import {newId, type AgentTable} from '../agents/agent-table.ts';
import type {Lifecycle} from '../agents/lifecycle.ts';
import type {AgentRow} from '../agents/rows.ts';
import {nextRemedy, type Attempt, type Plan} from './next-remedy.ts';
import type {Remedies} from './remedies.ts';

const KEPT_FOR_MS = 30 * 24 * 60 * 60_000;
/** An agent that is `recovering` is left to sort itself out. */
const TREATED_STATES = ['running', 'waiting', 'stale'];

interface AttemptRow extends Attempt {
  id: string;
  agent_id: string;
  /** Null while the step is under way. */
  outcome: string | null;
}

interface Needs {
  store: Store;
  config: LiveConfig;
  agents: AgentTable;
  lifecycle: Lifecycle;
  remedies: Remedies;
}

/** Takes each step of remediation as it falls due, and keeps the history. */
export class Remediator {
  readonly #needs: Needs;
  readonly #treating = new Set<string>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** A daemon that died in the middle of a step may have left an agent paused. */
  async recover(): Promise<void> {
    const {store, lifecycle} = this.#needs;
    this.#forgetOld();
    for (const {id, agent_id: agentId, step} of store.all<AttemptRow>('SELECT * FROM remedies WHERE outcome IS NULL')) {
      if (this.#treating.has(agentId)) continue;
      if (step === 'pause_resume') await lifecycle.unpause(agentId);
      store.update('remedies', id, {outcome: 'the daemon stopped during this step'});
    }
  }

  async tick(): Promise<void> {
    const {agents, config} = this.#needs;
    const {enabled, cooldown_secs: cooldown} = config.current.agents.remediation;
    if (!enabled) return;
    const ailing = agents.unfinished().filter(({id, diagnosis}) => diagnosis !== 'healthy' && !this.#treating.has(id));
    const treatments = ailing.map(async (agent) => {
      const plan = this.#plan(agent);
      if (plan.step && isDue(new Date(plan.at).toISOString(), cooldown, Date.now())) await this.#take(agent, plan.step);
    });
    await Promise.all(treatments);
  }

  status(agent: AgentRow): Remediation {
    const policy = this.#needs.config.current.agents.remediation;
    const plan = this.#plan(agent);
    return {
      agent_id: agent.id,
      enabled: policy.enabled,
      cooldown_secs: policy.cooldown_secs,
      diagnosis: agent.diagnosis,
      next_step: plan.step,
      next_at: plan.step && new Date(plan.at).toISOString(),
      reason: plan.reason,
      attempts: this.#attempts(agent).map(({at, diagnosis, step, outcome}) => ({
        at,
        diagnosis,
        step,
        outcome: outcome ?? 'under way',
      })),
    };
  }

  #plan(agent: AgentRow): Plan {
    const {config, remedies} = this.#needs;
    const policy = config.current.agents.remediation;
    if (isBorrowed(agent)) return {step: null, reason: 'the agent is borrowed'};
    if (policy.enabled && (!TREATED_STATES.includes(agent.state) || agent.intent)) {
      return {step: null, reason: `the agent is ${agent.state}`};
    }
    const patient = {
      ...{diagnosis: agent.diagnosis, since: Date.parse(agent.diagnosis_since ?? agent.state_since), role: agent.role},
      ...{canDismiss: remedies.canDismiss(agent), attempts: this.#attempts(agent)},
    };
    return nextRemedy(patient, policy, Date.now());
  }

  async #take(agent: AgentRow, step: Remedy): Promise<void> {
    const {store, agents, remedies} = this.#needs;
    const id = newId();
    store.insert('remedies', {id, agent_id: agent.id, diagnosis: agent.diagnosis, step, at: new Date().toISOString()});

    this.#treating.add(agent.id);
    let outcome: string;
    try {
      outcome = await remedies.steps[step](agent);
    } catch (error) {
      outcome = `failed: ${messageOf(error)}`;
    } finally {
      this.#treating.delete(agent.id);
    }
    store.transaction(() => {
      store.update('remedies', id, {outcome});
      if (step !== 'notify') agents.tell(agent, `remediation.${step}`, `remediation, ${step}: ${outcome}`);
      this.#forgetOld();
    });
  }

  #attempts({id}: AgentRow): AttemptRow[] {
    const sql = 'SELECT * FROM remedies WHERE agent_id = ? AND at >= ? ORDER BY rowid';
    return this.#needs.store.all<AttemptRow>(sql, id, oldestKept());
  }

  #forgetOld(): void {
    this.#needs.store.run('DELETE FROM remedies WHERE at < ?', oldestKept());
  }
}

function oldestKept(): string {
  return new Date(Date.now() - KEPT_FOR_MS).toISOString();
}
