import {join} from 'node:path';
import {agentFile, untilResult} from '../../support/agents.ts';
import {modeOf} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';

const newFleet = fleetMaker();

const REPORT = `node -p 'JSON.stringify(process.env)' >"$CACO_RESULT_DIR/environment$ROUND"; exec cat`;

test("an agent has the environment of the client that spawned it, Caco's variables, and no marks of a parent", async () => {
  const fleet = newFleet();
  await fleet.json(['daemon', 'start'], {env: {ONLY_IN_DAEMON: 'yes'}});
  const awkward = `it's "quoted" $HOME \`id\` \\ ;\nline two`;
  const env = {AWKWARD: awkward, COLOUR: 'red', TMUX: 'outer,1,0', CLAUDECODE: '1', GIT_DIR: '/nowhere'};
  const flags = ['--goal', awkward, '--env', 'COLOUR=green=ish', '--env', 'EMPTY='];
  const agent = await fleet.json(['agent', 'new', '--command', REPORT, ...flags], {env});

  const seen = JSON.parse(await untilResult(agent, 'environment'));
  expect(seen).toMatchObject({
    ...{AWKWARD: awkward, COLOUR: 'green=ish', EMPTY: '', HOME: fleet.home, PWD: agent.checkout},
    ...{CACO_AGENT_ID: agent.id, CACO_PROJECT: 'lighthouse', CACO_NODE: agent.node, CACO_GOAL: awkward},
    ...{CACO_RESULT_DIR: agentFile(agent, 'result'), CACO_PORT: String(agent.port), CACOPHONY_DIR: fleet.stateFolder},
    CACO_TOKEN: expect.stringMatching(/^[\w-]{43}$/),
    PATH: expect.stringMatching(new RegExp(`/bin:${fleet.bin}$`)),
  });
  const unwanted = ['TMUX', 'TMUX_PANE', 'CLAUDECODE', 'GIT_DIR', 'ONLY_IN_DAEMON'];
  expect(unwanted.filter((name) => name in seen)).toEqual([]);
  expect(modeOf(agentFile(agent, 'environment.json'))).toBe(0o600);
  expect(await fleet.json(['agent', 'logs', agent.id])).toEqual({text: ''});

  await fleet.client.call('agent.stop', {agent: agent.id});
  await fleet.json(['agent', 'resume', agent.id, '--env', 'ROUND=2'], {env: {COLOUR: 'blue'}});
  const resumed = JSON.parse(await untilResult(agent, 'environment2'));
  expect(resumed).toMatchObject({AWKWARD: awkward, COLOUR: 'green=ish', CACO_PORT: seen.CACO_PORT});
  expect(resumed.CACO_TOKEN).not.toBe(seen.CACO_TOKEN);
});

test('a goal of 64 KiB reaches the agent whole, and a longer one is refused', async () => {
  const fleet = newFleet();
  const goal = "灯'\n ".repeat(10_922).padEnd(10_922 * 4 + 4, '.');
  const command = 'printf %s "$CACO_GOAL" | wc -c | tr -d " " >"$CACO_RESULT_DIR/size"';

  expect(await untilResult(await fleet.spawn('keeper', command, ['--goal', goal]), 'size')).toBe('65536');
  const refusal = await fleet.refusal(['agent', 'new', '--command', 'true', '--goal', `${goal}.`]);
  expect(refusal).toMatchObject({code: 'invalid_request', message: 'goal is longer than the limit of 64 KiB'});
});

test.each([
  ['a long', join('a'.repeat(120), 'b'.repeat(120))],
  ['an odd', `it's "#{odd}" $HOME; 100% é:灯 \\ [*]`],
])('%s CACOPHONY_DIR holds a whole fleet', async (_, stateName) => {
  const fleet = newFleet({stateName});
  const agent = await fleet.spawn('keeper', 'echo lit >lamp.txt; caco agent status set "I am here"; exec cat');
  await fleet.untilAgent('keeper', ({note}) => note === 'I am here');

  await fleet.killDaemon();
  expect(await fleet.json(['agent', 'diff', 'keeper'])).toMatchObject({files: [{path: 'lamp.txt'}]});
  expect(await fleet.json(['agent', 'status', 'keeper'])).toMatchObject({state: 'running', pid: agent.pid});
  expect(await fleet.json(['agent', 'stop', 'keeper'])).toMatchObject({state: 'stopped', warnings: []});
  expect([modeOf(fleet.stateFolder), modeOf(fleet.stateFolder, 'daemon.sock')]).toEqual([0o700, 0o600]);
});

test('a CACOPHONY_DIR with a line break, which git cannot use, is refused at once', async () => {
  const refusal = await newFleet({stateName: 'two\nlines'}).refusal(['status']);
  expect(refusal).toMatchObject({code: 'daemon_start_failed', message: expect.stringContaining('line break')});
});
