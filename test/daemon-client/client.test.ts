import {DaemonClient} from '../../daemon-client/client.ts';
import {nodeTransport} from '../../daemon-client/node-transport.ts';
import {undiciTransport} from '../../daemon-client/undici-transport.ts';
import {watchFleet} from '../../daemon-client/watch.ts';
import {COUNTS_LAUNCHES, launchesOf} from '../support/agents.ts';
import {fleetMaker} from '../support/fleet.ts';
import {asAgent, SHARES_TOKEN} from '../support/landing.ts';
import {hasClosedItsFiles} from '../support/processes.ts';
import {until} from '../support/until.ts';

const newFleet = fleetMaker();

/** A client whose requests all arrive, and whose first few replies are lost. */
function clientThatLoses(fleet, replies) {
  async function transport(request) {
    const response = await nodeTransport(request);
    if (replies-- <= 0) return response;
    response.body.destroy();
    throw new Error('socket hang up');
  }
  return new DaemonClient({stateFolder: fleet.stateFolder, transport});
}

test('F5: when a reply is lost, the retry has no second effect, even from a later daemon', async () => {
  const fleet = newFleet();
  await fleet.json(['daemon', 'start']);
  const order = {command: COUNTS_LAUNCHES, cwd: fleet.repository, environment: fleet.environment};

  const agent = await clientThatLoses(fleet, 1).call('agent.new', order);
  expect(await fleet.client.call('agent.list', {})).toMatchObject([{id: agent.id}]);
  expect(await launchesOf(fleet, agent)).toBe(1);

  const stopping = clientThatLoses(fleet, 2).call('agent.stop', {agent: agent.id});
  const lost = await stopping.catch(({body}) => body);
  expect(lost).toMatchObject({code: 'agent_lifecycle_transport_error', may_be_in_progress: true});
  await fleet.client.call('agent.resume', {agent: agent.id});
  await fleet.killDaemon();

  const repeat = ['--request-id', lost.request_id];
  expect(await fleet.json(['agent', 'stop', agent.id, ...repeat])).toMatchObject({state: 'stopped'});
  expect(await fleet.agent(agent.id)).toMatchObject({state: 'running'});
  expect(await fleet.refusal(['agent', 'pause', agent.id, ...repeat])).toMatchObject({code: 'request_id_reused'});
});

test("an agent's command whose daemon dies under it is answered by the next one", async () => {
  const fleet = newFleet();
  const sender = await asAgent(fleet, await fleet.spawn('sender', SHARES_TOKEN));
  await fleet.json(['daemon', 'stop']);
  const {daemon} = await fleet.json(['daemon', 'start'], {env: {CACO_FAILPOINT: 'message.stored'}});

  const sending = fleet.json(['msg', 'send', 'sender', '--body', 'Hello'], sender);
  await until('the daemon to die', () => hasClosedItsFiles(daemon.pid));
  await fleet.json(['daemon', 'start']);
  const {id} = await sending;
  expect(await fleet.json(['msg', 'inbox', 'sender'])).toMatchObject([{id}]);
});

test('F5: repeats that arrive together share one outcome', async () => {
  const fleet = newFleet();
  await fleet.json(['daemon', 'start']);
  const order = {command: 'exec cat', cwd: fleet.repository, environment: fleet.environment};

  const outcomes = await Promise.all([1, 2, 3].map(() => fleet.client.call('agent.new', order, 'spawn-1')));
  expect(outcomes).toEqual([outcomes[0], outcomes[0], outcomes[0]]);
  expect(await fleet.client.call('agent.list', {})).toHaveLength(1);
});

test('a watcher gets a snapshot and deltas, sees the daemon go, and starts over with the next one', async () => {
  const fleet = newFleet();
  await fleet.json(['daemon', 'start']);
  const client = new DaemonClient({stateFolder: fleet.stateFolder, transport: undiciTransport});
  const watch = new AbortController();
  const updates = [];
  const watching = (async () => {
    for await (const update of watchFleet(client, watch.signal)) updates.push(update);
  })();
  fleet.cleanUps.push(() => (watch.abort(), watching));

  await until('the snapshot', () => updates.length > 0);
  const {id} = await fleet.spawn('keeper');
  await until('a delta', () => updates.some(({delta}) => delta?.agents?.[0].state === 'running'));
  await fleet.killDaemon();
  await until('the gap', () => updates.at(-1).kind === 'away');
  await fleet.json(['daemon', 'start']);

  const {snapshot} = await until('another snapshot', () => updates.slice(1).find(({kind}) => kind === 'snapshot'));
  expect(snapshot.agents).toMatchObject([{id, state: 'running'}]);
  expect(updates.map(({kind}) => kind).join(' ')).toMatch(/^snapshot( delta)+( away)+ snapshot/);
});

test.each(['two words', 'naïve ✓', 'two\nlines'])('the request ID %j is refused, and is no lost reply', async (id) => {
  const refusal = await newFleet().refusal(['agent', 'pause', 'keeper', '--request-id', id]);
  expect(refusal).toMatchObject({code: 'invalid_request', message: expect.stringContaining('A request ID must be')});
});
