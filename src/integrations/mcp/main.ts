import {setTimeout as delay} from 'node:timers/promises';
import {Server} from '@modelcontextprotocol/sdk/server/index.js';
import {StdioServerTransport} from '@modelcontextprotocol/sdk/server/stdio.js';
import {CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError} from '@modelcontextprotocol/sdk/types.js';
import {callTool, type Caller} from './call-tool.ts';
import {isOfBoard, listTools, toolCommands, toolName} from './tools.ts';

const PROGRESS_MS = 5000;
const BOARD_PATIENCE_MS = 3000;

const FOR_AGENTS =
  'Caco runs you beside other agents. These tools set your status, send messages, ask the operator and land your ' +
  'work (agent_complete). They work even where a sandbox stops the `caco` command.';
const FOR_OPERATOR =
  'Caco runs a fleet of coding agents. These tools start, watch and steer them, and land their work.';

/** Serves the catalog on standard input and output. It keeps no connection to the daemon, so a restart costs it nothing. */
export async function entry({version, isAgent, ...caller}: Caller & {version: string; isAgent: boolean}) {
  // Unlike `McpServer`, this lets a tool's schemas be built on use and its input be refused in Caco's own words.
  const server = new Server(
    {name: 'caco', version},
    {capabilities: {tools: {listChanged: isAgent}}, instructions: isAgent ? FOR_AGENTS : FOR_OPERATOR},
  );
  server.onerror = (error) => console.error(`caco mcp: ${error.message}`);

  let hasBoard = true;
  server.setRequestHandler(ListToolsRequestSchema, async () => {
    hasBoard = !isAgent || (await isBoardInUse(caller));
    return {tools: listTools(isAgent, hasBoard)};
  });
  server.setRequestHandler(CallToolRequestSchema, async ({params}, {sendNotification}) => {
    // A tool that is not listed for an agent goes to the daemon too, which refuses it and says why.
    const command = toolCommands.find((known) => toolName(known) === params.name);
    if (!command) throw new McpError(ErrorCode.InvalidParams, `Caco has no tool named ${params.name}`);

    const progressToken = params._meta?.progressToken;
    let progress = 0;
    // Progress keeps a client from taking a long wait for a dead server.
    const ticker = setInterval(() => {
      if (progressToken === undefined) return;
      progress += PROGRESS_MS / 1000;
      void sendNotification({method: 'notifications/progress', params: {progressToken, progress}});
    }, PROGRESS_MS);
    const result = await callTool(command, params.arguments ?? {}, caller).finally(() => clearInterval(ticker));
    if (!hasBoard && isOfBoard(command)) await server.sendToolListChanged();
    return result;
  });
  await server.connect(new StdioServerTransport());
}

/** A daemon that does not say so at once may have one. */
async function isBoardInUse({client}: Caller): Promise<boolean> {
  const asked = Promise.all([client.call('bd.status', {}), client.call('role.list', {})]).then(
    ([{queues}, roles]) => roles.length > 0 || queues.some(({count}) => count > 0),
    () => true,
  );
  return Promise.race([asked, delay(BOARD_PATIENCE_MS, true, {ref: false})]);
}
