import {request} from 'node:http';
import type {Duplex} from 'node:stream';
import {DaemonClient} from '../../../../daemon-client/client.ts';
import type {Transport} from '../../../../daemon-client/transport.ts';

/** A client of another node's daemon. Each request has a link of its own, whose purpose says who calls. */
export function peerClient(stateFolder: string, open: () => Promise<Duplex>): DaemonClient {
  const transport: Transport = async ({socket, body, ...options}) => {
    const link = await open();
    return new Promise((resolve, reject) => {
      request({...options, createConnection: () => link}, (reply) => resolve({headers: reply.headers, body: reply}))
        .on('error', reject)
        .end(body);
    });
  };
  return new DaemonClient({stateFolder, transport, token: 'none'});
}
