import {shellCommand, shellQuote} from '../../process/shell-quote.ts';
import {hasCodexFlag, setsKey} from '../codex/arguments.ts';
import {override} from '../codex/toml.ts';
import type {Environment, Launch} from '../runtime.ts';
import {gateCommand} from '../traits/gate.ts';
import {definedServers, expandServer, hasOtherTransport} from '../traits/mcp-servers.ts';
import {mayRead, offers} from '../traits/tool-limits.ts';
import type {McpServer, PermissionMode, Traits} from '../traits/traits.ts';
import {gap, gapsBesideClaude} from './unenforced.ts';

const EFFORTS: Record<string, string> = {off: 'none', max: 'xhigh'};

const MODE_FLAGS: Record<PermissionMode, string[]> = {
  default: [],
  acceptEdits: ['--sandbox=workspace-write'],
  auto: ['--approve-for-me'],
  dontAsk: ['--ask-for-approval=never'],
  plan: ['--sandbox=read-only'],
};

export function modeFlags({traits}: Launch): string[] {
  return MODE_FLAGS[traits?.permissionMode ?? 'default'];
}

export function gateCommands(launch: Launch): Record<string, string[] | undefined> {
  return {
    PreToolUse: gateCommand('before_tool', 'codex', launch),
    PostToolUse: gateCommand('after_tool', 'codex', launch),
  };
}

/** Each setting gives way to the operator's. */
export function bridge({traits, args, environment}: Launch): {args: string[]; environment?: Environment} {
  if (!traits) return {args: []};
  const settings: string[] = [];
  if (traits.thinking && !setsKey(args, /^model_reasoning_effort$/)) {
    settings.push(...override('model_reasoning_effort', EFFORTS[traits.thinking] ?? traits.thinking));
  }
  // The provider runs this tool, so no hook sees it.
  if (!offers(traits, 'WebSearch') && !hasCodexFlag(args, '--search')) {
    settings.push(...override('web_search', 'disabled'));
  }

  const variables: Record<string, string> = {};
  const passed = (value: string) => {
    const name = `CACO_PROFILE_MCP_${Object.keys(variables).length}`;
    variables[name] = value;
    return name;
  };
  for (const [name, server] of definedServers(traits)) {
    if (hasOtherTransport(server) || mayHoldKey(server)) continue;
    settings.push(...override(`mcp_servers.${name}`, serverSetting(expandServer(name, server, environment), passed)));
  }
  return {args: settings, environment: variables};
}

/** Anyone can read a process's arguments, so Codex's name only variables, which hold the rest. */
function serverSetting(server: ReturnType<typeof expandServer>, passed: (value: string) => string) {
  if (server.url !== undefined) {
    const headers = Object.entries(server.headers).map(([header, value]) => [header, passed(value)] as const);
    return {url: server.url, env_http_headers: Object.fromEntries(headers)} as const;
  }
  const exports = Object.entries(server.env).map(([name, value]) => `export ${name}=${shellQuote(value)}; `);
  const script = passed(`${exports.join('')}exec ${shellCommand([server.command, ...server.args])}`);
  return {command: '/bin/sh', args: ['-c', `eval "$${script}"`], env_vars: [script]} as Record<
    string,
    string | string[]
  >;
}

/** A URL can reach Codex only as an argument. */
function mayHoldKey({url = ''}: McpServer): boolean {
  return /[?@]|\$\{/.test(url);
}

export function unenforced(traits: Traits): string[] {
  return [
    ...gap(
      [!offers(traits, 'Bash') && mayRead(traits) && 'tools'],
      'Codex reads through its shell, so it keeps commands such as cat, ls and rg',
    ),
    ...gap(
      definedServers(traits).map(([name, server]) => mayHoldKey(server) && `mcpServers.${name}`),
      "its URL may hold a key, which Codex's arguments would show; put the key in `headers`",
    ),
    ...gapsBesideClaude(traits),
  ];
}
