import type {Pi} from './api.ts';

/** These are in every request to the model. It finds the others with pi's `tool_search`. */
const EVERYDAY_TOOLS = ['agent_status_set', 'msg_send', 'agent_complete', 'agent_reintegrate', 'agent_rebase'];
const CHILD_TOOLS = ['agent_result', 'agent_ask'];
const BOARD_TOOLS = ['bd_claim', 'bd_show', 'bd_note', 'bd_move'];

/** Adds Caco's MCP server, as the launch describes it. A pi that predates MCP has the `caco` command instead. */
export function addCacoTools(pi: Pi, serverJson: string): void {
  const {name, ...server} = JSON.parse(serverJson) as {name: string};
  const isOnBoard = Boolean(process.env.CACO_ROLE ?? process.env.CACO_BEAD);
  const loaded = [...EVERYDAY_TOOLS, ...(isOnBoard ? BOARD_TOOLS : []), ...(process.env.CACO_CHILD ? CHILD_TOOLS : [])];
  const toolExposure = Object.fromEntries(loaded.map((tool) => [tool, 'direct']));
  pi.registerMcpServer?.(name, {...server, exposure: 'deferred', toolExposure});
}
