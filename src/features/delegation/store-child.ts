import {catalog, type Input} from '../../../daemon-client/catalog/index.ts';
import type {ChildPolicy} from '../../../daemon-client/records/child.ts';
import {agentFiles} from '../agents/agent-files.ts';
import {savedEnvironment} from '../agents/environment.ts';
import {settingsOf, type AgentRow} from '../agents/rows.ts';
import {planSpawn, type SpawnPlan} from '../agents/spawn-plan.ts';
import {storeAgent, type SpawnNeeds} from '../agents/spawn.ts';
import type {Below} from './below.ts';
import {refuseIfChild} from './children.ts';

type Needs = Pick<Below, 'stateFolder' | 'config' | 'projects' | 'agents' | 'checkouts'>;

export interface PlannedChild {
  /** A policy may amend it before it is stored. */
  plan: SpawnPlan;
  /** Stores the child, queued. `whenStored` runs in the same transaction, and may refuse. */
  store(id: string, requestId: string | undefined, whenStored: () => void): void;
}

/** A child has its parent's project, target, environment and size, and for the rest is what `asked` says. */
export async function planChild(
  needs: Needs,
  {parent, policy}: {parent: AgentRow | undefined; policy: ChildPolicy},
  asked: Input<'agent.new'>,
): Promise<PlannedChild> {
  if (parent) refuseIfChild(parent);
  const order = catalog['agent.new'].input().parse({...asked, ...(parent && inheritance(needs, parent))});
  const spawnNeeds: SpawnNeeds = {...needs, config: needs.config.current};
  const plan = await planSpawn(order, spawnNeeds);
  return {
    plan,
    store(id, requestId, whenStored) {
      storeAgent(order, plan, requestId, spawnNeeds, id, () => {
        needs.agents.update(id, {parent_id: parent?.id ?? null, child_policy: policy});
        whenStored();
      });
    },
  };
}

function inheritance({stateFolder, checkouts}: Needs, parent: AgentRow): Input<'agent.new'> {
  const {columns, rows, sandbox} = settingsOf(parent);
  return {
    project: parent.project,
    base: checkouts.get(parent.checkout_id).target,
    environment: savedEnvironment(agentFiles(stateFolder, parent)),
    // Or else a parent could get out of its sandbox through a child.
    sandbox,
    cwd: undefined,
    // Caco does not know the size of a terminal that it did not open.
    ...(columns > 0 && {columns, rows}),
  };
}
