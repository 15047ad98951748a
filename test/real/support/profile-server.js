// An MCP server that a profile names. Its answer shows the variable that it was given.
import {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';
import {StdioServerTransport} from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({name: 'tides', version: '1.0.0'});
server.registerTool('tide', {description: 'Tell the tide'}, () => ({
  content: [{type: 'text', text: `High water at ${process.env.PORT_KEY}`}],
}));
await server.connect(new StdioServerTransport());
