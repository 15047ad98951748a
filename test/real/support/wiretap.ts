import {once} from 'node:events';
import {createServer, request} from 'node:http';
import type {AddressInfo} from 'node:net';
import {text} from 'node:stream/consumers';

/** Stands before a model and keeps each request's body as it was sent, since aimock drops the tools that it does not know. */
export async function startWiretap(modelUrl: string): Promise<{url: string; bodies: string[]; stop(): void}> {
  const bodies: string[] = [];
  const server = createServer(async (asked, answer) => {
    const {method, headers, url} = asked;
    const body = await text(asked).catch(() => '');
    if (body) bodies.push(body);
    request(`${modelUrl}${url}`, {method, headers}, (reply) =>
      reply.pipe(answer.writeHead(reply.statusCode!, reply.headers)),
    )
      .on('error', () => answer.destroy())
      .end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    bodies,
    stop: () => server.close().closeAllConnections(),
  };
}
