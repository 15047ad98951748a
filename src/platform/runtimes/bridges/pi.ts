import {dirname, join} from 'node:path';
import {hasFlag} from '../arguments.ts';
import type {Environment, Launch} from '../runtime.ts';
import {gateCommand} from '../traits/gate.ts';
import {definedServers, expandServer, hasOtherTransport} from '../traits/mcp-servers.ts';
import {offers} from '../traits/tool-limits.ts';
import {toolName} from '../traits/tool-names.ts';
import type {Traits} from '../traits/traits.ts';
import {gap, gapsBesideClaude, serverKeys} from './unenforced.ts';

/** With one of these, pi shows an error for a server that an extension adds. */
export const FLAGS_WITHOUT_MCP = ['--no-mcp', '--no-extensions', '-ne'];
const BUILT_IN = ['read', 'bash', 'edit', 'write', 'grep', 'find', 'ls'];

/** The arguments go first, so that the profile's extension refuses a tool before Caco's asks about it. */
export function bridge(launch: Launch, {hasMcp}: {hasMcp: boolean}): {args: string[]; environment?: Environment} {
  const {traits, environment, piExtension} = launch;
  if (!traits) return {args: []};
  const args = ['--extension', join(dirname(piExtension), 'pi-profile-extension.js')];
  if (traits.thinking) args.push('--thinking', traits.thinking);

  const offered = BUILT_IN.filter((tool) => offers(traits, toolName(tool)));
  const withheld = BUILT_IN.filter((tool) => !offered.includes(tool));
  // Some are off unless they are asked for. A `+` leaves the tools of extensions as they are.
  if (traits.tools && offered.length > 0) args.push('--tools', offered.map((tool) => `+${tool}`).join(','));
  if (withheld.length > 0) args.push('--exclude-tools', withheld.join(','));

  const servers = definedServers(traits)
    .filter(([, server]) => hasMcp && !hasOtherTransport(server))
    .map(([name, server]) => [name, asLiterals(expandServer(name, server, environment))] as const);
  const forExtension = {
    beforeTool: gateCommand('before_tool', 'pi', launch),
    afterTool: gateCommand('after_tool', 'pi', launch),
    servers: Object.fromEntries(servers),
  };
  return {args, environment: {CACO_PROFILE_PI: JSON.stringify(forExtension)}};
}

/** In these values pi would fill in a `$NAME`, and run what follows a leading `!`. */
function asLiterals(server: ReturnType<typeof expandServer>): object {
  const escaped = (values: Record<string, string>) =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, value.replace(/^!|\$/g, '$$$&')]));
  return server.url === undefined
    ? {...server, env: escaped(server.env)}
    : {...server, headers: escaped(server.headers)};
}

export function unenforced(traits: Traits, args: readonly string[]): string[] {
  const silencer = FLAGS_WITHOUT_MCP.find((flag) => hasFlag(args, flag));
  const {permissionMode: mode = 'default'} = traits;
  return [
    ...gap([mode !== 'default' && mode !== 'acceptEdits' && `permissionMode ${mode}`], 'pi has no such mode'),
    ...gap(silencer ? serverKeys(traits) : [], `${silencer} switches MCP off`),
    ...gapsBesideClaude(traits),
  ];
}
