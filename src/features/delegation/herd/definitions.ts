import {homedir} from 'node:os';
import {isRefusal, Refusal} from '../../../../daemon-client/errors.ts';
import type {AgentType} from '../../../../daemon-client/records/agent.ts';
import type {RosterEntry} from '../../../../daemon-client/records/herd.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import {cliOf} from '../../../platform/runtimes/index.ts';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import {savedEnvironment} from '../../agents/environment.ts';
import {fitProfile} from '../../agents/profiles/fit.ts';
import {stackOf} from '../../agents/profiles/layers.ts';
import {mergeProfile, type Profile} from '../../agents/profiles/merge.ts';
import {findProfiles, winnerOf, type ProfileSource} from '../../agents/profiles/sources.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {chooseProject} from '../../checkouts/project-choice.ts';
import {pullOf} from '../../checkouts/pull-checkout.ts';
import {findTarget, type Target} from '../../checkouts/target.ts';
import type {Below} from '../below.ts';
import {seedDefinitions} from './seeds.ts';

const LONGEST_HINT = 200;

type Needs = Pick<Below, 'stateFolder' | 'projects' | 'checkouts'>;

/** Where the operator's client runs. A parent has its own project and environment. */
interface Place {
  project?: string | undefined;
  cwd?: string | undefined;
  environment: Environment;
}

export interface Definitions {
  home: string;
  /** Absent outside a repository. */
  target: Target | undefined;
  sources: ProfileSource[];
}

/** Reads every definition afresh. */
export async function readDefinitions(needs: Needs, parent: AgentRow | undefined, place: Place): Promise<Definitions> {
  const {stateFolder, projects, checkouts} = needs;
  const home = (parent ? savedEnvironment(agentFiles(stateFolder, parent)) : place.environment).HOME || homedir();
  await seedDefinitions(stateFolder, home);

  const checkout = parent && checkouts.get(parent.checkout_id);
  const choice = await chooseProject(projects, parent ? {project: parent.project} : place).catch(unlessOutside);
  // The branch of a pull request is somebody else's, so nothing is read from it.
  const base = checkout && !pullOf(checkout) ? checkout.target : undefined;
  const target = choice && (await findTarget(stateFolder, choice, base));
  return {home, target, sources: await findProfiles({target, projectFolder: choice?.project.path, stateFolder, home})};
}

function unlessOutside(error: unknown): undefined {
  if (isRefusal(error, 'project_required')) return undefined;
  throw error;
}

/** A built-in profile is no definition, so that to delete a seeded one is to be rid of it. */
function usable(sources: readonly ProfileSource[]): ProfileSource[] {
  return sources.filter((source) => source.origin !== 'built_in' && winnerOf(sources, source.name) === source);
}

const profileOf = async (source: ProfileSource, sources: readonly ProfileSource[]) =>
  mergeProfile(await stackOf({names: undefined, source}, sources));

/** One that has errors is left out. `caco profile validate` names them. */
export async function rosterOf({sources}: Definitions): Promise<RosterEntry[]> {
  const roster: RosterEntry[] = [];
  for (const source of usable(sources)) {
    try {
      const profile = await profileOf(source, sources);
      const type = typeNamedBy(profile) ?? null;
      const model =
        (type ? fitProfile(profile, type).model : profile.files.findLast((file) => file.model)?.model) ?? null;
      const [description = ''] = oneLine(source.load().description.slice(0, LONGEST_HINT)).split(/(?<=[.!?])\s/);
      roster.push({name: source.name, type, model, description});
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
  }
  return roster.sort((one, other) => one.name.localeCompare(other.name));
}

export function findDefinition({sources}: Definitions, name: string): Promise<Profile> {
  const source = winnerOf(usable(sources), name);
  if (source) return profileOf(source, sources);
  const names = usable(sources).map((known) => known.name);
  throw new Refusal('profile_not_found', `There is no definition named ${name}`, {
    guidance: names.length > 0 ? `Choose one of: ${names.sort().join(', ')}.` : 'Ask the operator to add a profile.',
  });
}

/** A child has its definition's type and model. What that leaves open is as for its parent. */
export function castOf(
  profile: Profile,
  asked: AgentType | undefined,
  parent: Pick<AgentRow, 'type' | 'model'> | undefined,
) {
  const named = typeNamedBy(profile);
  if (asked && named && cliOf(asked) !== cliOf(named)) {
    throw new Refusal('invalid_request', `The definition ${profile.name} is for ${named}, not for ${asked}`, {
      guidance: 'Leave the type out, or choose another definition.',
    });
  }
  if (asked === 'command' && !profile.command) {
    throw new Refusal('invalid_request', `The definition ${profile.name} has no command`, {
      guidance: 'Leave the type out, or choose a definition that has one.',
    });
  }
  const inherited = parent && parent.type !== 'command' ? cliOf(parent.type) : undefined;
  const type = asked ?? named ?? typeOfModel(profile, inherited) ?? inherited;
  if (type && dropsModel(profile, type)) {
    throw new Refusal('profile_invalid', `The definition ${profile.name} names a model that ${type} cannot use`, {
      guidance: `Leave the type out, or have the operator add \`models.${cliOf(type)}\` to it.`,
    });
  }
  const inheritsModel = type && cliOf(type) === inherited && !fitProfile(profile, type).model;
  return {type, model: (inheritsModel ? parent?.model : undefined) ?? undefined};
}

function typeNamedBy({type, command}: Profile): AgentType | undefined {
  return type ?? (command ? 'command' : undefined);
}

/** A file that names a model and no type was written for pi if it lies in pi's folder, and may be for Claude Code. */
function typeOfModel(profile: Profile, inherited: AgentType | undefined): AgentType | undefined {
  const namer = profile.files.findLast(({model}) => model);
  if (!namer || (inherited && profile.files.some(({models}) => models?.[inherited]))) return undefined;
  if (/(^|\/)\.pi\//.test(namer.source)) return 'pi';
  return dropsModel(profile, inherited ?? 'codex') ? 'claude' : undefined;
}

function dropsModel(profile: Profile, type: AgentType): boolean {
  return type !== 'command' && profile.files.some(({model}) => model) && !fitProfile(profile, type).model;
}
