import {once} from 'node:events';
import {readFileSync, rmSync, statSync} from 'node:fs';
import {connect} from 'node:net';
import {join, resolve} from 'node:path';
import {socketPath} from '../../../daemon-client/locations.ts';
import {agentFile, COUNTS_LAUNCHES, historyOf, launchesOf} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {untilMessage} from '../../support/inbox.ts';
import {idleLookalike, installLookalike, notesOf, spawnLookalike} from '../../support/lookalike.ts';
import {isAlive} from '../../support/processes.ts';
import {openCockpit} from '../../support/screen.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();
const DAY_MS = 86_400_000;
const EAGER = 'agents: {restart: {commands: true, delay_secs: 0}, remediation: {enabled: true, cooldown_secs: 1}}';

const serverOf = (fleet) => Number(fleet.tmux('display-message', '-p', '#{pid}'));

test('F8: while tmux hangs, its agents are stale and untouched, and a message arrives once afterwards', async () => {
  const fleet = installLookalike(newFleet());
  fleet.configure(EAGER);
  const agent = await idleLookalike(fleet, 'patient');
  const server = serverOf(fleet);

  process.kill(server, 'SIGSTOP');
  try {
    await fleet.json(['msg', 'send', 'patient', '--body', 'Still there?']);
    expect((await fleet.untilAgent('patient', 'stale')).reason).toContain('its terminal does not answer');
  } finally {
    process.kill(server, 'SIGCONT');
  }
  await untilMessage(fleet, agent, {status: 'accepted'});
  expect(await fleet.untilAgent('patient', 'running')).toMatchObject({pid: agent.pid});
  expect(notesOf(agent, 'prompt')).toHaveLength(2);
});

test("F8: with tmux's socket removed, nothing is killed or launched again, and tmux's own remedy brings it back", async () => {
  const fleet = newFleet();
  fleet.configure(EAGER);
  const agent = await fleet.spawn('hidden', COUNTS_LAUNCHES);
  const server = serverOf(fleet);
  const socket = fleet.tmux('display-message', '-p', '#{socket_path}');
  await fleet.killDaemon();
  rmSync(socket);

  try {
    await fleet.json(['status']);
    await fleet.untilAgent('hidden', 'stale');
    expect(await fleet.json(['agent', 'resume', 'hidden'])).toMatchObject({state: 'stale', pid: agent.pid});
    expect(await fleet.json(['agent', 'diagnose', 'hidden'])).toMatchObject({screen: 'unknown'});
  } finally {
    process.kill(server, 'SIGUSR1');
  }
  expect(await fleet.untilAgent('hidden', 'running')).toMatchObject({pid: agent.pid});
  expect(await launchesOf(fleet, agent)).toBe(1);
});

test.each([
  ['forward, as after sleep', 3 * DAY_MS],
  ['back', -3 * DAY_MS],
])('F8: when the clock jumps %s, nothing turns stale or restarts, and timers and status go on', async (_, shiftMs) => {
  const fleet = installLookalike(newFleet());
  const shift = fleet.write(join(fleet.folder, 'shift'), '0');
  fleet.configure(EAGER);
  await fleet.json(['status'], {
    env: {CLOCK_SHIFT: shift, NODE_OPTIONS: `--require ${resolve('test/support/clock-shift.cjs')}`},
  });
  const [busy, idle] = [await spawnLookalike(fleet, 'busy', 'hang:'), await idleLookalike(fleet, 'idle')];
  await fleet.json(['loop', 'idle', '--interval', '2s', '--body', 'unhooked: make']);

  fleet.write(shift, String(shiftMs));
  const asking = await fleet.untilAgent('idle', 'waiting');
  expect(Math.abs(Date.parse(asking.state_since) - Date.now() - shiftMs)).toBeLessThan(DAY_MS);
  expect(await historyOf(fleet, busy)).toEqual(['created', 'starting', 'running']);
  expect([busy.pid, idle.pid].map(isAlive)).toEqual([true, true]);
});

test('F10: an output flood leaves bounded logs, and keeps no other agent from its messages', async () => {
  const fleet = installLookalike(newFleet());
  const flood = await fleet.spawn(
    'flood',
    'yes "the same long line, again and again" | head -n 1000000; echo flooded; exec yes',
  );
  await idleLookalike(fleet, 'bystander');
  expect((await fleet.json(['msg', 'send', 'bystander', '--body', 'Can you hear me', '--wait'])).status).toBe(
    'accepted',
  );

  await until('the first million lines', async () =>
    (await fleet.client.call('agent.logs', {agent: 'flood', lines: 2})).text.startsWith('y\n'),
  );
  await fleet.json(['agent', 'stop', 'flood']);
  expect(readFileSync(agentFile(flood, 'result/stdout.log'), 'utf8').split('\n').length).toBeLessThan(10_100);
  expect(statSync(join(fleet.stateFolder, 'logs/daemon.log')).size).toBeLessThan(100_000);
  expect((await historyOf(fleet, flood)).length).toBeLessThan(10);
});

test('F10: a client that stops reading is dropped, and a cockpit that does so catches up', async () => {
  const fleet = newFleet();
  await fleet.spawn('chatty', 'exec cat', ['--goal', 'x'.repeat(60_000)]);
  const screen = await openCockpit(fleet);
  const token = readFileSync(join(fleet.stateFolder, 'operator.token'), 'utf8').trim();
  const deaf = connect(socketPath(fleet.stateFolder));
  deaf.write(`GET /api/v1/events HTTP/1.1\r\nHost: caco\r\nAuthorization: Bearer ${token}\r\n\r\n`);
  await once(deaf, 'readable');

  process.kill(screen.pty.pid, 'SIGSTOP');
  try {
    for (let note = 1; note <= 200; note += 1)
      await fleet.client.call('agent.status.set', {agent: 'chatty', text: `note ${note}`});
  } finally {
    process.kill(screen.pty.pid, 'SIGCONT');
  }

  const heard = Buffer.concat(await deaf.toArray()).toString();
  expect(heard).toContain('event: snapshot');
  expect(heard).not.toContain('note 200');
  await screen.shows('● live', 'from main · note 200');
});
