import {once} from 'node:events';
import {createServer, request} from 'node:http';
import type {AddressInfo} from 'node:net';
import {text} from 'node:stream/consumers';

/**
 * Stands before the scripted model. Codex knows an MCP tool by a `namespace` and a name, which aimock cannot send, so
 * this splits a call of `mcp__SERVER__TOOL` in the replies that Codex gets.
 */
export async function withToolNamespaces(modelUrl: string): Promise<{url: string; bodies: string[]; stop(): void}> {
  /** As they were sent. aimock drops a system message that comes in the middle of a conversation. */
  const bodies: string[] = [];
  const server = createServer(async (asked, answer) => {
    const body = await text(asked).catch(() => '');
    bodies.push(body);
    const {method, headers, url} = asked;
    const onward = request(`${modelUrl}${url}`, {method, headers}, async (reply) => {
      answer.writeHead(reply.statusCode!, reply.headers);
      if (url !== '/v1/responses') return void reply.pipe(answer);
      answer.end((await text(reply)).replace(/"name":"(mcp__[a-z]+)__(\w+)"/g, '"namespace":"$1","name":"$2"'));
    });
    onward.on('error', () => answer.destroy()).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    bodies,
    stop: () => server.close().closeAllConnections(),
  };
}
