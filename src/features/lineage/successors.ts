import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import {usualRewindReason} from '../../../daemon-client/lineage-text.ts';
import {checkoutTypes} from '../../../daemon-client/records/checkout.ts';
import type {Succession} from '../../../daemon-client/records/decision-point.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import type {Store} from '../../platform/store/store.ts';
import {newId, type AgentTable} from '../agents/agent-table.ts';
import type {Directory} from '../agents/directory.ts';
import type {LineageTable} from '../agents/lineage/lineage-table.ts';
import {orderOf, planSuccessor, type Order} from '../agents/lineage/successor-order.ts';
import {freeName} from '../agents/naming.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {SpawnPlan} from '../agents/spawn-plan.ts';
import {chooseName, namesInUse, storeAgent} from '../agents/spawn.ts';
import type {Starter} from '../agents/starter.ts';
import {targetRef} from '../checkouts/canonical.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import type {Projects} from '../checkouts/projects.ts';
import {pullOf} from '../checkouts/pull-checkout.ts';
import {Target} from '../checkouts/target.ts';
import {writeBrief} from './brief.ts';
import type {DecisionPoints} from './decision-points.ts';
import {bequeath, workAt, workNow, type Work} from './inheritance.ts';
import {refuseIfObserver, type Point} from './points.ts';
import {sessionsAt, sessionText} from './session.ts';

const MOST_PATHS = 100;
/** Leaves room in a name for a number. */
const LONGEST_STEM = 58;

export type Wanted = Omit<ParsedInput<'agent.wip-handoff'>, 'agent'> & {requestId: string | undefined};

/** Everything but the successor's record, which is read once it has started. */
export type Outcome = Omit<Succession, 'successor'> & {successorId: string | undefined};

export interface Planned {
  order: Order;
  plan: SpawnPlan;
}

interface Manner {
  isRewind: boolean;
  stops: boolean;
  /** Called in the transaction that stores the successor. */
  whenStored?: (id: string) => void;
}

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  store: Store;
  agents: AgentTable;
  directory: Directory;
  projects: Projects;
  checkouts: Checkouts;
  lineage: LineageTable;
  starter: Starter;
  points: DecisionPoints;
}

/**
 * Starts agents from the checkpoints of others. One transaction stores a successor with the checkpoint that its folder
 * is made from. What comes before it can be repeated, and what comes after is the usual start.
 */
export class Successors {
  /** Each may refuse, by throwing, to take an agent's work back to a point. */
  readonly rewindGates: ((agent: AgentRow, point: Point) => void)[] = [];
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async rewind(id: string, pointId: string, wanted: Wanted): Promise<Outcome> {
    const {agents, checkouts, points} = this.#needs;
    const agent = agents.get(id);
    refuseIfObserver(checkouts.get(agent.checkout_id));
    if (!wanted.dry_run) await checkouts.refresh(agent.checkout_id);
    const point = await points.find(agent, pointId);
    this.#refuseRewind(id, point);
    return this.succeed(id, point, await this.plan(id, wanted), wanted, {isRewind: true, stops: false});
  }

  /** Reads the checkout in place, since a checkpoint would be a change. */
  async previewHandoff(id: string, planned: Planned, wanted: Wanted, stops: boolean): Promise<Outcome> {
    const {agents, checkouts, points} = this.#needs;
    const agent = agents.get(id);
    const work = await workNow(checkouts.get(agent.checkout_id));
    const [now] = await sessionsAt(agent.transcript, [{at: new Date().toISOString(), endsTurn: false}]);
    const session = (now && sessionText(now, points.excerpterFor(agent))) || (await points.screenOf(agent));
    const brief = this.#brief(agent, work, session, undefined, wanted);
    const plan = this.#planRecord(agent, planned, work, stops);
    return {dry_run: true, agent_id: id, decision_point: null, plan, brief, successorId: undefined};
  }

  /** The outcome of a request whose daemon stored the successor, and died before it could answer. */
  earlierOutcome(requestId: string | undefined): Outcome | undefined {
    const sql = 'SELECT outcome FROM successions JOIN agents USING (id) WHERE request_id = ?';
    const row = this.#needs.store.get<{outcome: string}>(sql, requestId ?? null);
    return row && (JSON.parse(row.outcome) as Outcome);
  }

  async succeed(
    predecessor: string,
    point: Point,
    planned: Planned,
    wanted: Wanted,
    {isRewind, stops, whenStored}: Manner,
  ): Promise<Outcome> {
    const {store, agents, checkouts, lineage, points, starter} = this.#needs;
    const agent = agents.get(predecessor);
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
      if (isRewind) this.#refuseRewind(predecessor, point);
      const needs = {...this.#surroundings(), agents, checkouts};
      storeAgent({...planned.order, name}, planned.plan, wanted.requestId, needs, id);
      store.update('checkouts', agents.get(id).checkout_id, inheritance);
      store.insert('successions', {id, outcome: JSON.stringify(outcome)});
      agents.update(id, {brief, comparison: agent.comparison});

      const changeOfType = agent.type === type ? 'on request' : `${type} in place of ${agent.type}`;
      const reason = wanted.reason || (isRewind ? usualRewindReason(point.id) : changeOfType);
      const transition = isRewind ? 'retry' : 'handoff';
      lineage.record({transition, from: agent.id, to: id, source: 'operator', reason, decisionPoint: point.id});
      if (isRewind) agents.tell(agent, 'agent.rewound', `is rewound to ${point.id} as ${name}`);
      else agents.tell(agent, 'agent.handed_off', `has handed its work to ${name}`);
      whenStored?.(id);
    });
    starter.admitQueue();
    return outcome;
  }

  /** Refuses whatever would keep the successor from being stored. */
  async plan(id: string, wanted: Wanted): Promise<Planned> {
    const {stateFolder, agents, checkouts} = this.#needs;
    const agent = agents.get(id);
    this.#refuseIfUnmade(agent);
    const checkout = checkouts.get(agent.checkout_id);
    const {type, model, profile, command, goal, env, environment, dry_run: isDryRun} = wanted;

    const {compute, successor_name: name} = wanted;
    const differences = {type, model, profile, command, goal, env, environment, compute, name};
    const checkoutType = checkoutTypes.find((one) => one === checkout.type);
    const earlier = {...orderOf(stateFolder, agent, checkout), checkout_type: checkoutType};
    const surroundings = {...this.#surroundings(), isDryRun, target: isDryRun ? this.#lastFetched(agent) : undefined};
    const planned = await planSuccessor(agent, earlier, differences, surroundings);
    this.#nameFor(agent, planned);
    return planned;
  }

  /** A dry run does not even fetch. The operator's own repository needs no fetch, so it is read in place. */
  #lastFetched({project, checkout_id: id}: AgentRow): Target | undefined {
    const {projects, checkouts} = this.#needs;
    const checkout = checkouts.get(id);
    const {canonical, target} = pullOf(checkout)?.home ?? checkout;
    return projects.find(project)?.path ? undefined : new Target(target, canonical, targetRef(target));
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
    const base = stem.slice(0, LONGEST_STEM).join('');
    return freeName(base, new Set([...namesInUse(agents, project), name, base]));
  }

  #planRecord(agent: AgentRow, planned: Planned, {head, uncommitted}: Work, stops: boolean): Succession['plan'] {
    const {branch, target} = this.#needs.checkouts.get(agent.checkout_id);
    const {type, profile, model} = planned.plan;
    return {
      ...{name: this.#nameFor(agent, planned), type, profile: profile.name, model, goal: planned.order.goal ?? ''},
      ...{base: target, branch, head, uncommitted: uncommitted.slice(0, MOST_PATHS), stops_original: stops},
      beads: this.#needs.directory.describe(agent.id).beads,
    };
  }

  #brief(predecessor: AgentRow, work: Work, session: string, rewoundTo: string | undefined, {reason}: Wanted): string {
    const {directory, points} = this.#needs;
    const {beads} = directory.describe(predecessor.id);
    return writeBrief({...work, predecessor, beads, session, rewoundTo, reason}, points.excerpterFor(predecessor));
  }

  #refuseRewind(id: string, point: Point): void {
    for (const gate of this.rewindGates) gate(this.#needs.agents.get(id), point);
  }

  #refuseIfUnmade({name, checkout_id: id}: AgentRow): void {
    const {checkouts} = this.#needs;
    checkouts.refuseIfPruned(id);
    if (checkouts.get(id).last_checkpoint) return;
    throw new Refusal('checkout_missing', `${name} has no checkout yet`, {guidance: 'It gets one when it starts.'});
  }
}
