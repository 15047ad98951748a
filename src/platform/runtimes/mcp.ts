import type {Launch} from './runtime.ts';

/** The CLIs put this before each tool's name, as in `mcp__caco__agent_complete`. */
export const MCP_SERVER = 'caco';

/** Longer than the longest wait that a tool takes, which is a day. Caco bounds each call itself. */
export const TOOL_TIMEOUT_SECS = 25 * 60 * 60;

/** How to start Caco's MCP server, in the words that all the CLIs share. Its token comes by way of the environment. */
export function mcpProgram({mcpCommand: [command, ...args]}: Launch) {
  return {command, args};
}
