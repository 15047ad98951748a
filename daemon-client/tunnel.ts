import {readFileSync} from 'node:fs';
import {request} from 'node:http';
import type {Duplex} from 'node:stream';
import {operatorTokenPath, socketPath} from './locations.ts';

export const TUNNEL_HEADER = 'x-caco-tunnel';

export interface PaneWanted {
  agent: string;
  fork?: number | undefined;
  columns: number;
  rows: number;
}

/** What goes to a pane, one a line. `keys` are bytes, in base64. What comes back is the terminal's own output. */
export type PaneInput = {keys: string} | {columns: number; rows: number};

/** Without a node, git reaches the project's home. */
export type Tunnel =
  ({to: 'pane'; node: string} & PaneWanted) | {to: 'git'; project: string; node?: string | undefined};

/** A stream of bytes to another node, through this one's daemon. It is for Caco's own helpers, and is no part of the API. */
export function openTunnel(stateFolder: string, tunnel: Tunnel): Promise<Duplex> {
  const headers = {
    authorization: `Bearer ${readFileSync(operatorTokenPath(stateFolder), 'utf8').trim()}`,
    ...{connection: 'upgrade', upgrade: 'caco-tunnel', [TUNNEL_HEADER]: encodeURIComponent(JSON.stringify(tunnel))},
  };
  return new Promise((resolve, reject) => {
    request({socketPath: socketPath(stateFolder), headers, agent: false})
      .on('upgrade', (_, socket, start) => {
        socket.unshift(start);
        resolve(socket);
      })
      .on('response', (reply) => void reply.toArray().then((parts) => reject(new Error(parts.join(''))), reject))
      .on('error', reject)
      .end();
  });
}
