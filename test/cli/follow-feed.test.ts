import {fleetMaker} from '../support/fleet.ts';
import {until} from '../support/until.ts';

const newFleet = fleetMaker();

test('`feed --follow` prints one record a line, with no gap or repeat across a restart of the daemon', async () => {
  const fleet = newFleet();
  await fleet.spawn('before');
  const follower = fleet.run(['feed', '--follow', '--json']);
  fleet.cleanUps.push(() => (follower.kill(), follower));
  let printed = '';
  follower.stdout.on('data', (bytes) => (printed += bytes));
  await until('the earlier events', () => printed.includes('before running'));

  await fleet.killDaemon();
  await fleet.spawn('after');
  await fleet.json(['agent', 'stop', 'before']);
  await until('the last event', () => /before stopped.*\n$/.test(printed));

  const records = printed.trimEnd().split('\n');
  expect(records.map((line) => JSON.parse(line))).toEqual(await fleet.json(['feed']));
});
