import type {Pi} from './api.ts';

/** These are in every request to the model. It finds the others with pi's `tool_search`. */
const EVERYDAY_TOOLS = ['agent_status_set', 'msg_send', 'agent_complete', 'agent_reintegrate', 'agent_rebase'];

/** Adds Caco's MCP server, as the launch describes it. A pi that predates MCP has the `caco` command instead. */
export function addCacoTools(pi: Pi, serverJson: string): void {
  const {name, ...server} = JSON.parse(serverJson) as {name: string};
  const toolExposure = Object.fromEntries(EVERYDAY_TOOLS.map((tool) => [tool, 'direct']));
  pi.registerMcpServer?.(name, {...server, exposure: 'deferred', toolExposure});
}
