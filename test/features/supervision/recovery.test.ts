import {spawn} from 'node:child_process';
import {mkdirSync} from 'node:fs';
import {join} from 'node:path';
import {Store} from '../../../src/platform/store/store.ts';
import {agentFile, historyOf, readAgentFile, untilResult} from '../../support/agents.ts';
import {readText} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {choicesOf, untilChoices} from '../../support/inbox.ts';
import {
  idleLookalike,
  installLookalike,
  notesOf,
  setProvider,
  spawnLookalike,
  untilNotes,
} from '../../support/lookalike.ts';
import {isAlive} from '../../support/processes.ts';
import {until} from '../../support/until.ts';

const makeFleet = fleetMaker();
const newFleet = () => installLookalike(makeFleet());

/** As if a reboot had given every pid that Caco remembers to another process. */
function givePidsTo(fleet, agents, pid) {
  const store = new Store(join(fleet.stateFolder, 'caco.db'));
  store.run('UPDATE runs SET pid = ?', pid);
  store.close();
  for (const agent of agents)
    for (const name of ['alive', 'ready']) fleet.write(agentFile(agent, `runs/1/${name}`), `${pid}\n`);
}

test('F7: after the tmux server and the daemon die, live agents come back one by one, whoever has their pids now', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {restart: {delay_secs: 0, stagger_secs: 1}}');
  const agents = await Promise.all(
    ['one', 'two', 'three', 'stopped', 'paused'].map((name) => idleLookalike(fleet, name)),
  );
  const live = agents.slice(0, 3);
  fleet.write(join(live[0].checkout, 'work.txt'), 'half done');
  await fleet.json(['agent', 'stop', 'stopped']);
  await fleet.json(['agent', 'pause', 'paused']);

  await fleet.killDaemon();
  process.kill(agents[4].pid, 'SIGKILL');
  fleet.tmux('kill-server');
  await until('the agents to die', () => !live.some(({pid}) => isAlive(pid)));
  const stranger = spawn('sleep', ['600']);
  fleet.cleanUps.push(() => stranger.kill());
  givePidsTo(fleet, live, stranger.pid);
  await fleet.json(['status']);

  for (const agent of live) {
    expect((await untilNotes(agent, 'prompt', 2))[1]).toContain('Your managed session was revived after a crash.');
    expect(await fleet.untilAgent(agent.id, 'running')).toMatchObject({
      checkout: agent.checkout,
      session_id: agent.session_id,
    });
  }
  const revivals = (await fleet.client.call('feed', {limit: 1000})).filter(({text}) =>
    text.endsWith('pending: resumed'),
  );
  const times = revivals.map(({at}) => Date.parse(at));
  expect(Math.min(times[1] - times[0], times[2] - times[1])).toBeGreaterThan(900);
  expect(readText(join(live[0].checkout, 'work.txt'))).toBe('half done');
  expect(isAlive(stranger.pid)).toBe(true);
  expect([(await fleet.agent('stopped')).state, (await fleet.agent('paused')).state]).toEqual(['stopped', 'failed']);
});

test('F7: an orderly shutdown is not taken for the end of the work, even by a program that then exits with 0', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {restart: {delay_secs: 0}}');
  const agent = await fleet.spawn(
    'server',
    'trap "exit 0" TERM; echo "$PPID" >"$CACO_RESULT_DIR/wrapper"; while :; do sleep 0.1; done',
  );
  const wrapper = Number(await untilResult(agent, 'wrapper'));
  await fleet.json(['daemon', 'stop']);
  for (const pid of [wrapper, agent.pid]) process.kill(pid, 'SIGTERM');
  await until('the wrapper to note the end', () => readAgentFile(agent, 'logs/bootstrap.log').includes('exit 0'));
  fleet.tmux('kill-server');

  await fleet.json(['status']);
  await fleet.untilAgent('server', ({state, pid}) => state === 'running' && pid !== agent.pid);
  expect(await historyOf(fleet, agent)).toContain('retrying');
});

test('F9: a crash loop backs off through a restart of the daemon, then fails and asks', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {restart: {attempts: 2, delay_secs: 1.5, stagger_secs: 0}}\nconcurrency: {max_agents: 1}');
  setProvider(fleet, 'crash');
  const agent = await spawnLookalike(fleet, 'crasher');
  await fleet.spawn('next');

  const backedOff = await fleet.untilAgent('crasher', ({reason}) => reason.includes('retry 2 of 2 after 3 s'));
  expect((await fleet.agent('next')).state).toBe('pending');
  await fleet.killDaemon();
  await fleet.json(['status']);

  const failed = await fleet.untilAgent('crasher', 'failed');
  expect(failed).toMatchObject({
    failure_cause: 'provider_runtime_exited',
    exit_code: 3,
    reason: expect.stringContaining('2 restarts'),
  });
  const lastStart = (await fleet.client.call('feed', {agent: agent.id})).findLast(
    ({kind}) => kind === 'agent.starting',
  );
  expect(lastStart.at >= backedOff.retry_at).toBe(true);
  expect(notesOf(agent, 'prompt')).toHaveLength(3);

  const [choice] = await untilChoices(fleet);
  setProvider(fleet, undefined);
  await fleet.json(['agent', 'stop', 'next']);
  await fleet.json(['choices', 'resolve', choice.id, '--option', '1']);
  expect((await untilNotes(agent, 'prompt', 4))[3]).toContain('Your managed session was restarted.');
});

test('an agent that is stopped while it awaits a retry stays stopped', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {restart: {delay_secs: 600}}');
  await spawnLookalike(fleet, 'crasher', 'crash:');
  await fleet.untilAgent('crasher', 'retrying');
  expect(await fleet.json(['watchdog'])).toMatchObject([{kind: 'backoff'}]);

  expect(await fleet.json(['agent', 'stop', 'crasher'])).toMatchObject({state: 'stopped', retry_at: null});
});

test.each([
  [401, 'provider_credentials_invalid'],
  [404, 'provider_model_unavailable'],
])('F9: a %d before any answer fails at once as %s, with no retry', async (status, cause) => {
  const fleet = newFleet();
  fleet.configure('node: atlas\nagents: {restart: {delay_secs: 0}}');
  setProvider(fleet, status);
  const agent = await spawnLookalike(fleet, 'locked-out', 'keep watch', ['--model', 'demo-1']);

  const failed = await fleet.untilAgent('locked-out', 'failed');
  expect(failed).toMatchObject({
    failure_cause: cause,
    diagnosis: 'auth_failed',
    reason: expect.stringContaining('Claude Code (demo-1) on atlas'),
  });
  expect(JSON.parse(readAgentFile(agent, 'result/status.json')).failure_cause).toBe(cause);
  expect(await untilChoices(fleet)).toMatchObject([{kind: 'escalation'}]);
  expect(await historyOf(fleet, agent)).not.toContain('retrying');
});

test('a login that expires in mid-work keeps the agent, and asks', async () => {
  const fleet = newFleet();
  const agent = await idleLookalike(fleet, 'expired');
  setProvider(fleet, 401);
  await fleet.json(['agent', 'nudge', 'expired']);

  const [choice] = await untilChoices(fleet);
  expect(choice.kind).toBe('login');
  expect(await fleet.agent('expired')).toMatchObject({state: 'waiting', diagnosis: 'auth_failed', pid: agent.pid});

  await fleet.json(['choices', 'resolve', choice.id, '--option', '1']);
  const [again] = await untilChoices(fleet);
  setProvider(fleet, undefined);
  await fleet.json(['choices', 'resolve', again.id, '--option', '1']);
  expect(await fleet.untilAgent('expired', ({diagnosis}) => diagnosis === 'healthy')).toMatchObject({
    state: 'running',
    pid: agent.pid,
  });
  expect(await choicesOf(fleet)).toEqual([]);
});

test('the watchdog reports a dead agent and a checkout with no agent, and changes nothing', async () => {
  const fleet = newFleet();
  await idleLookalike(fleet, 'well');
  expect((await fleet.run(['watchdog'])).stdout).toBe('Nothing is dead, stuck or left over.');

  await fleet.spawn('dead', 'exit 2');
  await fleet.untilAgent('dead', 'failed');
  mkdirSync(join(fleet.stateFolder, 'agents/lighthouse/0123456789abcdef/checkout'), {recursive: true});
  const report = await fleet.json(['watchdog']);
  expect(report).toMatchObject([
    {kind: 'dead_process'},
    {kind: 'orphan_checkout', text: expect.stringContaining('0123456789abcdef')},
  ]);
  expect(await fleet.json(['watchdog'])).toEqual(report);
});
