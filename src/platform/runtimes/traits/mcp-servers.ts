import type {Environment} from '../runtime.ts';
import type {McpServer, Traits} from './traits.ts';

export const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** The servers that a profile defines, as against those that it only names. */
export function definedServers({mcpServers}: Traits): [name: string, server: McpServer][] {
  return Object.entries(mcpServers).filter((entry): entry is [string, McpServer] => entry[1] !== null);
}

/** Besides a program, Codex and pi speak only streamable HTTP. */
export function hasOtherTransport({type}: McpServer): boolean {
  return type === 'sse' || type === 'ws';
}

/** Fills in the variables, as Claude Code does for itself. */
export function expandServer(name: string, server: McpServer, environment: Environment) {
  const expand = (text: string) =>
    text.replace(VARIABLE, (_, variable: string, otherwise?: string) => {
      const value = environment[variable] || (otherwise ?? environment[variable]);
      if (value === undefined)
        throw new Error(`The MCP server ${name} needs the variable ${variable}, which is not set`);
      return value;
    });
  const expandEach = (values: Record<string, string> = {}) =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expand(value)]));

  const {command = '', args = [], env, url, headers} = server;
  return url
    ? {url: expand(url), headers: expandEach(headers)}
    : {command: expand(command), args: args.map(expand), env: expandEach(env)};
}
