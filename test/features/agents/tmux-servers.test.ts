import {execFileSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {TmuxHost} from '../../../src/platform/hosts/tmux/tmux-host.ts';
import {serverWithRoom} from '../../../src/platform/hosts/tmux/tmux-servers.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {isAlive} from '../../support/processes.ts';
import {KEY, openCaco} from '../../support/screen.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

test('the first server that has room is chosen', () => {
  const full = (server) => Array(100).fill(server);
  expect(serverWithRoom([])).toBeNull();
  expect(serverWithRoom([...full(null), ...full('tmux-2')])).toBe('tmux-3');
  expect(serverWithRoom([...full(null).slice(1), ...full('tmux-2')])).toBeNull();
});

test('a server that was made anew says that it never had the runs of the one that was lost', async () => {
  const fleet = newFleet();
  const host = new TmuxHost(() => fleet.folder, 'own');
  fleet.cleanUps.push(() => host.shutDown());
  const launch = (run) => host.launch({session: run, run, argv: ['cat'], columns: 80, rows: 24});
  await launch('lost');
  await host.shutDown();
  await until('the server to end', async () => (await host.survey()).kind === 'no_server');

  await host.close(await launch('closed'));
  const {panes, launched} = await host.survey();
  expect(['lost', 'closed'].filter((run) => panes.has(run))).toEqual([]);
  expect([...launched]).toEqual(['closed']);
});

test('the 101st agent gets a second server, outlives the first, and goes down with the fleet', async () => {
  const fleet = newFleet();
  fleet.configure('projects: [{name: lighthouse, concurrency: {max_agents: 1}}]\nagents: {restart: {delay_secs: 0}}');
  const first = await fleet.spawn('first');
  const order = {command: 'cat', cwd: fleet.repository, environment: fleet.environment, async: true};
  for (let index = 1; index < 100; index += 1) await fleet.client.call('agent.new', order);
  const cwd = fleet.makeRepository('harbour');
  const far = await fleet.json(['agent', 'new', '--name=far', '--command=exec sed s/^/heard:/'], {cwd});

  const socket = join(fleet.stateFolder, 'tmux-2.sock');
  const second = Number(execFileSync('tmux', ['-S', socket, 'display', '-p', '#{pid}']));
  expect(fleet.tmux('list-sessions')).not.toContain(far.id);
  expect(readFileSync(join(fleet.stateFolder, 'guard.json'), 'utf8')).toContain(`${second}`);

  process.kill(Number(fleet.tmux('display', '-p', '#{pid}')), 'SIGKILL');
  await fleet.untilAgent('first', ({state, pid}) => state === 'running' && pid !== first.pid);
  await fleet.killDaemon();
  await fleet.json(['msg', 'send', 'far', '--body=oil']);
  const screen = openCaco(fleet, ['agent', 'attach', 'far']);
  await screen.shows('heard:oil');
  screen.press('wick', KEY.enter);
  await screen.shows('heard:wick');
  expect(await fleet.agent('far')).toMatchObject({state: 'running', pid: far.pid});

  await fleet.json(['agent', 'stop', 'far']);
  await fleet.json(['daemon', 'restart']);
  await fleet.json(['down']);
  await until('the second server to end', () => !isAlive(second));
});
