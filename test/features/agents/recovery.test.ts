import {readdirSync} from 'node:fs';
import {dirname} from 'node:path';
import {agentFile, COUNTS_LAUNCHES, historyOf, launchesOf, sessionOf} from '../../support/agents.ts';
import {typeLine, untilResult} from '../../support/agents.ts';
import {installClaude, spawnClaude} from '../../support/claude-stand-in.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {closedGate, holdGit, overhearTmux} from '../../support/gate.ts';
import {isAlive, processState} from '../../support/processes.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

const panesOf = (fleet) => fleet.tmux('list-panes', '-a', '-F', '#{session_name} #{pane_id} #{pane_pid}');

test('F1: after kill -9 of the daemon, agents have the same panes and pids, and nothing is sent to them', async () => {
  const fleet = newFleet();
  const busy = await fleet.spawn('busy', COUNTS_LAUNCHES);
  const frozen = await fleet.spawn('frozen');
  const witness = await fleet.spawn('witness', 'read -r _');
  await fleet.json(['agent', 'pause', 'frozen']);
  const panes = panesOf(fleet);

  await fleet.killDaemon();
  await fleet.json(['daemon', 'start']);
  expect(panesOf(fleet)).toBe(panes);
  // Once the new daemon has seen this agent end, it has looked at the others too.
  typeLine(fleet, witness, '');
  await fleet.untilAgent('witness', 'completed');

  expect((await fleet.json(['agent', 'list']))[0]).toEqual({...busy, changes: expect.anything()});
  expect(await launchesOf(fleet, busy)).toBe(1);
  expect(await fleet.json(['agent', 'logs', 'busy'])).toEqual({text: 'launched'});
  expect(await historyOf(fleet, busy)).toEqual(['created', 'starting', 'running']);
  expect([(await fleet.agent('frozen')).state, processState(frozen.pid)]).toEqual(['paused', 'T']);
});

test.each([
  ['the canonical repository', '--bare'],
  ['the checkout', '--shared'],
])('F2: killed while it clones %s, the daemon starts one agent for the waiting command', async (_, flag) => {
  const fleet = newFleet();
  const gate = holdGit(fleet, flag);
  const spawning = fleet.spawn('keeper', COUNTS_LAUNCHES);
  await gate.reached();
  await fleet.killDaemon();
  gate.open();

  const agent = await spawning;
  expect(await fleet.json(['agent', 'list'])).toMatchObject([{id: agent.id, state: 'running'}]);
  expect(await launchesOf(fleet, agent)).toBe(1);
  expect(fleet.git(['status', '--short', '--branch'], agent.checkout)).toBe(`## ${agent.branch}`);
  const left = [...readdirSync(dirname(agent.checkout)), ...readdirSync(`${fleet.stateFolder}/projects`)];
  expect(left.filter((name) => name.includes('draft'))).toEqual([]);
});

test('F2: killed after the pane exists and before its handle is stored, the daemon adopts the pane', async () => {
  const fleet = newFleet();
  const gate = closedGate(fleet);
  overhearTmux(fleet, `case $line in %1) ${gate.wait};; esac`);
  const agent = await fleet.spawn('keeper', COUNTS_LAUNCHES, ['--async']);
  await gate.reached();
  const pid = Number(await untilResult(agent, 'launches'));
  expect(await fleet.agent('keeper')).toMatchObject({state: 'starting', run_id: null});
  await fleet.killDaemon();
  gate.open();

  await fleet.json(['daemon', 'start']);
  expect(await fleet.untilAgent('keeper', 'running')).toMatchObject({pid});
  expect(await launchesOf(fleet, agent)).toBe(1);
});

test('F2: killed during a stop, the daemon finishes it', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {stop_grace_secs: 600}');
  const agent = await fleet.spawn('stubborn', 'trap "echo asked" TERM; echo ready; while :; do sleep 1; done');
  await fleet.untilOutput('stubborn', 'ready');
  await fleet.json(['agent', 'stop', 'stubborn', '--wait-secs', '0']);
  await fleet.untilOutput('stubborn', 'asked');
  await fleet.killDaemon();
  expect(isAlive(agent.pid)).toBe(true);

  fleet.configure('agents: {stop_grace_secs: 0}');
  await fleet.json(['daemon', 'start']);
  expect(await fleet.untilAgent('stubborn', 'stopped')).toMatchObject({in_progress: null});
  expect(isAlive(agent.pid)).toBe(false);
  expect(panesOf(fleet)).not.toContain(agent.id);
});

test('a daemon that is killed with words of tmux unread leaves a server that can still be shut down', async () => {
  const fleet = newFleet();
  await fleet.spawn('first');
  const server = Number(fleet.tmux('display-message', '-p', '#{pid}'));
  const {pid} = (await fleet.json(['status'])).daemon;

  process.kill(pid, 'SIGSTOP');
  // tmux tells the daemon of each new name, and together they are more than a socket holds.
  for (let count = 0; count < 100; count++)
    fleet.tmux('rename-window', '-t', '=caco:', String(count).padEnd(8000, 'x'));
  process.kill(pid, 'SIGKILL');
  await until('the daemon to die', () => !isAlive(pid));

  await fleet.json(['status']);
  await fleet.json(['down']);
  await until('the server to end', () => !isAlive(server));
  expect(await fleet.spawn('second')).toMatchObject({state: 'running'});
});

test('F3: what agents did while the daemon was down is recorded once', async () => {
  const fleet = newFleet();
  installClaude(fleet);
  const done = await fleet.spawn('done', 'read -r _; echo lit >lamp.txt');
  const broken = await fleet.spawn('broken', 'read -r _; echo "out of oil"; exit 9');
  const talker = await spawnClaude(fleet, 'talker', 'Trim the wick');
  await fleet.killDaemon();

  typeLine(fleet, done, '');
  typeLine(fleet, broken, '');
  typeLine(fleet, talker, 'report Stop; echo $? >"$CACO_RESULT_DIR/hook"');
  expect(await untilResult(talker, 'hook')).toBe('0');
  await until('both commands to exit', () => !isAlive(done.pid) && !isAlive(broken.pid));
  await expect(fleet.agent('done')).rejects.toMatchObject({body: {code: 'daemon_not_running'}});

  await fleet.json(['daemon', 'start']);
  expect(await fleet.untilAgent('done', 'completed')).toMatchObject({exit_code: 0, changes: {files: 1}});
  expect(await fleet.untilAgent('broken', 'failed')).toMatchObject({exit_code: 9, last_output: 'out of oil'});
  await fleet.untilAgent('talker', ({activity}) => activity === 'idle');

  await fleet.json(['daemon', 'restart']);
  expect(await historyOf(fleet, done)).toEqual(['created', 'starting', 'running', 'completed']);
  expect(await historyOf(fleet, broken)).toEqual(['created', 'starting', 'running', 'failed']);
  expect(await historyOf(fleet, talker)).toEqual(['created', 'starting', 'running', 'idle']);
});

test("A7: an agent's `tmux kill-server` ends its own server, and the fleet lives", async () => {
  const fleet = newFleet();
  const bystander = await fleet.spawn('bystander');
  const socketOfFleet = fleet.tmux('display', '-p', '#{socket_path}');
  const vandal = await fleet.json(
    ['agent', 'new', '--command', 'tmux new -d cat; tmux kill-server; echo $? >"$CACO_RESULT_DIR/status"; exec cat'],
    {env: {TMUX: `${socketOfFleet},1,0`}},
  );

  expect(await untilResult(vandal, 'status')).toBe('0');
  expect(panesOf(fleet)).toContain(bystander.id);
  expect([bystander.pid, vandal.pid].map(isAlive)).toEqual([true, true]);
});

test('an agent whose terminal or tmux server is closed fails with that cause, and can be resumed', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {restart: {after_reboot: false}}');
  const first = await fleet.spawn('first');
  const second = await fleet.spawn('second', 'echo lit >>lamp.txt; echo launched; exec cat');
  await fleet.untilOutput('second', 'launched');

  fleet.tmux('kill-session', '-t', sessionOf(first));
  expect(await fleet.untilAgent('first', 'failed')).toMatchObject({failure_cause: 'confirmed_tmux_session_dead'});
  fleet.tmux('kill-server');
  expect(await fleet.untilAgent('second', 'failed')).toMatchObject({failure_cause: 'tmux_socket_dead'});

  expect(await fleet.json(['agent', 'resume', 'second'])).toMatchObject({state: 'running'});
  expect(readdirSync(agentFile(second, 'runs'))).toEqual(['1', '2', 'recording']);
});
