import {historyOf, sessionOf, typeLine} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {idleLookalike, installLookalike, pressIn, spawnLookalike} from '../../support/lookalike.ts';
import {isAlive, processState} from '../../support/processes.ts';
import {until} from '../../support/until.ts';

const makeFleet = fleetMaker();
const newFleet = () => installLookalike(makeFleet());
const diagnose = (fleet, {id}) => fleet.client.call('agent.diagnose', {agent: id});

function untilEvidence(fleet, agent, rule) {
  const find = () => diagnose(fleet, agent).then((found) => found.evidence.some((one) => one.rule === rule) && found);
  return until(`evidence of ${rule}`, find, async () => JSON.stringify(await diagnose(fleet, agent)));
}

test('B4, B5: an unfamiliar spinner is work, and a turn that Esc cuts short with no hook is seen to end', async () => {
  const fleet = newFleet();
  const agent = await spawnLookalike(fleet, 'spinner', 'spin:');

  const found = await untilEvidence(fleet, agent, 'changing');
  expect(found.activity).toBe('working');
  expect(found.evidence).toContainEqual({
    source: 'screen',
    rule: 'changing',
    text: expect.stringContaining('Flibbering'),
  });
  expect(await historyOf(fleet, agent)).not.toContain('idle');

  pressIn(fleet, agent, 'Escape');
  await fleet.untilAgent('spinner', ({activity}) => activity === 'idle');
  const {stdout} = await fleet.run(['agent', 'diagnose', 'spinner']);
  expect(stdout).toMatch(/hook \(UserPromptSubmit\): said working\n +screen \(input-box\): the input box is empty/);
});

test('an agent that only talks about an error is healthy', async () => {
  const fleet = newFleet();
  const agent = await spawnLookalike(
    fleet,
    'talker',
    'say: API Error: 429 rate limit. Do you want to proceed? ❯ 1. Yes',
  );
  await fleet.untilAgent('talker', ({activity}) => activity === 'idle');

  expect(await diagnose(fleet, agent)).toMatchObject({screen: 'idle', diagnosis: 'healthy'});
});

test('an agent whose background work goes on is not finished, and can take a message', async () => {
  const fleet = newFleet();
  const agent = await spawnLookalike(fleet, 'builder', 'background:');

  const waiting = await fleet.untilAgent('builder', ({reason}) => reason.includes('background'));
  expect(waiting).toMatchObject({state: 'running', activity: 'working'});
  expect(await historyOf(fleet, agent)).not.toContain('idle');

  await fleet.json(['msg', 'send', 'builder', '--body', 'The build is over', '--wait']);
  await fleet.untilAgent('builder', ({activity}) => activity === 'idle');
});

test('silence at work is stale, which is only a warning, and silence at rest is not', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {stale_after_secs: 2}');
  await idleLookalike(fleet, 'resting');
  const agent = await spawnLookalike(fleet, 'hung', 'hang:');

  const stale = await fleet.untilAgent('hung', 'stale');
  expect(stale).toMatchObject({diagnosis: 'frozen', reason: 'working, but silent for over 2s', pid: agent.pid});
  expect(await fleet.agent('resting')).toMatchObject({state: 'running', diagnosis: 'healthy'});
  expect(await fleet.json(['watchdog'])).toMatchObject([{kind: 'no_progress', agent_id: agent.id}]);

  pressIn(fleet, agent, 'Escape');
  expect(await fleet.untilAgent('hung', 'running')).toMatchObject({diagnosis: 'healthy', pid: agent.pid});
});

test('the process tells of a stop that Caco did not order, and of a zombie', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('victim');

  process.kill(agent.pid, 'SIGSTOP');
  expect(await untilEvidence(fleet, agent, 'stopped')).toMatchObject({diagnosis: 'frozen'});
  process.kill(agent.pid, 'SIGCONT');
  expect(await untilEvidence(fleet, agent, 'alive')).toMatchObject({diagnosis: 'healthy'});

  // Only a frozen server leaves the wrapper frozen, so that it cannot collect its child.
  const wrapper = Number(fleet.tmux('display-message', '-p', '-t', `=${sessionOf(agent)}:`, '#{pane_pid}'));
  const server = Number(fleet.tmux('display-message', '-p', '#{pid}'));
  const thaw = () => [wrapper, server].forEach((pid) => process.kill(pid, 'SIGCONT'));
  for (const pid of [server, wrapper]) process.kill(pid, 'SIGSTOP');
  try {
    await until('the wrapper to freeze', () => processState(wrapper) === 'T');
    process.kill(agent.pid, 'SIGKILL');
    await until('a zombie', () => !isAlive(agent.pid));
    expect(await diagnose(fleet, agent)).toMatchObject({diagnosis: 'child_zombie'});
  } finally {
    thaw();
  }
  expect(await fleet.untilAgent('victim', 'failed')).toMatchObject({diagnosis: 'child_exited'});
});

test('a pause is no symptom', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('sleeper');
  await fleet.json(['agent', 'pause', 'sleeper']);
  expect((await diagnose(fleet, agent)).diagnosis).toBe('healthy');

  await fleet.json(['agent', 'resume', 'sleeper']);
  expect((await diagnose(fleet, agent)).diagnosis).toBe('healthy');
  expect(await historyOf(fleet, agent)).not.toContain('stale');
});

test('an unfinished merge is diagnosed with its files, until it is resolved', async () => {
  const fleet = newFleet();
  const clash = 'git branch other; echo a >README.md; git commit -qam a; git checkout -q other; echo b >README.md';
  const agent = await fleet.spawn(
    'merger',
    `${clash}; git commit -qam b; git merge -; read _; git merge --abort; echo done; cat`,
  );

  await fleet.untilAgent('merger', ({diagnosis}) => diagnosis === 'merge_conflict');
  expect((await diagnose(fleet, agent)).evidence).toContainEqual({
    source: 'checkout',
    rule: 'unmerged',
    text: 'README.md',
  });
  typeLine(fleet, agent, '');
  await fleet.untilAgent('merger', ({diagnosis}) => diagnosis === 'healthy');
});

test("a rule of the user's applies to a screen that is already there", async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('custom', 'echo "QUOTA GONE"; cat');
  await fleet.untilOutput('custom', 'QUOTA');

  fleet.configure(
    'screen_rules: {command: [{name: quota, where: last_line, match: quota gone, screen: rate_limited}]}',
  );
  await fleet.untilAgent('custom', ({diagnosis}) => diagnosis === 'rate_limited');
  expect((await diagnose(fleet, agent)).evidence).toContainEqual({
    source: 'screen',
    rule: 'quota',
    text: expect.stringContaining('QUOTA'),
  });
});

test('a saved screen is diagnosed from a file or a pipe, and bad input is named', async () => {
  const fleet = newFleet();
  const saved = `${process.cwd()}/test/fixtures/runtimes/codex/screens/permission.txt`;
  const flags = ['agent', 'diagnose', '--type', 'codex', '--screen'];

  expect(await fleet.json([...flags, saved])).toMatchObject({screen: 'asking', diagnosis: 'stuck_on_prompt'});
  expect(await fleet.json([...flags, '-'], {input: ''})).toMatchObject({screen: 'unknown', evidence: [{rule: 'none'}]});
  expect(await fleet.refusal([...flags, 'gone.txt'])).toMatchObject({
    exitCode: 2,
    message: expect.stringContaining('gone.txt cannot be read'),
  });
  expect((await fleet.refusal([...flags, '/dev/zero'])).message).toContain('limit of 256 KiB');
  expect((await fleet.refusal(['agent', 'diagnose', '--screen', saved])).message).toContain('both --type and --screen');
});
