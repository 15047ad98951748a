import {resolve} from 'node:path';
import {catalog, type ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {cliOf} from '../../../platform/runtimes/index.ts';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {agentFiles} from '../agent-files.ts';
import {savedEnvironmentIfAny} from '../environment.ts';
import {profileOrder} from '../profiles/settle.ts';
import {settingsOf, type AgentRow} from '../rows.ts';
import {planSpawn, type SpawnPlan, type Surroundings} from '../spawn-plan.ts';

export type Order = ParsedInput<'agent.new'>;

/** How a successor differs from its predecessor. */
export type Differences = {[Key in keyof Order]?: Order[Key] | undefined};

/** What a spawn asked for in so many words, as against what it took from its profile. The store holds no variable's value. */
type Remembered = Differences & {variables?: string[]};

export function rememberOrder(order: Order): string {
  const {goal, name, environment, env, cwd, sync, async, heritage, profile_path: path, ...rest} = order;
  const variables = Object.keys(env);
  return JSON.stringify({...rest, profile_path: path && resolve(cwd ?? '/', path), variables} satisfies Remembered);
}

/** The order that made an agent. What it left to the profile is left to the profile again. */
export function orderOf(stateFolder: string, agent: AgentRow, checkout: CheckoutRow): Differences {
  const {variables, ...asked} = agent.spawn_order ? (JSON.parse(agent.spawn_order) as Remembered) : guessOrder(agent);
  const saved = savedEnvironmentIfAny(agentFiles(stateFolder, agent));
  return {
    ...asked,
    ...profileOrder(agent),
    goal: agent.goal || undefined,
    project: agent.project,
    base: checkout.target,
    environment: saved,
    // Without a list, any of them may have been asked for.
    env: variables ? pick(saved, variables) : saved,
  };
}

/**
 * Plans the agent that `earlier` would make now, but for these differences. Without a predecessor, `earlier` is followed
 * even to another vendor.
 */
export async function planSuccessor(
  predecessor: AgentRow | undefined,
  earlier: Differences,
  differences: Differences,
  surroundings: Surroundings,
): Promise<{order: Order; plan: SpawnPlan}> {
  const changes: Differences = Object.fromEntries(Object.entries(differences).filter(([, to]) => to !== undefined));
  const hasClient = Object.keys(changes.environment ?? {}).length > 0;
  const merged = {
    ...earlier,
    ...((changes.profile ?? changes.profile_path) && {profile: undefined, profile_path: undefined}),
    ...(changes.command && {type: undefined}),
    ...(changes.type && changes.type !== 'command' && {command: undefined}),
    ...changes,
    environment: hasClient ? changes.environment : earlier.environment,
    env: {...earlier.env, ...changes.env},
  };
  const planWith = async (correction: Differences) => {
    const order = catalog['agent.new'].input().parse({...merged, ...correction});
    return {order, plan: await planSpawn(order, surroundings)};
  };

  const planned = await planWith({});
  const {type, profile} = planned.plan;
  const typeBefore = earlier.type ?? predecessor?.type ?? type;
  if (type === typeBefore) return planned;
  // A new default, or a CLI that has been installed since, is no reason to change vendor.
  if (!(merged.type ?? merged.command ?? profile.type ?? profile.command)) return planWith({type: typeBefore});
  if (cliOf(type) === cliOf(typeBefore)) return planned;
  // A model and arguments are meant for one program.
  return planWith({model: changes.model, args: changes.args});
}

/** For an agent of an earlier release, which kept only the outcome. */
function guessOrder(agent: AgentRow): Remembered {
  const {args, columns, rows} = settingsOf(agent);
  return {type: agent.type, args, columns, rows};
}

function pick(environment: Environment, names: readonly string[]): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => names.includes(name)));
}
