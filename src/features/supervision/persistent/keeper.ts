import {errorBody} from '../../../../daemon-client/errors.ts';
import type {Persistent} from '../../../../daemon-client/records/persistent.ts';
import type {LiveConfig} from '../../../platform/config/config-file.ts';
import type {Declaration} from '../../../platform/config/persistent-schema.ts';
import type {Feed} from '../../../platform/store/feed.ts';
import {isDue} from '../../../platform/time.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import {declarationId, declarationsOf} from '../../agents/declarations.ts';
import type {Lifecycle} from '../../agents/lifecycle.ts';
import type {Recreator} from '../../agents/lineage/recreator.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {planSpawn} from '../../agents/spawn-plan.ts';
import {storeAgent} from '../../agents/spawn.ts';
import type {Starter} from '../../agents/starter.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import type {Projects} from '../../checkouts/projects.ts';
import {changedKeys, declaredOrder} from './declared-order.ts';
import {revivalOf, type Revival} from './restart-rule.ts';

const OUTDATED = 'Its declaration has changed';

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  feed: Feed;
  agents: AgentTable;
  projects: Projects;
  checkouts: Checkouts;
  starter: Starter;
  lifecycle: Lifecycle;
  recreator: Recreator;
}

/** Sees that each declaration in `agents.persistent` has its agent, running if its policy says so. */
export class Keeper {
  readonly #needs: Needs;
  readonly #busy = new Set<string>();
  /** Why a declaration's last start was refused, and when, by the steady clock. */
  readonly #problems = new Map<string, {text: string; at: number}>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async tick(): Promise<void> {
    const {config, starter} = this.#needs;
    if (starter.closed) return;
    await Promise.all(declarationsOf(config.current).map(([name, declared]) => this.#tend(name, declared)));
  }

  /** To be called when the config or the projects have changed, which may have put a problem right. */
  reconsider = (): void => {
    for (const problem of this.#problems.values()) problem.at = -Infinity;
    for (const [name, declared] of declarationsOf(this.#needs.config.current)) this.#warnIfOutdated(name, declared);
  };

  list(): Persistent[] {
    const {current} = this.#needs.config;
    return declarationsOf(current).map(([name, declared]) => {
      const agent = this.#agentOf(name);
      const retryAt = agent?.state === 'retrying' ? agent.retry_at : null;
      return {
        id: declarationId(current.node, name),
        name,
        project: agent?.project ?? declared.project ?? null,
        restart: declared.restart,
        restart_backoff_secs: declared.restart_backoff_secs,
        agent_id: agent?.id ?? null,
        state: agent?.state ?? null,
        restart_at: (agent && this.#revival(agent, declared)?.at) ?? retryAt,
        problem: this.#problems.get(name)?.text ?? null,
      };
    });
  }

  #agentOf(name: string): AgentRow | undefined {
    return this.#needs.agents.where('persistent = ?', name).at(-1);
  }

  #revival(agent: AgentRow, declared: Declaration): Revival | undefined {
    const {checkouts} = this.#needs;
    const hasCheckout = !checkouts.get(agent.checkout_id).pruned_at && !checkouts.wasDeleted(agent.checkout_id);
    return revivalOf(agent, declared, hasCheckout);
  }

  async #tend(name: string, declared: Declaration): Promise<void> {
    const backoffSecs = declared.restart_backoff_secs;
    const problem = this.#problems.get(name);
    if (this.#busy.has(name) || performance.now() - (problem?.at ?? -Infinity) < backoffSecs * 1000) return;

    const agent = this.#agentOf(name);
    const revival = agent && this.#revival(agent, declared);
    if (agent && !revival) return void this.#problems.delete(name);
    if (revival && !isDue(revival.at, backoffSecs, Date.now())) return;

    this.#busy.add(name);
    try {
      await (agent && revival ? this.#revive(agent, revival) : this.#create(name, declared));
      this.#problems.delete(name);
    } catch (error) {
      const {message, guidance} = errorBody(error);
      const text = `${message}. ${guidance}`;
      if (text !== problem?.text) this.#needs.feed.append('persistent.refused', `${name} cannot start: ${text}`);
      this.#problems.set(name, {text, at: performance.now()});
    } finally {
      this.#busy.delete(name);
    }
  }

  async #create(name: string, declared: Declaration): Promise<void> {
    const {stateFolder, config, agents, projects, checkouts, starter} = this.#needs;
    const surroundings = {stateFolder, config: config.current, projects};
    const order = declaredOrder(name, declared);
    const plan = await planSpawn(order, surroundings);
    if (starter.closed) return;
    agents.together(() => {
      agents.update(storeAgent(order, plan, undefined, {...surroundings, agents, checkouts}), {persistent: name});
    });
    starter.admitQueue();
  }

  async #revive({id, state}: AgentRow, {how}: Revival): Promise<void> {
    const {lifecycle, recreator} = this.#needs;
    if (how === 'resume') return lifecycle.resume(id, 'restart', {}, 'supervisor');
    await recreator.recreate(id, {source: 'supervisor', reason: `it was ${state}, and restarts always`, launch: true});
  }

  #warnIfOutdated(name: string, declared: Declaration): void {
    const {agents} = this.#needs;
    const agent = this.#agentOf(name);
    if (!agent) return;
    const keys = changedKeys(agent, declaredOrder(name, declared));
    const warning = keys.length > 0 && `${OUTDATED} (${keys.join(', ')}). \`caco agent recreate ${name}\` applies it.`;
    for (const earlier of agents.warnings(agent.id)) {
      if (earlier.startsWith(OUTDATED) && earlier !== warning) agents.dropWarning(agent.id, earlier);
    }
    if (warning) agents.warn(agent.id, warning);
  }
}
