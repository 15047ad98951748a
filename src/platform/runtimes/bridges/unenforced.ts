import {CLAUDE_EVENTS} from '../traits/gate.ts';
import {definedServers, hasOtherTransport} from '../traits/mcp-servers.ts';
import {readRule} from '../traits/tool-names.ts';
import type {Traits} from '../traits/traits.ts';

/** One line that names these parts of a profile and says why they have no effect, or none if there are no parts. */
export function gap(parts: readonly (string | false | undefined)[], why: string): string[] {
  const named = [...new Set(parts.filter(Boolean))];
  return named.length > 0 ? [`${named.join(', ')}: ${why}`] : [];
}

/** The rules with a detail, such as `Read(src/**)`, that is not for one of these tools. */
export function detailedRules(rules: readonly string[] = [], ...understood: string[]): string[] {
  return rules.filter((rule) => readRule(rule).detail !== undefined && !understood.includes(readRule(rule).tool));
}

export function hookKeys({hooks, claudeHooks}: Traits, ...events: ('before_tool' | 'after_tool')[]): string[] {
  return events.flatMap((event) => [
    ...(hooks[event].length > 0 ? [`hooks.${event}`] : []),
    ...(claudeHooks[CLAUDE_EVENTS[event]] ? [`hooks.${CLAUDE_EVENTS[event]}`] : []),
  ]);
}

export function serverKeys(traits: Traits): string[] {
  return Object.keys(traits.mcpServers).map((name) => `mcpServers.${name}`);
}

export function hooksForClaudeOnly({claudeHooks}: Traits): string[] {
  const bridged: string[] = Object.values(CLAUDE_EVENTS);
  const keys = Object.entries(claudeHooks).flatMap(([event, groups]) => {
    if (!bridged.includes(event)) return `hooks.${event}`;
    const types = groups.flatMap(({hooks}) => hooks.map(({type}) => type));
    return types.filter((type) => type !== 'command').map((type) => `hooks.${event} of the type ${type}`);
  });
  return gap(keys, 'only Claude Code runs such hooks');
}

/** What neither Codex nor pi can do. */
export function gapsBesideClaude(traits: Traits): string[] {
  const servers = definedServers(traits);
  const named = Object.keys(traits.mcpServers).filter((name) => traits.mcpServers[name] === null);
  const key = (name: string) => `mcpServers.${name}`;
  return [
    ...gap(detailedRules(traits.tools, 'Bash'), 'the whole tool is allowed'),
    ...gap(detailedRules(traits.disallowedTools, 'Bash'), 'only Claude Code refuses such uses of a tool'),
    ...gap(named.map(key), "it is only named, so the CLI's own config must define it"),
    ...gap(
      servers.map(([name, server]) => hasOtherTransport(server) && key(name)),
      'only Claude Code speaks SSE and WebSocket',
    ),
    ...hooksForClaudeOnly(traits),
  ];
}
