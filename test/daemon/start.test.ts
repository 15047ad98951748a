import {existsSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {startDaemon} from '../../daemon-client/daemon-process.ts';
import {fleetMaker} from '../support/fleet.ts';
import {isAlive} from '../support/processes.ts';
import {until} from '../support/until.ts';

const newFleet = fleetMaker();

/** Where the header of a SQLite file keeps `user_version`. */
const SCHEMA_VERSION_OFFSET = 60;
const PAGE_BYTES = 4096;

test('F4: of the daemons that start at once over a stale socket, one wins', async () => {
  const fleet = newFleet();
  await fleet.json(['daemon', 'start']);
  await fleet.killDaemon();
  expect(existsSync(join(fleet.stateFolder, 'daemon.sock'))).toBe(true);

  const answers = await Promise.all([1, 2, 3, 4].map(() => fleet.json(['status'])));
  expect(new Set(answers.map(({daemon}) => daemon.pid)).size).toBe(1);
  expect((await fleet.json(['feed'])).map(({kind}) => kind)).toEqual(['daemon.started', 'daemon.started']);
  const latecomer = await fleet.refusal(['daemon', 'start', '--foreground']);
  expect(latecomer).toMatchObject({code: 'daemon_start_failed', message: 'A daemon is already running'});
});

test('F4: a deleted socket or token lets no second daemon in, and the first puts them back', async () => {
  const fleet = newFleet();
  const {daemon} = await fleet.json(['status']);
  for (const name of ['daemon.sock', 'operator.token']) rmSync(join(fleet.stateFolder, name));

  expect(await fleet.json(['status'])).toMatchObject({daemon});
});

test('`daemon stop` leaves agents alone, and starts no daemon to stop it', async () => {
  const fleet = newFleet();
  expect(await fleet.json(['daemon', 'stop'])).toEqual({was_running: false});
  expect(existsSync(fleet.stateFolder)).toBe(false);

  const agent = await fleet.spawn('keeper');
  const {daemon} = await fleet.client.call('status', {});
  expect(await fleet.json(['daemon', 'stop'])).toEqual({was_running: true});
  await until('the daemon to exit', () => !isAlive(daemon.pid));
  expect(await fleet.json(['agent', 'list'])).toMatchObject([{state: 'running', pid: agent.pid}]);
});

test('a newer or damaged database is refused and kept as it is, and agents go on', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper');
  await fleet.json(['daemon', 'stop']);
  const file = join(fleet.stateFolder, 'caco.db');
  const sound = readFileSync(file);
  fleet.cleanUps.push(() => writeFileSync(file, sound));

  const newer = Buffer.from(sound);
  newer.writeUInt32BE(999, SCHEMA_VERSION_OFFSET);
  const agentsPage = Math.floor(sound.indexOf('"instructions":') / PAGE_BYTES) * PAGE_BYTES;
  const damages = [
    [newer, /a newer Caco wrote it/, /Upgrade/],
    [Buffer.from('not a database'.repeat(100)), /not a database/, /backup/],
    [Buffer.from(sound).fill(0xff, agentsPage, agentsPage + PAGE_BYTES), /damaged|malformed/, /backup/],
  ];
  for (const [bytes, message, guidance] of damages) {
    writeFileSync(file, bytes);
    expect(await fleet.refusal(['agent', 'list'])).toMatchObject({
      code: 'daemon_start_failed',
      message: expect.stringMatching(message),
      guidance: expect.stringMatching(guidance),
    });
    expect(readFileSync(file).equals(bytes)).toBe(true);
  }

  writeFileSync(file, sound);
  expect(await fleet.json(['agent', 'list'])).toMatchObject([{state: 'running', pid: agent.pid}]);
});

test('a daemon that hangs as it starts is named, and left to go on', async () => {
  const {stateFolder} = newFleet();
  const hanging = [process.execPath, '--eval', 'setInterval(() => {}, 1000)', '--'];
  const {body} = await startDaemon(stateFolder, hanging, 100).catch((error) => error);
  const pid = Number(/kill (\d+)/.exec(body.guidance)[1]);
  const wasLeft = isAlive(pid);
  process.kill(pid);
  expect([body.code, wasLeft]).toEqual(['daemon_start_failed', true]);
});
