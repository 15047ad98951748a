// An MCP server of the user's own.
import {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';
import {StdioServerTransport} from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({name: 'own', version: '1.0.0'});
server.registerTool('tide', {description: 'Tell the tide'}, () => ({content: [{type: 'text', text: 'High water'}]}));
await server.connect(new StdioServerTransport());
