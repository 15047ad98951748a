import {addAbortSignal, type Readable} from 'node:stream';
import {setTimeout as delay} from 'node:timers/promises';
import {createParser} from 'eventsource-parser';
import type {DaemonClient} from './client.ts';
import type {Delta, Snapshot} from './records/fleet.ts';

const RECONNECT_MS = 300;

export type FleetUpdate =
  {kind: 'snapshot'; snapshot: Snapshot} | {kind: 'delta'; delta: Delta} | {kind: 'away'; cause: unknown};

/**
 * Yields a snapshot and then its deltas until aborted. After a gap or a lost connection it starts over.
 * `opened` is a stream to begin with, that was asked for earlier.
 */
export async function* watchFleet(
  client: DaemonClient,
  signal: AbortSignal,
  opened?: Readable,
): AsyncGenerator<FleetUpdate> {
  for (let events = opened && addAbortSignal(signal, opened); !signal.aborted; events = undefined) {
    let cause: unknown = new Error('The daemon closed the connection');
    try {
      yield* readConnection(events ?? (await client.openEvents(signal)));
    } catch (error) {
      cause = error;
    }
    if (signal.aborted) return;
    yield {kind: 'away', cause};
    await delay(RECONNECT_MS);
  }
}

async function* readConnection(events: Readable): AsyncGenerator<FleetUpdate> {
  const updates: FleetUpdate[] = [];
  let revision = NaN;
  const parser = createParser({
    onEvent({event, data}) {
      if (event === 'snapshot') {
        const snapshot = JSON.parse(data) as Snapshot;
        revision = snapshot.revision;
        updates.push({kind: 'snapshot', snapshot});
      } else if (event === 'delta') {
        const delta = JSON.parse(data) as Delta;
        if (delta.revision !== ++revision) throw new Error(`Revision ${revision} never arrived`);
        updates.push({kind: 'delta', delta});
      }
    },
  });

  const decoder = new TextDecoder();
  for await (const chunk of events) {
    parser.feed(decoder.decode(chunk as Buffer, {stream: true}));
    yield* updates.splice(0);
  }
}
