import {isRefusal} from '../../../../daemon-client/errors.ts';
import type {AgentType} from '../../../../daemon-client/records/agent.ts';
import type {ProfileEntry, ProfileRecord} from '../../../../daemon-client/records/profile.ts';
import {redactKeys} from '../../../platform/guard/redact-keys.ts';
import type {ProjectRow} from '../../checkouts/projects.ts';
import {fitProfile, profileWarnings} from './fit.ts';
import {stackOf, type Stack} from './layers.ts';
import {mergeProfile, type Profile} from './merge.ts';
import {winnerOf, type ProfileSource} from './sources.ts';
import {withinTrust} from './trust.ts';

const AGENT_CLIS: AgentType[] = ['claude', 'codex', 'pi', 'gemini'];

/** One file with its mixins, and whatever is wrong with them. */
export async function entryOf(source: ProfileSource, sources: readonly ProfileSource[]): Promise<ProfileEntry> {
  const winner = winnerOf(sources, source.name);
  const entry = {
    ...{name: source.name, source: source.file, origin: source.origin},
    shadowed_by: winner && winner !== source ? winner.file : null,
  };
  try {
    const profile = mergeProfile(await stackOf({names: undefined, source}, sources));
    const [description, type] = [source.load().description, profile.type ?? null];
    return {...entry, description, type, errors: [], warnings: profileWarnings(profile)};
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return {...entry, description: '', type: null, errors: error.message.split('\n'), warnings: []};
  }
}

export function recordOf(stack: Stack, project: ProjectRow | undefined, type: AgentType | undefined): ProfileRecord {
  const profile = mergeProfile(stack);
  const {traits} = profile;
  const only = type ?? profile.type ?? (profile.command ? 'command' : undefined);
  return {
    ...{name: profile.name, description: profile.description, retired: stack.retired},
    files: stack.layers.map(({file: {name, source}, origin}) => ({name, source, origin})),
    type: profile.type ?? null,
    command: profile.command ?? null,
    thinking: traits.thinking ?? null,
    permissions: profile.permissions,
    sandbox: profile.sandbox,
    permission_mode: traits.permissionMode ?? null,
    tools: traits.tools ?? null,
    disallowed_tools: traits.disallowedTools,
    mcp_servers: Object.entries(traits.mcpServers).map(([name, server]) => ({
      name,
      runs: server && redactKeys(server.url ?? [server.command, ...(server.args ?? [])].join(' ')),
    })),
    hooks: hooksOf(profile),
    checkout_type: profile.checkout_type ?? null,
    mode: profile.mode ?? null,
    ...{role: profile.role, heartbeat: profile.heartbeat, prompt: profile.prompt},
    runtimes: (only ? [only] : AGENT_CLIS).map((each) => {
      const {model = null, unenforced} = fitProfile(profile, each);
      return {type: each, model, unenforced};
    }),
    ...atSpawn(stack, project),
  };
}

/** The record shows the profile as it was written, so that the operator can read it before they trust it. */
function atSpawn(stack: Stack, project: ProjectRow | undefined): Pick<ProfileRecord, 'warnings' | 'problem'> {
  try {
    return {warnings: profileWarnings(mergeProfile(project ? withinTrust(stack, project) : stack)), problem: null};
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return {warnings: profileWarnings(mergeProfile(stack)), problem: `${error.message}. ${error.body.guidance}`};
  }
}

function hooksOf({traits, checks}: Profile): ProfileRecord['hooks'] {
  const own = Object.entries<readonly {command: string; matcher?: string | undefined}[]>({...traits.hooks, ...checks});
  return [
    ...own.flatMap(([event, hooks]) => hooks.map(({matcher = null, command}) => ({event, matcher, command}))),
    ...Object.entries(traits.claudeHooks).flatMap(([event, groups]) =>
      groups.flatMap(({matcher = null, hooks}) =>
        hooks.map(({type, command = `a hook of the type ${type}`}) => ({event, matcher, command})),
      ),
    ),
  ];
}
