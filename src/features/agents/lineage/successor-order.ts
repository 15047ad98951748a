import {existsSync} from 'node:fs';
import {catalog, type ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {agentFiles} from '../agent-files.ts';
import {savedEnvironment} from '../environment.ts';
import type {AgentRow, LaunchSettings} from '../rows.ts';
import {resolve} from 'node:path';

export type Order = ParsedInput<'agent.new'>;

/** How a successor differs from its predecessor. */
export type Differences = {[Key in keyof Order]?: Order[Key] | undefined};

/** What a spawn asked for in so many words, as against what it took from its profile. The store holds no variable's value. */
type Remembered = Differences & {variables?: string[]};

export function rememberOrder(order: Order): string {
  const {goal, name, environment, env, cwd, sync, async, profile_path: path, ...rest} = order;
  const remembered: Remembered = {
    ...rest,
    profile_path: path && resolve(cwd ?? '/', path),
    variables: Object.keys(env),
  };
  return JSON.stringify(remembered);
}

/** The order that made an agent, given again. What that left to the profile or the config is left to them again. */
export function successorOrder(
  stateFolder: string,
  agent: AgentRow,
  checkout: CheckoutRow,
  differences: Differences,
): Order {
  const {variables, ...asked} = agent.spawn_order ? (JSON.parse(agent.spawn_order) as Remembered) : guessOrder(agent);
  const changes: Differences = Object.fromEntries(Object.entries(differences).filter(([, to]) => to !== undefined));
  const type = changes.command === undefined ? changes.type : (changes.type ?? 'command');
  const files = agentFiles(stateFolder, agent);
  const saved = existsSync(files.environment) ? savedEnvironment(files) : {};
  const hasClient = Object.keys(changes.environment ?? {}).length > 0;

  return catalog['agent.new'].input().parse({
    ...asked,
    // Where no profile chose the runtime, a changed default must not choose another.
    type: asked.type ?? ((changes.profile ?? changes.profile_path) ? undefined : agent.type),
    ...(!asked.profile && !asked.profile_path && {profile: agent.profile}),
    // A model, arguments and a command are each meant for one program.
    ...(type && type !== agent.type && {type, model: undefined, args: [], command: undefined}),
    ...((changes.profile ?? changes.profile_path) && {profile: undefined, profile_path: undefined}),
    goal: agent.goal || undefined,
    project: agent.project,
    base: checkout.target,
    ...changes,
    environment: hasClient ? {...(!variables && saved), ...changes.environment} : saved,
    env: {...pick(saved, variables ?? []), ...changes.env},
  });
}

/** For an agent of an earlier release, which kept only the outcome. */
function guessOrder({type, model, launch_settings: settings}: AgentRow): Remembered {
  const {command, args, columns, rows, mode} = JSON.parse(settings) as LaunchSettings;
  return {type, model: model ?? undefined, command, args, columns, rows, mode: mode ?? undefined};
}

function pick(environment: Environment, names: readonly string[]): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => names.includes(name)));
}
