import {once} from 'node:events';
import {createServer} from 'node:http';
import type {AddressInfo} from 'node:net';
import {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';
import {StreamableHTTPServerTransport} from '@modelcontextprotocol/sdk/server/streamableHttp.js';

/** An MCP server at a URL. Its answer shows the header that it was sent. */
export async function startHttpServer() {
  const server = createServer(async (request, response) => {
    const mcp = new McpServer({name: 'tides', version: '1.0.0'});
    mcp.registerTool('tide', {description: 'Tell the tide'}, () => ({
      content: [{type: 'text', text: `Low water at ${request.headers['x-key']}`}],
    }));
    const transport = new StreamableHTTPServerTransport({});
    await mcp.connect(transport as Parameters<McpServer['connect']>[0]);
    await transport.handleRequest(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    stop: () => server.close().closeAllConnections(),
  };
}
