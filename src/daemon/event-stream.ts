import type {ServerResponse} from 'node:http';
import type {Snapshot} from '../../daemon-client/records/fleet.ts';

/** How far a client may fall behind before it is dropped. It then reconnects and reads a new snapshot. */
const MAX_BACKLOG_BYTES = 8 * 1024 * 1024;

/** Sends each watching client one snapshot and then numbered deltas, as server-sent events. */
export class EventStream {
  revision = 0;
  /** Each client, with the most that may wait in its buffer. */
  readonly #clients = new Map<ServerResponse, number>();

  publish = (change: Partial<Snapshot>): void => {
    this.revision += 1;
    if (this.#clients.size === 0) return;

    const event = encode('delta', {...change, revision: this.revision});
    for (const [client, limit] of this.#clients) {
      if (client.writableLength > limit) client.destroy();
      else client.write(event);
    }
  };

  /** Drops every client, so that each reads a new snapshot. */
  restart = (): void => {
    for (const client of this.#clients.keys()) client.end();
    this.#clients.clear();
  };

  subscribe(client: ServerResponse, snapshot: () => Snapshot): void {
    // A cockpit goes on loading once it has the headers.
    client.writeHead(200, {'content-type': 'text/event-stream', 'cache-control': 'no-store'}).flushHeaders();
    const event = encode('snapshot', {...snapshot(), revision: this.revision});
    client.write(event);
    this.#clients.set(client, event.length + MAX_BACKLOG_BYTES);
    client.once('close', () => this.#clients.delete(client));
  }
}

function encode(event: 'snapshot' | 'delta', data: Partial<Snapshot>): Buffer {
  return Buffer.from(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
}
