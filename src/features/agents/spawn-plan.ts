import {homedir} from 'node:os';
import type {Output, ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {isRefusal, Refusal} from '../../../daemon-client/errors.ts';
import {agentTypes, type AgentType} from '../../../daemon-client/records/agent.ts';
import {namesIn} from '../../platform/config/profile-schema.ts';
import {projectSettingsSchema, type Config} from '../../platform/config/schema.ts';
import {findProgram} from '../../platform/process/find-program.ts';
import {runtimes} from '../../platform/runtimes/index.ts';
import type {Environment} from '../../platform/runtimes/runtime.ts';
import {chooseCheckout, type CheckoutPlan} from '../checkouts/checkout-choice.ts';
import {hasOwnObjects} from '../checkouts/git-folders.ts';
import {chooseProject} from '../checkouts/project-choice.ts';
import type {ProjectRow, Projects} from '../checkouts/projects.ts';
import {findTarget, type Target} from '../checkouts/target.ts';
import {chooseHost, type HostChoice} from './host-choice.ts';
import {DEFAULT_PROFILE} from './profiles/built-in.ts';
import type {Profile} from './profiles/merge.ts';
import {askedIn, loadProfile, settleProfile, usualModelOf} from './profiles/settle.ts';
import {findProfiles, profileNames} from './profiles/sources.ts';
import type {LaunchSettings} from './rows.ts';
import {borrowingWarning, refuseIfNoSandbox, withOwnObjects} from './sandbox/terms.ts';

type Order = ParsedInput<'agent.new'>;

/** An order with every default filled in. Nothing has been stored yet. */
export interface SpawnPlan {
  project: ProjectRow;
  checkout: CheckoutPlan;
  sharedCeiling: number | null;
  type: AgentType;
  host: HostChoice;
  profile: Pick<Profile, 'name' | 'role' | 'heartbeat' | 'type' | 'command'>;
  model: string | null;
  settings: LaunchSettings;
  warnings: string[];
}

export interface Surroundings {
  stateFolder: string;
  config: Config;
  projects: Projects;
  /** Given, it is not looked for or fetched. */
  target?: Target | undefined;
  /** The plan is only to be shown, so no file is written for it. */
  isDryRun?: boolean | undefined;
}

export async function planSpawn(order: Order, surroundings: Surroundings): Promise<SpawnPlan> {
  const choice = await chooseProject(surroundings.projects, order);
  const {project} = choice;
  const target =
    surroundings.target ?? (await findTarget(surroundings.stateFolder, choice, order.pr ? undefined : order.base));
  const {shared, defaults, profiles} = await readProject(project, target, order.environment, surroundings);
  const asked = askedIn(order, defaults);
  const profile = await loadProfile(asked, profiles, project).catch((error: unknown) => {
    const isDefault = defaults.profile && !order.profile && !order.profile_path && !order.mixin?.length;
    if (!isDefault || !isRefusal(error, 'profile_not_found')) throw error;
    throw new Refusal('profile_not_found', error.message, {
      guidance: `It comes from \`agent_defaults.profile\` in the settings. ${error.body.guidance}`,
    });
  });

  const impliedType = order.command ? 'command' : typeOf(profile);
  const type = order.type ?? impliedType ?? defaults.type ?? firstInstalled({...order.environment, ...order.env});
  const command = type === 'command' ? (order.command ?? profile.command) : undefined;
  checkOrder(order, type, command);

  const warnings = [...target.warnings];
  const bootstrap = project.trusted ? shared.checkout_bootstrap : undefined;
  const isOverridden = surroundings.projects.declared(project.id)?.checkout_bootstrap !== undefined;
  if (shared.checkout_bootstrap && !project.trusted && !isOverridden) {
    warnings.push(
      `The repository's checkout_bootstrap was skipped. Allow it with \`caco project trust ${project.id}\`.`,
    );
  }

  const {args, columns, rows} = order;
  const usualModel = usualModelOf(defaults, type);
  const {model, settings} = settleProfile(profile, asked, {...surroundings, type, args, usualModel});
  const sandbox = Boolean(order.sandbox) || profile.sandbox;
  if (sandbox) await refuseIfNoSandbox(order);
  const checkout = await chooseCheckout(sandbox ? withOwnObjects(order, profile.checkout_type) : order, {
    ...surroundings,
    project,
    target: target.branch,
    shared,
    ofProfile: profile.checkout_type,
  });
  if (sandbox && !hasOwnObjects(checkout)) warnings.push(borrowingWarning(checkout.type));
  return {
    project,
    checkout,
    sharedCeiling: shared.concurrency.max_agents ?? null,
    type,
    host: await chooseHost(surroundings.config, project.id, type),
    profile,
    model,
    settings: {...settings, sandbox, bootstrap, args, columns, rows, ownVariables: Object.keys(order.env)},
    warnings: [...warnings, ...settings.caveats],
  };
}

/** What the spawn form starts with. It registers the current folder's repository, if an agent could work there. */
export async function spawnOptions(input: ParsedInput<'agent.options'>, surroundings: Surroundings) {
  const {stateFolder, projects} = surroundings;
  let [project, target, problem]: [ProjectRow?, Target?, string?] = [];
  try {
    const choice = await chooseProject(projects, input);
    project = choice.project;
    const found = await findTarget(stateFolder, choice);
    await found.settings();
    target = found;
    projects.register(project);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    problem = `${error.message}. ${error.body.guidance}`;
  }

  const {defaults, profiles} = await readProject(project, target, input.environment, surroundings);
  const clis = agentClis(input.environment);
  const noteRefusal = (error: unknown): undefined => {
    if (!isRefusal(error)) throw error;
    problem ??= error.message;
  };
  const profile = project && (await loadProfile(askedIn(input, defaults), profiles, project).catch(noteRefusal));
  return {
    project: project?.id ?? null,
    base: target?.branch ?? null,
    problem: problem ?? null,
    type: (profile && typeOf(profile)) ?? defaults.type ?? clis.find(({installed}) => installed)?.type ?? null,
    profile: namesIn(defaults.profile).join(',') || DEFAULT_PROFILE,
    profiles: profileNames(profiles),
    providers: Object.keys(surroundings.config.agents.transient_compute.providers),
    runtimes: clis,
  } satisfies Output<'agent.options'>;
}

function typeOf({type, command}: {type?: AgentType | undefined; command?: string | undefined}): AgentType | undefined {
  return type ?? (command ? 'command' : undefined);
}

async function readProject(
  project: ProjectRow | undefined,
  target: Target | undefined,
  environment: Environment,
  {stateFolder, config, projects}: Surroundings,
) {
  const shared = (await target?.settings()) ?? projectSettingsSchema.parse({});
  const declared = project && projects.declared(project.id);
  const defaults = {...config.agent_defaults, ...shared.agent_defaults, ...declared?.agent_defaults};
  const home = environment.HOME || homedir();
  return {shared, defaults, profiles: await findProfiles({target, projectFolder: project?.path, stateFolder, home})};
}

function checkOrder(order: Order, type: AgentType, command: string | undefined): void {
  const refuse = (message: string, guidance: string) => new Refusal('invalid_request', message, {guidance});
  if (order.profile && order.profile_path)
    throw refuse('An agent has one profile', 'Give --profile or --profile-path.');
  if (type === 'command' && !command) throw refuse('A command agent needs a command', "Add --command 'SHELL TEXT'.");
  if (type !== 'command' && order.command) {
    throw refuse(`--command is for the type command, not ${type}`, `Pass arguments to ${type} after \`--\`.`);
  }
  if (type !== 'command' && !order.goal) throw refuse('goal is required', "Say what to do: --goal 'TEXT'.");
}

function agentClis(environment: Environment) {
  return agentTypes.flatMap((type) => {
    const {title, program, variantOf} = runtimes[type];
    if (!program || variantOf) return [];
    return {type, title, installed: findProgram(program.name, environment) !== undefined, install: program.install};
  });
}

function firstInstalled(environment: Environment): AgentType {
  const clis = agentClis(environment);
  const found = clis.find(({installed}) => installed);
  if (found) return found.type;
  throw new Refusal('runtime_not_found', 'No agent CLI is on your PATH', {
    guidance: `Install one (${clis.map(({install}) => `\`${install}\``).join(', ')}), or run any program with \`--command 'TEXT'\`, which is the type command.`,
  });
}
