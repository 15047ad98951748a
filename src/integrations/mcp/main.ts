import {Server} from '@modelcontextprotocol/sdk/server/index.js';
import {StdioServerTransport} from '@modelcontextprotocol/sdk/server/stdio.js';
import {CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError} from '@modelcontextprotocol/sdk/types.js';
import {audienceOf, FOR_OPERATOR, instructionsFor, isOfBoard} from './audience.ts';
import {callTool, type Caller} from './call-tool.ts';
import {listTools, toolCommands, toolName} from './tools.ts';

const PROGRESS_MS = 5000;

/** Serves the catalog on standard input and output. It keeps no connection to the daemon, so a restart costs it nothing. */
export async function entry({version, isAgent, ...caller}: Caller & {version: string; isAgent: boolean}) {
  let audience = isAgent ? await audienceOf(caller) : undefined;
  // Unlike `McpServer`, this lets a tool's schemas be built on use and its input be refused in Caco's own words.
  const server = new Server(
    {name: 'caco', version},
    {capabilities: {tools: {listChanged: isAgent}}, instructions: audience ? instructionsFor(audience) : FOR_OPERATOR},
  );
  server.onerror = (error) => console.error(`caco mcp: ${error.message}`);

  server.setRequestHandler(ListToolsRequestSchema, async () => {
    audience &&= await audienceOf(caller);
    return {tools: listTools(audience)};
  });
  server.setRequestHandler(CallToolRequestSchema, async ({params}, {sendNotification, signal}) => {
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
    const result = await callTool(command, params.arguments ?? {}, caller, signal).finally(() => clearInterval(ticker));
    if (audience?.hasBoard === false && isOfBoard(command)) await server.sendToolListChanged();
    return result;
  });
  await server.connect(new StdioServerTransport());
}
