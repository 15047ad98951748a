import {resolve} from 'node:path';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import type {AgentType} from '../../../../daemon-client/records/agent.ts';
import type {ProfileNames} from '../../../platform/config/profile-schema.ts';
import {cliOf} from '../../../platform/runtimes/index.ts';
import {hookEvents, type Traits} from '../../../platform/runtimes/traits/traits.ts';
import type {ProjectRow} from '../../checkouts/projects.ts';
import {settingsOf, type AgentRow, type LaunchSettings} from '../rows.ts';
import {DEFAULT_PROFILE} from './built-in.ts';
import {fitProfile, profileWarnings} from './fit.ts';
import {stackOf} from './layers.ts';
import {mergeProfile, type Profile} from './merge.ts';
import type {ProfileSource} from './sources.ts';
import {saveTraits} from './traits-file.ts';
import {withinTrust} from './trust.ts';

/** The fields of an order that choose a profile, or win over it. */
export type ProfileOrder = Pick<
  ParsedInput<'agent.new'>,
  'profile' | 'profile_path' | 'mixin' | 'hooks' | 'model' | 'mode' | 'command'
>;

interface Defaults {
  type?: AgentType | undefined;
  profile?: ProfileNames | undefined;
  model?: string | undefined;
}

/** The part of an order that is kept with its agent. A default profile is kept by name: a new default is for new agents. */
export function askedIn(order: ProfileOrder & {cwd?: string | undefined}, defaults: Defaults): ProfileOrder {
  const {profile = defaults.profile, profile_path: path, mixin, hooks, model, mode, command} = order;
  const choice = path ? {profile_path: resolve(order.cwd ?? '/', path)} : {profile: profile ?? DEFAULT_PROFILE};
  return {...choice, mixin, hooks, model, mode, command};
}

/** With these fields, an order reads an agent's profile afresh, and keeps what the operator chose for the agent itself. */
export function profileOrder(agent: AgentRow): ProfileOrder {
  const {asked, mode, command} = settingsOf(agent);
  // An earlier release did not keep where these came from.
  return asked ?? {profile: agent.profile, model: agent.model ?? undefined, mode: mode ?? undefined, command};
}

/** Refuses a profile that is missing or broken, or that cannot do without a trust that the project lacks. */
export async function loadProfile(asked: ProfileOrder, sources: readonly ProfileSource[], project: ProjectRow) {
  const stack = await stackOf({names: asked.profile, path: asked.profile_path, mixins: asked.mixin}, sources);
  return mergeProfile(withinTrust(stack, project));
}

/** A default model that stands beside a type is for that type's CLI only. */
export function usualModelOf(defaults: Defaults, type: AgentType): string | undefined {
  return type !== 'command' && cliOf(defaults.type ?? type) === cliOf(type) ? defaults.model : undefined;
}

interface Setting extends Pick<LaunchSettings, 'args' | 'usualModel'> {
  type: AgentType;
  stateFolder: string;
  /** No file is written. */
  isDryRun?: boolean | undefined;
}

/** What an agent of this type keeps of its profile. */
export function settleProfile(
  profile: Profile,
  asked: ProfileOrder,
  {type, args, usualModel, stateFolder, isDryRun}: Setting,
) {
  const traits = withHooks(profile.traits, asked.hooks);
  const {model, unenforced} = fitProfile({...profile, traits}, type, {model: asked.model, args});
  const settings = {
    asked,
    usualModel,
    instructions: profile.prompt,
    permissions: profile.permissions,
    command: type === 'command' ? (asked.command ?? profile.command) : undefined,
    mode: asked.mode ?? profile.mode,
    hooks: profile.checks,
    mixins: profile.files.map(({name}) => name.toLowerCase()),
    traitsId: isDryRun ? undefined : saveTraits(stateFolder, traits),
    caveats: [...unenforced.map((line) => `Not enforced: ${line}`), ...profileWarnings(profile)],
  } satisfies Partial<LaunchSettings>;
  return {model: model ?? usualModel ?? null, settings};
}

function withHooks(traits: Traits, more: ProfileOrder['hooks']): Traits {
  const hooks = {...traits.hooks};
  for (const event of hookEvents) {
    const added = [more?.[event] ?? []].flat().map((hook) => (typeof hook === 'string' ? {command: hook} : hook));
    hooks[event] = [...hooks[event], ...added];
  }
  return {...traits, hooks};
}
