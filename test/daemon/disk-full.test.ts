import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {appendFileSync, existsSync, mkdirSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import which from 'which';
import {fleetMaker} from '../support/fleet.ts';
import {isAlive} from '../support/processes.ts';
import {until} from '../support/until.ts';

const newFleet = fleetMaker();
const onLinux = process.platform === 'linux' ? test : test.skip;

/** Its state folder is a small file system, which only its own commands see. */
async function fleetOnSmallDisk() {
  const fleet = newFleet();
  mkdirSync(fleet.stateFolder);
  const script = 'mount -t tmpfs -o size=48m,mode=700 disk "$0" && echo mounted && exec cat';
  const holder = spawn('unshare', ['-rm', 'sh', '-c', script, fleet.stateFolder], {stdio: ['pipe', 'pipe', 'inherit']});
  await once(holder.stdout, 'data');
  fleet.prefix = [
    which.sync('nsenter'),
    '-t',
    `${holder.pid}`,
    '-U',
    '-m',
    '--preserve-credentials',
    `--wd=${fleet.repository}`,
  ];
  fleet.lastCleanUps.push(() => holder.stdin.end());

  const inside = (path) => join(`/proc/${holder.pid}/root`, path);
  const filler = inside(join(fleet.stateFolder, 'filler'));
  async function fill() {
    await until('the reserve', () => existsSync(inside(join(fleet.stateFolder, 'reserve'))));
    expect(() => appendFileSync(filler, Buffer.alloc(48 * 1024 * 1024))).toThrow('ENOSPC');
  }
  const free = () => rmSync(filler, {force: true});
  fleet.cleanUps.push(() => fleet.json(['down']), free);
  return {fleet, inside, fill, free};
}

onLinux('F6: a full disk refuses new work before any effect, and agents go on', async () => {
  const {fleet, fill, free} = await fleetOnSmallDisk();
  const agent = await fleet.spawn('keeper', 'echo oil >lamp; git add lamp; git commit -qm Lamp; echo ready; exec cat');
  await until('a commit', async () => (await fleet.json(['agent', 'logs', 'keeper'])).text.includes('ready'));
  await fill();

  for (const order of ['agent new --command cat', 'msg send keeper --body hi', 'bd create --title Oil']) {
    expect(await fleet.refusal(order.split(' '))).toMatchObject({code: 'disk_full', retryable: true});
  }
  expect(await fleet.refusal(['agent', 'reintegrate', 'keeper'])).toMatchObject({code: 'disk_full'});
  expect((await fleet.refusal(['doctor'])).message).toContain('has 0 MB free');

  free();
  expect(await fleet.json(['agent', 'list', '--all'])).toMatchObject([{state: 'running', pid: agent.pid}]);
  expect(await fleet.json(['msg', 'inbox', 'keeper'])).toEqual([]);
  expect(await fleet.json(['bd', 'list'])).toEqual([]);
  expect(await fleet.json(['agent', 'reintegrate', 'keeper', '--wait'])).toMatchObject({status: 'landed'});
  expect(fleet.git(['rev-list', '--count', 'main'])).toBe('2');
});

onLinux.each([
  ['agent stop keeper', false],
  ['down', true],
])('F6: `%s` works on a full disk, and the work is kept; with the daemon dead: %s', async (order, isDaemonDead) => {
  const {fleet, inside, fill, free} = await fleetOnSmallDisk();
  const agent = await fleet.spawn('keeper');
  const lamp = fleet.write(inside(join(agent.checkout, 'lamp')), 'oil');
  const {pid} = (await fleet.json(['status'])).daemon;
  await fill();
  if (isDaemonDead) {
    process.kill(pid, 'SIGKILL');
    await until('the daemon to die', () => !isAlive(pid));
  }

  await fleet.json(order.split(' '));
  expect(isAlive(agent.pid)).toBe(false);
  expect(readFileSync(lamp, 'utf8')).toBe('oil');

  free();
  expect(await fleet.json(['agent', 'diff', 'keeper'])).toMatchObject({files: [{path: 'lamp'}]});
  await until('a new reserve', () => existsSync(inside(join(fleet.stateFolder, 'reserve'))));
});
