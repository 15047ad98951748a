import {hash} from 'node:crypto';
import {isDeepStrictEqual} from 'node:util';
import {hasEnded} from '../../../../daemon-client/states.ts';
import type {RoleRules} from '../../../platform/config/board-rules.ts';
import type {LiveConfig} from '../../../platform/config/config-file.ts';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import type {Store} from '../../../platform/store/store.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import {newId, type AgentTable} from '../../agents/agent-table.ts';
import {inheritedFrom, savedEnvironment, saveEnvironment} from '../../agents/environment.ts';
import type {Lifecycle} from '../../agents/lifecycle.ts';
import {freeName, nameFromGoal} from '../../agents/naming.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {namesInUse, storeAgent} from '../../agents/spawn.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import type {Projects} from '../../checkouts/projects.ts';
import type {BeadRow} from '../beads/rows.ts';
import type {RolePlan} from './role-plans.ts';

const LONGEST_ID_IN_NAME = 28;

interface Conversation extends Pick<AgentRow, 'session_id' | 'transcript'> {
  tool: string;
  /** Of the instructions that it began with. */
  instructions_hash: string;
}

interface Needs {
  stateFolder: string;
  store: Store;
  config: LiveConfig;
  projects: Projects;
  checkouts: Checkouts;
  agents: AgentTable;
  lifecycle: Lifecycle;
  readMeterNow: (id: string) => void;
}

/** The agents of the roles: one of each role's own, and one for each bead that driven roles work on. */
export class Crew {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Those that stand for the role now, its own among them. */
  of(project: string, role: string): AgentRow[] {
    return this.#needs.agents.where(
      "project = ? AND team_role = ? AND state NOT IN ('completed', 'discarded')",
      project,
      role,
    );
  }

  ownOf(project: string, role: string): AgentRow | undefined {
    return this.#needs.agents
      .where("project = ? AND team_role = ? AND bead IS NULL AND state != 'discarded'", project, role)
      .at(-1);
  }

  /** A driven role's own agent begins at rest. Any other is queued to start. */
  addOwn(planned: RolePlan): string {
    const {agents} = this.#needs;
    return this.#add(planned, newId(), {name: planned.role.name}, (id) => {
      if (!planned.driver) return;
      agents.updateRun(agents.runOf(id), {phase: 'ended', ended_at: new Date().toISOString()});
      agents.changeState(id, 'dormant', 'it runs when its inbox has a message');
    });
  }

  addForBead(planned: RolePlan, id: string, bead: BeadRow, inheritance: Partial<CheckoutRow>): string {
    const {agents, store} = this.#needs;
    const name = `${bead.id.slice(0, LONGEST_ID_IN_NAME)}-${nameFromGoal(bead.title, 'work', new Set())}`;
    // Its first role may only read, and its next must be able to write.
    const {type, target} = planned.plan.checkout;
    const checkout = type === 'read_only_symlink' ? ({type: 'clone', target} as const) : planned.plan.checkout;
    return this.#add({...planned, plan: {...planned.plan, checkout}}, id, {name, goal: bead.title}, () => {
      agents.update(id, {bead: bead.key});
      store.update('checkouts', agents.get(id).checkout_id, inheritance);
    });
  }

  /** Gives an agent that has no run a role's tool, profile and environment, and that role's own conversation. */
  equip(id: string, {role, order, plan, driver}: RolePlan, variables: Environment = {}): void {
    const {stateFolder, store, agents, readMeterNow} = this.#needs;
    const agent = agents.get(id);
    readMeterNow(id);
    const ofRole = 'WHERE agent_id = ? AND role = ?';
    store.run(
      `UPDATE role_conversations SET session_id = ?, transcript = ? ${ofRole}`,
      agent.session_id,
      agent.transcript,
      id,
      agent.team_role,
    );

    const tool = driver ?? plan.type;
    const instructions = hash('sha256', `${plan.settings.instructions}\n${plan.settings.roleInstructions}`);
    const found = store.get<Conversation>(
      `SELECT * FROM role_conversations ${ofRole} AND tool = ?`,
      id,
      role.name,
      tool,
    );
    const kept = found?.session_id ? found : undefined;
    if (!kept)
      store.run(
        'INSERT OR REPLACE INTO role_conversations VALUES (?, ?, ?, NULL, NULL, ?)',
        id,
        role.name,
        tool,
        instructions,
      );

    agents.update(id, {
      ...{team_role: role.name, driver, type: plan.type, model: plan.model},
      ...{profile: plan.profile.name, role: plan.profile.role.toLowerCase()},
      ...{session_id: kept?.session_id ?? null, transcript: kept?.transcript ?? null},
      launch_settings: JSON.stringify({...plan.settings, revised: kept && kept.instructions_hash !== instructions}),
    });
    const files = agentFiles(stateFolder, agent);
    const environment = {...inheritedFrom(order.environment), ...order.env, ...variables};
    if (!isDeepStrictEqual(savedEnvironment(files), environment)) saveEnvironment(files, environment);
  }

  /** Whether an agent can be the role's own, as that is set now. */
  fits(agent: AgentRow, role: RoleRules | undefined): boolean {
    const isPruned = this.#needs.checkouts.get(agent.checkout_id).pruned_at !== null;
    const isOfItsKind = role !== undefined && (role.lifecycle === 'driven') === (agent.driver !== null);
    return isOfItsKind && !isPruned && agent.state !== 'completed';
  }

  /** One that is live in a pane goes on as an ordinary agent. Any other is discarded, which can be undone. */
  async dismiss({id, state, driver}: AgentRow): Promise<void> {
    const {agents, lifecycle} = this.#needs;
    if (driver || hasEnded(state)) await lifecycle.end(id, 'discard');
    else agents.update(id, {team_role: null});
  }

  #add(planned: RolePlan, id: string, {name, goal}: {name: string; goal?: string}, whenStored: (id: string) => void) {
    const {config, agents} = this.#needs;
    const {order, plan} = planned;
    const named = {...order, goal: goal ?? order.goal, name: freeName(name, namesInUse(agents, plan.project.id))};
    return storeAgent(named, plan, undefined, {...this.#needs, config: config.current}, id, () => {
      this.equip(id, planned);
      whenStored(id);
    });
  }
}
