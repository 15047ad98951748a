import {once} from 'node:events';
import {createServer, request} from 'node:http';
import type {AddressInfo} from 'node:net';
import {buffer} from 'node:stream/consumers';

/** Stands before the scripted model, and keeps each request as the CLI sent it, with its headers. */
export async function recorded(modelUrl: string) {
  const requests: {headers: object; body: Record<string, unknown>}[] = [];
  const server = createServer(async (asked, answer) => {
    const {method, headers, url} = asked;
    const body = await buffer(asked);
    if (method === 'POST') requests.push({headers, body: JSON.parse(body.toString())});
    request(`${modelUrl}${url}`, {method, headers}, (reply) =>
      reply.pipe(answer.writeHead(reply.statusCode!, reply.headers)),
    )
      .on('error', () => answer.destroy())
      .end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    stop: () => server.close().closeAllConnections(),
  };
}
