import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile, historyOf, readAgentFile} from '../../support/agents.ts';
import {installClaude} from '../../support/claude-stand-in.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {closedGate, holdGit} from '../../support/gate.ts';

const newFleet = fleetMaker();

const NEW_CLAUDE = ['agent', 'new', '--type', 'claude', '--name', 'keeper', '--goal', 'Trim the wick'];

const bootstrapping = (command) => `projects: [{name: lighthouse, checkout_bootstrap: ${JSON.stringify(command)}}]`;

test('A3: a missing binary fails with its exit code and the way to install it, and a resume tries again', async () => {
  const fleet = newFleet();
  expect(await fleet.refusal(['agent', 'new', '--goal', 'Trim the wick'])).toMatchObject({code: 'runtime_not_found'});

  const {code, exitCode, agent} = await fleet.refusal(NEW_CLAUDE);
  expect({code, exitCode}).toEqual({code: 'agent_start_failed', exitCode: 1});
  expect(agent).toMatchObject({
    state: 'failed',
    exit_code: 127,
    failure_cause: 'runtime_launch_failed',
    reason: expect.stringContaining('npm install -g @anthropic-ai/claude-code'),
    last_output: 'claude is not on PATH',
  });
  const {text: steps} = await fleet.json(['agent', 'logs', 'keeper', '--bootstrap']);
  expect(steps).toMatch(/prepare_checkout.*open_terminal.*enter_checkout.*exit 127 in step find_runtime.*PATH=/s);

  installClaude(fleet);
  expect(await fleet.json(['agent', 'resume', 'keeper'])).toMatchObject({state: 'running', failure_cause: null});
  await fleet.untilOutput('keeper', 'remembers: Trim the wick');
});

test('A3: a binary that exits after a second fails with its exit code and last output', async () => {
  const fleet = newFleet();
  fleet.installScript('claude', 'echo "No credit left" >&2; sleep 1; exit 3');
  await fleet.json([...NEW_CLAUDE, '--async']);

  const agent = await fleet.untilAgent('keeper', 'failed');
  expect(agent).toMatchObject({exit_code: 3, last_output: 'No credit left', pid: null, diagnosis: 'child_exited'});
  expect(JSON.parse(readAgentFile(agent, 'result/status.json'))).toMatchObject({state: 'failed', exit_code: 3});
  expect(JSON.parse(readAgentFile(agent, 'agent.json'))).toEqual((await fleet.json(['agent', 'list']))[0]);
  expect(readAgentFile(agent, 'result/stdout.log')).toBe('No credit left\n');
});

test('a command completes on exit 0 and fails on any other, however fast it ends', async () => {
  const fleet = newFleet();
  await fleet.spawn('good', 'echo "got $1"', ['--', 'two words']);
  await fleet.spawn('bad', 'echo broken; exit 7');
  await fleet.spawn('killed', 'kill -KILL $$');

  expect(await fleet.untilAgent('good', 'completed')).toMatchObject({exit_code: 0, failure_cause: null});
  expect(await fleet.json(['agent', 'logs', 'good'])).toEqual({text: 'got two words'});
  expect(await fleet.untilAgent('bad', 'failed')).toMatchObject({exit_code: 7, last_output: 'broken'});
  expect(await fleet.untilAgent('killed', 'failed')).toMatchObject({exit_code: 137});
});

test('A5: a failing bootstrap is shown and runs again at a resume, and one that passed does not', async () => {
  const fleet = newFleet();
  fleet.configure(bootstrapping('echo try >>../tries; [ -e ../fixed ] || { echo "no lock file"; exit 4; }'));

  const {message, agent} = await fleet.refusal(['agent', 'new', '--name', 'keeper', '--command', 'touch ran']);
  expect(message).toBe('keeper failed to start: checkout_bootstrap exited with code 4\nno lock file');
  expect(agent).toMatchObject({state: 'failed', failure_cause: 'checkout_bootstrap_failed', exit_code: 4});
  expect(existsSync(join(agent.checkout, 'ran'))).toBe(false);

  fleet.write(agentFile(agent, 'fixed'), '');
  for (let resumes = 0; resumes < 2; resumes += 1) {
    await fleet.client.call('agent.resume', {agent: 'keeper'});
    await fleet.untilAgent('keeper', 'completed');
  }
  expect(readAgentFile(agent, 'tries')).toBe('try\ntry\n');
});

test('a resume runs the bootstrap as it has been corrected', async () => {
  const fleet = newFleet();
  fleet.configure(bootstrapping('exit 4'));
  const {agent} = await fleet.refusal(['agent', 'new', '--name', 'keeper', '--command', 'exec cat']);
  fleet.configure(bootstrapping('echo corrected >../tries'));
  expect(await fleet.json(['agent', 'resume', 'keeper'])).toMatchObject({state: 'running'});
  expect(readAgentFile(agent, 'tries')).toBe('corrected\n');
});

test('a slow start is a warning, which goes when the agent is ready', async () => {
  const fleet = newFleet();
  const gate = closedGate(fleet);
  fleet.configure(`agents: {startup_warning_secs: 0}\n${bootstrapping(gate.wait)}`);

  const slow = await fleet.spawn('slow');
  expect(slow).toMatchObject({state: 'starting', warnings: [expect.stringContaining('slow to start')]});
  await fleet.untilAgent('slow', ({reason}) => reason === 'running checkout_bootstrap');

  gate.open();
  expect(await fleet.untilAgent('slow', 'running')).toMatchObject({warnings: []});
  expect(await historyOf(fleet, slow)).toEqual(['created', 'starting', 'warning', 'running']);
});

test('an async spawn answers while the agent starts, and a sync one when it runs', async () => {
  const fleet = newFleet();
  const gate = closedGate(fleet);
  fleet.configure(`agents: {async_spawn: true}\n${bootstrapping(gate.wait)}`);

  expect(await fleet.spawn('hasty')).toMatchObject({state: 'starting', pid: null});
  const patient = fleet.spawn('patient', 'exec cat', ['--sync']);
  await fleet.untilAgent('patient', ({reason}) => reason === 'running checkout_bootstrap');
  gate.open();

  expect(await patient).toMatchObject({state: 'running', pid: expect.any(Number)});
  const both = await fleet.refusal(['agent', 'new', '--command', 'true', '--sync', '--async']);
  expect(both).toMatchObject({code: 'invalid_request', exitCode: 2});
});

test('a stop during the clone interrupts the spawn, and a resume starts afresh', async () => {
  const fleet = newFleet();
  const gate = holdGit(fleet, '--shared');
  const spawning = fleet.refusal(['agent', 'new', '--name', 'keeper', '--command', 'exec cat']);
  await gate.reached();

  const stopped = await fleet.json(['agent', 'stop', 'keeper']);
  expect(stopped).toMatchObject({state: 'stopped', completed: true});
  expect(await spawning).toMatchObject({code: 'agent_start_interrupted', retryable: true});
  expect(existsSync(stopped.checkout)).toBe(false);

  gate.open();
  expect(await fleet.json(['agent', 'resume', 'keeper'])).toMatchObject({state: 'running'});
});

test('a missing tmux fails a start, or holds it where a server may already have its pane', async () => {
  const fleet = newFleet();
  const removeTmux = () => rmSync(join(fleet.bin, 'tmux'));
  removeTmux();
  const {agent} = await fleet.refusal(['agent', 'new', '--name', 'first', '--command', 'exec cat']);
  expect(agent).toMatchObject({state: 'failed', reason: 'tmux: it is not installed'});

  fleet.allowProgram('tmux');
  const {pid} = await fleet.client.call('agent.resume', {agent: 'first'});
  await fleet.killDaemon();
  removeTmux();
  await fleet.spawn('second', 'exec cat', ['--async']);
  await fleet.untilAgent('first', 'stale');
  await fleet.untilAgent('second', ({reason}) => reason === 'waiting for its terminal (tmux: it is not installed)');

  fleet.allowProgram('tmux');
  expect(await fleet.untilAgent('first', 'running')).toMatchObject({pid});
  await fleet.untilAgent('second', 'running');
});

test('`down` says so when it cannot reach the tmux server', async () => {
  const fleet = newFleet();
  await fleet.spawn('keeper');
  await fleet.killDaemon();
  rmSync(join(fleet.bin, 'tmux'));
  fleet.cleanUps.push(() => fleet.allowProgram('tmux'));

  expect(await fleet.refusal(['down'])).toMatchObject({code: 'host_unavailable', retryable: true});
});
