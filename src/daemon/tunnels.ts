import type {IncomingMessage} from 'node:http';
import type {Duplex} from 'node:stream';
import {messageOf} from '../../daemon-client/errors.ts';
import {TUNNEL_HEADER, type Tunnel} from '../../daemon-client/tunnel.ts';
import type {Access} from './access.ts';

export type UpgradeListener = (request: IncomingMessage, client: Duplex) => void;

/** Joins a connection of the operator's to a link with another node. */
export function serveTunnels(access: Access, open: (tunnel: Tunnel) => Promise<Duplex>): UpgradeListener {
  async function serve({headers}: IncomingMessage, client: Duplex): Promise<void> {
    if (access.identify(headers.authorization).kind !== 'operator') throw new Error('Only the operator may do this');
    const link = await open(JSON.parse(decodeURIComponent(String(headers[TUNNEL_HEADER]))) as Tunnel);
    if (client.destroyed) return void link.destroy();
    client.write('HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: caco-tunnel\r\n\r\n');
    client.once('close', () => link.destroy()).pipe(link);
    link.once('close', () => client.end()).pipe(client);
  }

  return (request, client) => {
    client.on('error', () => client.destroy());
    serve(request, client).catch((error: unknown) => {
      client.end(`HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\n\r\n${messageOf(error)}`);
    });
  };
}
