import {MCP_SERVER, mcpProgram, TOOL_TIMEOUT_SECS} from '../mcp.ts';
import type {Launch} from '../runtime.ts';
import {override} from './toml.ts';

/** Codex hands a server few variables besides those that are named. The last says where a read-only Caco is bundled. */
const VARIABLES = [
  ...['CACOPHONY_DIR', 'CACO_AGENT_ID', 'CACO_TOKEN', 'CACO_RUN_ID'],
  ...['CACO_CHILD', 'CACO_PARENT_ID', 'CACO_ORCHESTRATE', 'CACO_PROFILE_NO_HERD'],
  'XDG_CACHE_HOME',
];

/** Codex runs a server outside its sandbox, from which the `caco` command cannot reach the daemon. */
export function mcpArguments(launch: Launch): string[] {
  return override(`mcp_servers.${MCP_SERVER}`, {
    ...mcpProgram(launch),
    env_vars: VARIABLES,
    default_tools_approval_mode: 'approve',
    // A whole fleet may start at once. Codex begins its first turn without a server that is slow, unless it is required.
    required: true,
    startup_timeout_sec: 60,
    tool_timeout_sec: TOOL_TIMEOUT_SECS,
  });
}
