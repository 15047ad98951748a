import {shellCommand} from '../../process/shell-quote.ts';
import {hasFlag} from '../arguments.ts';
import type {Launch} from '../runtime.ts';
import {GATE_TIMEOUT_SECS, gateCommand} from '../traits/gate.ts';
import {definedServers} from '../traits/mcp-servers.ts';
import {HARMLESS_TOOLS} from '../traits/tool-limits.ts';
import {readRule} from '../traits/tool-names.ts';
import type {ClaudeHookGroup, McpServer, Traits} from '../traits/traits.ts';
import {detailedRules, gap, hookKeys} from './unenforced.ts';

export const FLAGS_WITHOUT_HOOKS = ['--bare', '--safe-mode'];

const GATED = {PreToolUse: 'before_tool', PostToolUse: 'after_tool', PostToolUseFailure: 'after_tool'} as const;

/** Each flag gives way to the operator's. */
export function traitArguments({traits, args}: Launch): string[] {
  const {thinking, permissionMode, tools} = traits ?? {};
  const flags: string[] = [];
  if (thinking && thinking !== 'off' && !hasFlag(args, '--effort')) {
    flags.push(`--effort=${thinking === 'minimal' ? 'low' : thinking}`);
  }
  if (permissionMode && !hasFlag(args, '--permission-mode', '--dangerously-skip-permissions')) {
    flags.push(`--permission-mode=${permissionMode}`);
  }
  // The flag takes only the names of built-in tools. The gate sees to the rest.
  const builtIn = tools?.map((rule) => readRule(rule).tool).filter((tool) => !/^mcp__/i.test(tool));
  if (builtIn && !builtIn.some((tool) => tool.includes('*')) && !hasFlag(args, '--tools')) {
    flags.push(`--tools=${[...new Set([...builtIn, ...HARMLESS_TOOLS])].join(',')}`);
  }
  return flags;
}

interface Settings {
  [key: string]: unknown;
  hooks: Record<string, unknown[]>;
  permissions: {[key: string]: unknown; deny?: unknown[] | undefined};
}

export function addTraitSettings(settings: Settings, launch: Launch): void {
  const {traits} = launch;
  if (!traits) return;
  const add = (event: string, groups: ClaudeHookGroup[]) => (settings.hooks[event] ??= []).push(...groups);
  for (const [event, groups] of Object.entries(traits.claudeHooks)) add(event, groups);
  for (const [event, gateEvent] of Object.entries(GATED)) {
    const gate = gateCommand(gateEvent, 'claude', launch);
    if (gate) add(event, [{hooks: [{type: 'command', command: shellCommand(gate), timeout: GATE_TIMEOUT_SECS}]}]);
  }

  const refused = traits.disallowedTools.map(readRule).map(({tool, detail}) => (detail ? `${tool}(${detail})` : tool));
  if (refused.length > 0) (settings.permissions.deny ??= []).push(...refused);
  if (traits.thinking === 'off') settings.alwaysThinkingEnabled ??= false;
}

/** Claude Code fills in the variables itself, so no secret of a file is copied into its config. */
export function traitServers({traits}: Launch): Record<string, McpServer> {
  const typed = (server: McpServer) => (server.url ? {...server, type: server.type ?? 'http'} : server);
  return Object.fromEntries((traits ? definedServers(traits) : []).map(([name, server]) => [name, typed(server)]));
}

export function unenforced(traits: Traits, args: readonly string[]): string[] {
  const silencer = FLAGS_WITHOUT_HOOKS.find((flag) => hasFlag(args, flag));
  const byHooks = [
    traits.tools && 'tools',
    ...hookKeys(traits, 'before_tool', 'after_tool'),
    ...Object.keys(traits.claudeHooks).map((event) => `hooks.${event}`),
  ];
  return [
    ...gap(detailedRules(traits.tools, 'Bash'), 'the whole tool is allowed'),
    ...gap(silencer ? byHooks : [], `${silencer} switches hooks off`),
  ];
}
