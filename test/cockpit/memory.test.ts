import {once} from 'node:events';
import {readFileSync, renameSync} from 'node:fs';
import {createServer, request} from 'node:http';
import {join, resolve} from 'node:path';
import {socketPath} from '../../daemon-client/locations.ts';
import {watchFleet} from '../../daemon-client/watch.ts';
import {fleetMaker} from '../support/fleet.ts';
import {KEY, openScreen} from '../support/screen.ts';

const newFleet = fleetMaker();

const MB = 1024 * 1024;

/**
 * Sits in front of the real daemon and plays the event stream itself. The daemon syncs each change to disk, so it
 * would take minutes to make this many.
 */
async function replayEvents(fleet) {
  const watching = new AbortController();
  const {snapshot} = (await watchFleet(fleet.client, watching.signal).next()).value;
  watching.abort();

  const [front, back] = [socketPath(fleet.stateFolder), join(fleet.folder, 'daemon.sock')];
  let stream;
  const proxy = createServer((incoming, response) => {
    const {url: path, method, headers} = incoming;
    if (path.endsWith('/events')) {
      stream = response.writeHead(200, {'content-type': 'text/event-stream'});
      stream.write(`event: snapshot\ndata: ${JSON.stringify(snapshot)}\n\n`);
    } else {
      const answer = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      incoming.pipe(request({socketPath: back, path, method, headers, agent: false}, answer));
    }
  });
  renameSync(front, back);
  await once(proxy.listen(front), 'listening');
  fleet.cleanUps.push(() => {
    proxy.close().closeAllConnections();
    renameSync(back, front);
  });

  let {revision} = snapshot;
  return async (amount) => {
    for (let sent = 0; sent < amount; sent += 1) {
      revision += 1;
      const agent = {...snapshot.agents[0], note: `note ${revision}`, state: revision % 2 ? 'running' : 'stale'};
      const event = {...snapshot.feed.at(-1), seq: revision, text: `update ${revision}.`};
      const delta = JSON.stringify({revision, agents: [agent], feed: [event]});
      if (!stream.write(`event: delta\ndata: ${delta}\n\n`)) await once(stream, 'drain');
    }
    return `update ${revision}.`;
  };
}

test('A10: the heap stays flat over 100,000 updates and as many lines of output, with NODE_ENV unset', async () => {
  const fleet = newFleet();
  await fleet.spawn('busy', 'while read -r amount; do seq -f "line %g of $amount" "$amount"; done');
  const send = await replayEvents(fleet);
  const env = {HEAP_FILE: fleet.write(join(fleet.folder, 'heap'), '')};
  const probed = [process.execPath, '--expose-gc', '--require', resolve('test/support/heap-probe.cjs')];
  const screen = openScreen(fleet, [...probed, fleet.launcher], {env});
  await screen.shows('● live');

  async function memoryAfter(amount) {
    screen.press(KEY.enter, String(amount), KEY.enter, KEY.leave);
    await screen.shows(await send(amount), `line ${amount} of ${amount}`);
    const reports = () => readFileSync(env.HEAP_FILE, 'utf8').split('\n').slice(0, -1);
    const earlier = reports().length;
    screen.pty.kill('SIGUSR2');
    return JSON.parse(await screen.until('a report of the heap', () => reports()[earlier]));
  }

  const warm = await memoryAfter(10_000);
  const after = await memoryAfter(100_000);
  expect(after.heap - warm.heap).toBeLessThan(3 * MB);
  // React's development build leaves a measure for every render.
  expect(after.measures).toBe(0);
});
