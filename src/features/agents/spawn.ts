import {rmSync} from 'node:fs';
import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import {LOCAL_COMPUTE} from '../../../daemon-client/records/compute.ts';
import {oneLine} from '../../../daemon-client/text.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import {agentFiles} from './agent-files.ts';
import {newId, type AgentTable} from './agent-table.ts';
import {inheritedFrom, saveEnvironment} from './environment.ts';
import {withRoom} from './host-choice.ts';
import {rememberOrder} from './lineage/successor-order.ts';
import {branchName, nameFromGoal} from './naming.ts';
import {planSpawn, type SpawnPlan, type Surroundings} from './spawn-plan.ts';

const GOAL_IN_FEED = 120;

export type SpawnNeeds = Surroundings & {agents: AgentTable; checkouts: Checkouts};

type Order = ParsedInput<'agent.new'>;

/** What a higher feature makes of an order. `whenStored` runs in the transaction that stores the agent, and may refuse. */
export interface Errand {
  order: Order;
  whenStored: () => void;
}
export type Errands = ((order: Order, agentId: string) => Promise<Errand | undefined>)[];

/** Stores a new agent, queued, and resolves to its ID. A refused order leaves nothing behind. */
export async function createAgent(
  {id, reintegration, ...given}: ParsedInput<'agent.new'>,
  requestId: string | undefined,
  needs: SpawnNeeds,
  errands: Errands,
): Promise<string> {
  const {agents, checkouts, ...surroundings} = needs;
  // The daemon that took this order may have died before it could answer.
  const [earlier] = requestId === undefined ? [] : agents.evenIfAway('request_id = ?', requestId);
  if (earlier) return earlier.id;

  const {node} = surroundings.config;
  let order: Order = {...given, mode: given.mode ?? reintegration?.mode};
  if (order.node !== undefined && order.node !== node && order.node !== 'localhost') {
    throw new Refusal('node_not_found', `There is no node named ${order.node}`, {guidance: `This node is ${node}.`});
  }

  const agentId = id ?? newId();
  const steps: Errand['whenStored'][] = [];
  for (const errandOf of errands) {
    const errand = await errandOf(order, agentId);
    order = errand?.order ?? order;
    if (errand) steps.push(errand.whenStored);
  }

  const plan = await planSpawn(order, surroundings);
  if (id && agents.evenIfAway('id = ?', id).length > 0) {
    throw new Refusal('agent_name_taken', `An agent has the ID ${id} already`, {guidance: 'Leave the ID out.'});
  }
  return storeAgent(order, plan, requestId, needs, agentId, () => steps.forEach((step) => step()));
}

/** It may be part of a larger transaction. */
export function storeAgent(
  order: ParsedInput<'agent.new'>,
  plan: SpawnPlan,
  requestId: string | undefined,
  {stateFolder, config: {node}, projects, agents, checkouts}: SpawnNeeds,
  id = newId(),
  whenStored?: () => void,
): string {
  const [project, goal] = [plan.project.id, order.goal ?? ''];
  const name = chooseName(agents, project, order.name, goal, plan.type);
  const files = agentFiles(stateFolder, {project, id});

  agents.together(() => {
    agents.afterRollback(() => rmSync(files.folder, {recursive: true, force: true}));
    saveEnvironment(files, {...inheritedFrom(order.environment), ...order.env});
    projects.register(plan.project);
    projects.rememberSharedCeiling(project, plan.sharedCeiling);
    const branch = branchName(node, project, id);
    checkouts.plan(plan.project, {id, folder: files.checkout, branch, ...plan.checkout});
    agents.create({
      id,
      request_id: requestId ?? null,
      node,
      project,
      name,
      goal,
      type: plan.type,
      ...withRoom(plan.host, agents),
      profile: plan.profile.name,
      role: plan.profile.role.toLowerCase(),
      profile_heartbeat: JSON.stringify(plan.profile.heartbeat),
      model: plan.model,
      launch_settings: JSON.stringify(plan.settings),
      spawn_order: rememberOrder(order),
      placement_reason: order.placement_reason ?? (order.node ? 'operator_preferred' : 'only_eligible_node'),
      compute: order.compute === LOCAL_COMPUTE ? null : (order.compute ?? null),
      checkout_id: id,
      warnings: '[]',
    });
    const purpose = goal && `: ${[...oneLine(goal)].slice(0, GOAL_IN_FEED).join('')}`;
    agents.tell(agents.get(id), 'agent.created', `created (${plan.type}, from ${plan.checkout.target})${purpose}`);
    for (const warning of plan.warnings) agents.warn(id, warning);
    whenStored?.();
  });
  return id;
}

export function chooseName(
  agents: AgentTable,
  project: string,
  wanted: string | undefined,
  goal: string,
  type: string,
) {
  const taken = namesInUse(agents, project);
  if (wanted === undefined) return nameFromGoal(goal, type, taken);
  if (!taken.has(wanted)) return wanted;
  throw new Refusal('agent_name_taken', `${project} already has an agent named ${wanted}`, {
    guidance: 'Choose another name, or discard that agent.',
  });
}

export function namesInUse(agents: AgentTable, project: string, exceptId = ''): Set<string> {
  return new Set(agents.columnWhere('name', "project = ? AND id != ? AND state != 'discarded'", project, exceptId));
}
