import {homedir} from 'node:os';
import {isDeepStrictEqual} from 'node:util';
import {messageOf, Refusal} from '../../../../daemon-client/errors.ts';
import type {ProfilePart} from '../../../../daemon-client/records/profile.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import type {LiveConfig} from '../../../platform/config/config-file.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import type {Projects} from '../../checkouts/projects.ts';
import {pullOf} from '../../checkouts/pull-checkout.ts';
import {findTarget} from '../../checkouts/target.ts';
import {agentFiles} from '../agent-files.ts';
import type {AgentTable} from '../agent-table.ts';
import {savedEnvironment} from '../environment.ts';
import {settingsOf, type AgentRow, type LaunchSettings} from '../rows.ts';
import {TOO_LATE} from '../sandbox/terms.ts';
import {caveatsOf, configuredVariables} from './equip.ts';
import type {Profile} from './merge.ts';
import {loadProfile, profileOrder, settleProfile} from './settle.ts';
import {findProfiles} from './sources.ts';

/** Brings something else of an agent's up to date with the config. If it throws, the agent gets a warning. */
export type RefreshStep = (agent: AgentRow) => Promise<void> | void;

const NOT_READ = 'Its profile could not be read again, so it keeps the earlier one';

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  agents: AgentTable;
  projects: Projects;
  checkouts: Checkouts;
}

/** Reads an agent's profile again. A live run keeps what it was launched with. */
export class Refresher {
  readonly steps: RefreshStep[] = [];
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Resolves to the parts that have changed. A profile that cannot be used is refused, and changes nothing. */
  async refresh(id: string): Promise<ProfilePart[]> {
    const {stateFolder, config, agents} = this.#needs;
    const changed = this.#apply(id, await this.#read(agents.get(id)));
    const findSecrets = (agent: AgentRow) => void configuredVariables(stateFolder, config.current, agent);
    for (const step of [findSecrets, ...this.steps]) {
      try {
        await step(agents.get(id));
      } catch (error) {
        agents.warn(id, messageOf(error));
      }
    }
    return changed;
  }

  /** A broken profile must not keep the operator from an agent's conversation. `variables` are those of `--env`. */
  async beforeResume(id: string, variables: readonly string[]): Promise<void> {
    const {agents} = this.#needs;
    const {state} = agents.get(id);
    if (!hasEnded(state) && state !== 'retrying' && state !== 'dormant') return;

    const {ownVariables = []} = settingsOf(agents.get(id));
    this.#amend(id, {ownVariables: [...new Set([...ownVariables, ...variables])]});
    await this.refresh(id).catch((error: unknown) => {
      const others = caveatsOf(agents.get(id)).filter((caveat) => !caveat.startsWith(NOT_READ));
      this.#amend(id, {caveats: [...others, `${NOT_READ}: ${messageOf(error)}`]});
    });
  }

  async #read(agent: AgentRow): Promise<Profile> {
    const {stateFolder, projects, checkouts} = this.#needs;
    checkouts.refuseIfPruned(agent.checkout_id);
    const [project, checkout] = [projects.get(agent.project), checkouts.get(agent.checkout_id)];
    // The branch of a pull request is somebody else's, so nothing is read from it.
    const base = pullOf(checkout) ? undefined : checkout.target;
    const target = await findTarget(stateFolder, {project, folder: undefined}, base);
    const home = savedEnvironment(agentFiles(stateFolder, agent)).HOME || homedir();
    const sources = await findProfiles({target, projectFolder: project.path, stateFolder, home});
    return loadProfile(profileOrder(agent), sources, project);
  }

  #apply(id: string, profile: Profile): ProfilePart[] {
    const {stateFolder, agents} = this.#needs;
    const agent = agents.get(id);
    const earlier = settingsOf(agent);
    const {model, settings} = settleProfile(profile, profileOrder(agent), {...earlier, type: agent.type, stateFolder});
    if (agent.type === 'command' && !settings.command) {
      throw new Refusal('profile_invalid', `The profile ${profile.name} has no command any more`, {
        guidance: `Give it one, or run \`caco agent recreate ${id}\`.`,
      });
    }

    if (profile.sandbox && !earlier.sandbox) settings.caveats.push(TOO_LATE);
    const revised = earlier.revised || settings.instructions !== earlier.instructions;
    return agents.together(() => {
      agents.update(id, {
        ...{profile: profile.name, model, role: profile.role.toLowerCase()},
        profile_heartbeat: JSON.stringify(profile.heartbeat),
        launch_settings: JSON.stringify({...earlier, ...settings, revised}),
      });
      for (const caveat of caveatsOf(agent)) if (!settings.caveats.includes(caveat)) agents.dropWarning(id, caveat);
      for (const caveat of settings.caveats) agents.warn(id, caveat);

      const changed = differences(agent, agents.get(id));
      if (changed.length > 0) agents.tell(agent, 'agent.refreshed', `has a changed profile: ${changed.join(', ')}`);
      return changed;
    });
  }

  #amend(id: string, change: Partial<LaunchSettings>): void {
    const {agents} = this.#needs;
    agents.update(id, {launch_settings: JSON.stringify({...settingsOf(agents.get(id)), ...change})});
  }
}

function differences(before: AgentRow, after: AgentRow): ProfilePart[] {
  const [earlier, later] = [partsOf(before), partsOf(after)];
  // An earlier release did not keep them.
  earlier.mixins ??= later.mixins;
  return (Object.keys(later) as ProfilePart[]).filter((part) => !isDeepStrictEqual(earlier[part], later[part]));
}

function partsOf(agent: AgentRow): Record<ProfilePart, unknown> {
  const {instructions, command, permissions, traitsId, mixins, hooks, mode} = settingsOf(agent);
  return {
    ...{prompt: instructions, model: agent.model, command, permissions, rules: traitsId, mixins},
    ...{landing: [hooks, mode], heartbeat: agent.profile_heartbeat, role: agent.role},
  };
}
