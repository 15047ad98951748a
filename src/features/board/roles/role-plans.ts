import {homedir} from 'node:os';
import {delimiter, join} from 'node:path';
import {parseInput} from '../../../../daemon-client/catalog/fields.ts';
import {catalog} from '../../../../daemon-client/catalog/index.ts';
import {errorBody, Refusal} from '../../../../daemon-client/errors.ts';
import {lacksCommand, type RoleRules} from '../../../platform/config/board-rules.ts';
import type {LiveConfig} from '../../../platform/config/config-file.ts';
import {cliOf, runtimes} from '../../../platform/runtimes/index.ts';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import type {Feed} from '../../../platform/store/feed.ts';
import type {DrivenTool} from '../../../platform/turns/index.ts';
import type {Order} from '../../agents/lineage/successor-order.ts';
import {ROLE_PROFILE} from '../../agents/profiles/built-in.ts';
import {planSpawn, type SpawnPlan} from '../../agents/spawn-plan.ts';
import type {Projects} from '../../checkouts/projects.ts';
import type {Publisher} from '../publisher.ts';
import type {Rulebook} from '../rulebook.ts';
import {goalOf, instructionsOf} from './wording.ts';

export interface RolePlan {
  role: RoleRules;
  order: Order;
  plan: SpawnPlan;
  /** Set for a driven role. */
  driver: DrivenTool | null;
}

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  feed: Feed;
  projects: Projects;
  rulebook: Rulebook;
  publisher: Publisher;
}

/** Works out, from a role's settings and its profile as they are now, what its agents are to run. */
export class RolePlans {
  readonly #needs: Needs;
  readonly #problems = new Map<string, string>();
  readonly #orderSchema = catalog['agent.new'].input();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Resolves to nothing if the role cannot run. The feed is then told why, once. */
  async of(project: string, role: RoleRules, environment = daemonEnvironment()): Promise<RolePlan | undefined> {
    try {
      const planned = await this.#plan(project, role, environment);
      if (this.#problems.delete(`${project} ${role.name}`)) this.#needs.publisher.noteChange();
      return planned;
    } catch (error) {
      return void this.noteProblem(project, role, error);
    }
  }

  problemOf(project: string, role: string): string | undefined {
    return this.#problems.get(`${project} ${role}`);
  }

  noteProblem(project: string, {name, lifecycle}: RoleRules, error: unknown): void {
    const {message, guidance} = errorBody(error);
    const problem = `${message}. ${guidance}`;
    const kind = lifecycle === 'driven' ? 'turn.refused' : 'role.refused';
    if (problem !== this.problemOf(project, name))
      this.#needs.feed.append(kind, `${name} cannot run: ${problem}`, {project});
    this.#problems.set(`${project} ${name}`, problem);
  }

  async #plan(project: string, role: RoleRules, environment: Environment): Promise<RolePlan> {
    const {stateFolder, config, projects, rulebook} = this.#needs;
    const {profile = ROLE_PROFILE, type, command, model, base, checkout_type, args, env} = role;
    // To the rest of Caco, a tool that only takes headless turns is a command.
    const oneShot = type === undefined || type in runtimes ? undefined : (type as DrivenTool);
    const isDriven = role.lifecycle === 'driven';
    if (oneShot && !isDriven) {
      throw new Refusal('config_invalid', `${oneShot} takes only driven turns`, {
        guidance: 'Set `lifecycle: driven`, or run it as a `command`.',
      });
    }
    if (lacksCommand(role)) {
      throw new Refusal('config_invalid', 'Its type is command, and it has no command', {
        guidance: 'Set `command` on the role.',
      });
    }

    const given = {project, profile, model, base, checkout_type, args, env, environment, goal: goalOf(role)};
    const program = oneShot ? {type: 'command', command: oneShot} : {type, command};
    const order = parseInput(this.#orderSchema, {...given, ...program}) as Order;
    const target = await rulebook.targets.of(projects.get(project), base);
    const plan = await planSpawn(order, {stateFolder, config: config.current, projects, target});
    plan.settings.roleInstructions = instructionsOf(role);
    if (!isDriven) return {role, order, plan, driver: null};

    const cli = cliOf(plan.type);
    const headless = {type: cli, model: model ?? plan.model, host: {host: 'none', host_server: null}} as const;
    return {role, order, plan: {...plan, ...headless}, driver: oneShot ?? cli};
  }
}

/** A service's PATH often lacks the folder in which these tools install themselves. */
export function daemonEnvironment(): Environment {
  const home = process.env.HOME || homedir();
  const path = new Set([...(process.env.PATH?.split(delimiter) ?? []), join(home, '.local', 'bin')]);
  return {...(process.env as Environment), HOME: home, PATH: [...path].join(delimiter)};
}
