import {MCP_SERVER} from '../mcp.ts';
import {namesTool, readRule} from './tool-names.ts';
import type {Traits} from './traits.ts';

/** These touch nothing, and without them an agent could not ask, plan or reach its other tools. */
export const HARMLESS_TOOLS = ['AskUserQuestion', 'ExitPlanMode', 'TodoWrite', 'ToolSearch'];
/** Each call that a script of pi's makes is judged by itself. */
const PI_SCRIPTS = 'codemode';

/** How far a profile lets a tool be used. `only` and `except` are the details of its rules. */
export type Allowance = {offered: false} | {offered: true; only: string[] | undefined; except: string[]};

export function allowanceFor(tool: string, {tools, disallowedTools, mcpServers}: Traits): Allowance {
  const detailsIn = (rules: readonly string[]) =>
    rules.map(readRule).flatMap((rule) => (namesTool(rule.tool, tool) ? [rule.detail] : []));
  const servers = [MCP_SERVER, ...Object.keys(mcpServers)].map((name) => `mcp__${name}`);
  // A list that picks some of a server's tools does not get the others.
  const unpicked = servers.filter((server) => !tools?.some((rule) => namesTool(server, rule)));

  const allowed = tools ? detailsIn([...tools, ...HARMLESS_TOOLS, PI_SCRIPTS, ...unpicked]) : [undefined];
  const refused = detailsIn(disallowedTools);
  if (allowed.length === 0 || refused.includes(undefined)) return {offered: false};
  const defined = (details: (string | undefined)[]) => details.filter((detail) => detail !== undefined);
  return {offered: true, only: allowed.includes(undefined) ? undefined : defined(allowed), except: defined(refused)};
}

export function offers(traits: Traits, tool: string): boolean {
  return allowanceFor(tool, traits).offered;
}

export function mayRead(traits: Traits): boolean {
  return ['Read', 'Grep', 'Glob'].some((tool) => offers(traits, tool));
}
