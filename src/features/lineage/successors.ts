import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {Succession} from '../../../daemon-client/records/decision-point.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import type {Store} from '../../platform/store/store.ts';
import {newId, type AgentTable} from '../agents/agent-table.ts';
import type {Lifecycle} from '../agents/lifecycle.ts';
import type {LineageTable} from '../agents/lineage/lineage-table.ts';
import {orderOf, planSuccessor, type Order} from '../agents/lineage/successor-order.ts';
import {nameFromGoal} from '../agents/naming.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {SpawnPlan} from '../agents/spawn-plan.ts';
import {chooseName, storeAgent} from '../agents/spawn.ts';
import {targetRef} from '../checkouts/canonical.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import type {Projects} from '../checkouts/projects.ts';
import {Target} from '../checkouts/target.ts';
import {writeBrief} from './brief.ts';
import type {DecisionPoints} from './decision-points.ts';
import {bequeath, workAt, workNow, type Work} from './inheritance.ts';
import {HANDOFF, type Point} from './points.ts';
import {sessionsAt, sessionText} from './session.ts';

const MOST_PATHS = 100;
/** Leaves room in a name for a number. */
const LONGEST_STEM = 58;

type Wanted = Omit<ParsedInput<'agent.wip-handoff'>, 'agent'> & {requestId: string | undefined};

/** Everything but the successor's record, which is read once it has started. */
export type Outcome = Omit<Succession, 'successor'> & {successorId: string | undefined};

interface Planned {
  order: Order;
  plan: SpawnPlan;
}

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  store: Store;
  agents: AgentTable;
  projects: Projects;
  checkouts: Checkouts;
  lineage: LineageTable;
  lifecycle: Lifecycle;
  points: DecisionPoints;
}

/**
 * Starts agents from the checkpoints of others. One transaction stores a successor with the checkpoint that its folder
 * is made from. What comes before it can be repeated, and what comes after is the usual start.
 */
export class Successors {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async rewind(id: string, pointId: string, wanted: Wanted): Promise<Outcome> {
    const {agents, checkouts, points} = this.#needs;
    const agent = agents.get(id);
    if (!wanted.dry_run) await checkouts.refresh(agent.checkout_id);
    const point = await points.find(agent, pointId);
    return this.#succeed(agent, point, await this.#plan(agent, wanted), wanted, {isRewind: true, stops: false});
  }

  async handOff(id: string, wanted: Wanted): Promise<Outcome> {
    const {agents, checkouts, lifecycle, points} = this.#needs;
    const agent = agents.get(id);
    this.#refuseIfUnmade(agent);
    // A successor that cannot be is refused before anything is stopped.
    const planned = await this.#plan(agent, wanted);
    const stops = !wanted.keep_running && !hasEnded(agent.state);

    if (wanted.dry_run) {
      const work = await workNow(checkouts.get(agent.checkout_id));
      const [now] = await sessionsAt(agent.transcript, [{at: new Date().toISOString(), endsTurn: false}]);
      const session = (now && sessionText(now, points.excerpterFor(agent))) || (await points.screenOf(agent));
      const brief = this.#brief(agent, work, session, undefined, wanted);
      const plan = this.#planRecord(agent, planned, work, stops);
      return {dry_run: true, agent_id: id, decision_point: null, plan, brief, successorId: undefined};
    }

    // It stops first, so that it writes nothing after the checkpoint.
    if (!wanted.keep_running) await lifecycle.end(id, 'stop');
    const point = await points.capture(agents.get(id), HANDOFF);
    return this.#succeed(agents.get(id), point, planned, wanted, {isRewind: false, stops});
  }

  /** The outcome of a request whose daemon stored the successor, and died before it could answer. */
  earlierOutcome(requestId: string | undefined): Outcome | undefined {
    const sql = 'SELECT outcome FROM successions JOIN agents USING (id) WHERE request_id = ?';
    const row = this.#needs.store.get<{outcome: string}>(sql, requestId ?? null);
    return row && (JSON.parse(row.outcome) as Outcome);
  }

  async #succeed(
    agent: AgentRow,
    point: Point,
    planned: Planned,
    wanted: Wanted,
    {isRewind, stops}: {isRewind: boolean; stops: boolean},
  ): Promise<Outcome> {
    const {store, agents, checkouts, lineage, points} = this.#needs;
    const checkout = checkouts.get(agent.checkout_id);
    const described = await points.describeOne(agent, point);
    const work = await workAt(checkout, point);
    const brief = this.#brief(agent, work, described.session_excerpt, isRewind ? point.id : undefined, wanted);
    const outcomeFor = (successorId: string | undefined): Outcome => {
      const plan = this.#planRecord(agent, planned, work, stops);
      return {dry_run: !successorId, agent_id: agent.id, decision_point: described, plan, brief, successorId};
    };
    if (wanted.dry_run) return outcomeFor(undefined);

    const id = newId();
    const inheritance = await bequeath(checkout, point, id);
    const outcome = outcomeFor(id);
    const {name, type} = outcome.plan;
    agents.together(() => {
      const needs = {...this.#surroundings(), agents, checkouts};
      storeAgent({...planned.order, name}, planned.plan, wanted.requestId, needs, id);
      store.update('checkouts', agents.get(id).checkout_id, inheritance);
      store.insert('successions', {id, outcome: JSON.stringify(outcome)});
      agents.update(id, {brief});

      const reason = wanted.reason || (isRewind ? `rewound to ${point.id}` : `from ${agent.type} to ${type}`);
      const transition = isRewind ? 'retry' : 'handoff';
      lineage.record({transition, from: agent.id, to: id, source: 'operator', reason, decisionPoint: point.id});
      if (isRewind) agents.tell(agent, 'agent.rewound', `is rewound to ${point.id} as ${name}`);
      else agents.tell(agent, 'agent.handed_off', `has handed its work to ${name}`);
      if (stops && agents.get(agent.id).state === 'stopped') {
        agents.changeState(agent.id, 'stopped', `it has handed its work to ${name}`);
      }
    });
    return outcome;
  }

  async #plan(agent: AgentRow, wanted: Wanted): Promise<Planned> {
    const {stateFolder, checkouts} = this.#needs;
    const {type, model, profile, command, goal, env, environment} = wanted;
    const checkout = checkouts.get(agent.checkout_id);
    // A dry run does not even fetch. The operator's own repository is read in place.
    const isOffline = wanted.dry_run && !checkout.source_path;
    const target = isOffline ? new Target(checkout.target, checkout.canonical, targetRef(checkout.target)) : undefined;

    const differences = {type, model, profile, command, goal, env, environment, name: wanted.successor_name};
    const earlier = orderOf(stateFolder, agent, checkout);
    const planned = await planSuccessor(agent, earlier, differences, {...this.#surroundings(), target});
    this.#nameFor(agent, planned);
    return planned;
  }

  #surroundings() {
    const {stateFolder, config, projects} = this.#needs;
    return {stateFolder, config: config.current, projects};
  }

  /** Refuses a name that was asked for and is taken. */
  #nameFor({id, name, project}: AgentRow, {order, plan}: Planned): string {
    const {agents, lineage} = this.#needs;
    if (order.name) return chooseName(agents, project, order.name, '', plan.type);
    const stem = [...(lineage.originOf(id)?.decision_point_id ? name.replace(/-\d+$/, '') : name)];
    const others = agents.where("project = ? AND state != 'discarded'", project).map((other) => other.name);
    const base = stem.slice(0, LONGEST_STEM).join('');
    return nameFromGoal('', base, new Set([...others, name, base]));
  }

  #planRecord(agent: AgentRow, planned: Planned, {head, uncommitted}: Work, stops: boolean): Succession['plan'] {
    const {branch, target} = this.#needs.checkouts.get(agent.checkout_id);
    const {type, profile, model} = planned.plan;
    return {
      ...{name: this.#nameFor(agent, planned), type, profile: profile.name, model, goal: planned.order.goal ?? ''},
      ...{base: target, branch, head, uncommitted: uncommitted.slice(0, MOST_PATHS), stops_original: stops},
    };
  }

  #brief(predecessor: AgentRow, work: Work, session: string, rewoundTo: string | undefined, {reason}: Wanted): string {
    return writeBrief({...work, predecessor, session, rewoundTo, reason}, this.#needs.points.excerpterFor(predecessor));
  }

  #refuseIfUnmade({name, checkout_id: id}: AgentRow): void {
    const {checkouts} = this.#needs;
    checkouts.refuseIfPruned(id);
    if (checkouts.get(id).last_checkpoint) return;
    throw new Refusal('checkout_missing', `${name} has no checkout yet`, {guidance: 'It gets one when it starts.'});
  }
}
