import type {Output} from './catalog/index.ts';
import type {Origin, ProfileEntry, ProfilePart, ProfileRecord} from './records/profile.ts';
import {hasEnded} from './states.ts';

const AT_ONCE: readonly ProfilePart[] = ['landing', 'heartbeat', 'role'];

export function sourceText({source, origin}: {source: string; origin: Origin}): string {
  if (origin === 'built_in') return 'built in';
  return origin === 'uncommitted' ? `${source} (uncommitted)` : source;
}

/** What matters most about a profile in a list. */
export function entryNote({errors: [error], shadowed_by: winner, description}: ProfileEntry): string {
  if (error) return `broken: ${error}`;
  return winner ? `shadowed by ${winner}` : description;
}

/** All but the prompt. */
export function profileFacts(profile: ProfileRecord): Record<string, string | null> {
  const {files, tools, mcp_servers: servers, hooks, heartbeat, runtimes} = profile;
  const lines = <Item>(items: readonly Item[], text: (item: Item) => string | string[]) =>
    items.flatMap(text).join('\n');
  return {
    description: profile.description,
    refused: profile.problem,
    source: lines(files, (file) => (files.length > 1 ? `${file.name}: ${sourceText(file)}` : sourceText(file))),
    retired: profile.retired.join(', '),
    type: profile.type,
    command: profile.command,
    model: lines(runtimes, ({type, model}) => (model ? `${type}: ${model}` : [])),
    thinking: profile.thinking,
    permissions: profile.permissions === 'bypass' ? 'bypass' : profile.permission_mode,
    sandbox: profile.sandbox ? 'yes' : null,
    tools: tools && (tools.join(', ') || 'none'),
    disallowed: profile.disallowed_tools.join(', '),
    mcp: lines(servers, ({name, runs}) => `${name}: ${runs ?? "from the CLI's own config"}`),
    hooks: lines(hooks, ({event, matcher, command}) => `${event}${matcher ? ` (${matcher})` : ''}: ${command}`),
    checkout: profile.checkout_type,
    landing: profile.mode,
    role: profile.role === 'worker' ? null : profile.role,
    heartbeat: lines(Object.entries(heartbeat), ([key, value]) => `${key}: ${String(value)}`),
    unenforced: lines(runtimes, ({type, unenforced}) => unenforced.map((line) => `on ${type}, ${line}`)),
    warning: profile.warnings.join('\n'),
  };
}

/** The rest of a sentence that starts with the agent's name. */
export function refreshText({changed, state}: Output<'agent.refresh'>): string {
  if (changed.length === 0) return 'is refreshed, and its profile has not changed';
  const isLaunched = !hasEnded(state) && !['pending', 'retrying', 'dormant'].includes(state);
  const waits = isLaunched && changed.some((part) => !AT_ONCE.includes(part));
  return `is refreshed: ${changed.join(', ')} changed${waits ? '. Stop and resume it to give its CLI the change' : ''}`;
}
