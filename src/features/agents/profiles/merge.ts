import type {ProfileHooks} from '../../../platform/config/landing-schema.ts';
import type {HeartbeatSettings} from '../../../platform/config/supervision-schema.ts';
import {hookEvents, type ClaudeHookGroup, type Traits} from '../../../platform/runtimes/traits/traits.ts';
import {claudeEvents} from './frontmatter-schema.ts';
import type {Stack} from './layers.ts';
import {invalidProfile, MAX_PROMPT_BYTES, type ProfileFile} from './profile-file.ts';

/** A profile with its mixins laid in. */
export interface Profile extends Pick<ProfileFile, 'name' | 'description' | 'type' | 'command' | 'checkout_type'> {
  /** In order, for what depends on the agent's type. */
  files: ProfileFile[];
  prompt: string;
  permissions: 'default' | 'bypass';
  sandbox: boolean;
  role: string;
  heartbeat: HeartbeatSettings;
  mode: ProfileFile['reintegration']['mode'];
  checks: ProfileHooks;
  traits: Traits;
}

/** Prompts, hooks and refused tools add up, and a sandbox stays. Servers and the heartbeat merge by key. For the rest, the last word wins. */
export function mergeProfile({name, layers}: Stack): Profile {
  const files = layers.map(({file}) => file);
  const last = <Value>(read: (file: ProfileFile) => Value | undefined) =>
    files.map(read).findLast((value) => value !== undefined);
  const merged = <Value extends object>(values: Value[]) => Object.assign({}, ...values) as Value;
  const checks = (event: keyof ProfileHooks) => files.flatMap(({hooks}) => hooks[event]);

  const prompt = files.flatMap((file) => file.prompt || []).join('\n\n');
  if (Buffer.byteLength(prompt) > MAX_PROMPT_BYTES) {
    throw invalidProfile(`${name}: with its mixins, the prompt is longer than the limit of 64 KiB`);
  }
  const approvals = last(approvalsOf);
  const tools = last((file) => file.tools);
  return {
    ...{name, files, prompt},
    description: files.find((file) => file.name === name.split(',')[0])?.description ?? '',
    type: last((file) => file.type),
    command: last((file) => file.command),
    checkout_type: last((file) => file.checkout_type),
    permissions: approvals === 'bypass' ? 'bypass' : 'default',
    sandbox: files.some((file) => file.sandbox),
    role: last((file) => file.role) ?? 'worker',
    heartbeat: merged(files.map((file) => file.heartbeat)),
    mode: last((file) => file.reintegration.mode),
    checks: {before_complete: checks('before_complete'), before_reintegration: checks('before_reintegration')},
    traits: {
      thinking: last((file) => file.thinking ?? file.effort),
      permissionMode: approvals === 'bypass' || approvals === 'usual' ? undefined : approvals,
      tools: tools?.includes('*') ? undefined : tools,
      disallowedTools: [...new Set(files.flatMap((file) => file.disallowedTools))],
      mcpServers: mergeServers(files),
      hooks: Object.fromEntries(
        hookEvents.map((event) => [event, files.flatMap(({hooks}) => hooks[event])]),
      ) as Traits['hooks'],
      claudeHooks: claudeHooksOf(files),
    },
  };
}

/** `permissions` and `permissionMode` are two words for one setting. */
function approvalsOf({permissions, permissionMode: mode}: ProfileFile) {
  if (permissions === 'bypass' || mode === 'bypassPermissions') return 'bypass';
  return mode === 'manual' ? 'default' : (mode ?? (permissions && 'usual'));
}

/** A server that is only named keeps the definition that a mixin gave it. */
function mergeServers(files: readonly ProfileFile[]): Traits['mcpServers'] {
  const servers = new Map<string, Traits['mcpServers'][string]>();
  for (const [name, server] of files.flatMap((file) => file.mcpServers.flatMap((item) => Object.entries(item)))) {
    servers.set(name, server ?? servers.get(name) ?? null);
  }
  return Object.fromEntries(servers);
}

function claudeHooksOf(files: readonly ProfileFile[]): Traits['claudeHooks'] {
  const written = files.map(({hooks}) => hooks as unknown as Record<string, ClaudeHookGroup[] | undefined>);
  const entries = claudeEvents.map((event) => [event, written.flatMap((hooks) => hooks[event] ?? [])] as const);
  return Object.fromEntries(entries.filter(([, groups]) => groups.length > 0));
}
