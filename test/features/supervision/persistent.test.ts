import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {statesOf} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {standInGitHub} from '../../support/github.ts';
import {KEY, openCockpit} from '../../support/screen.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

const QUICK = {command: 'exec cat', restart_backoff_secs: 1};

function declare(fleet, persistent) {
  fleet.configure(JSON.stringify({agents: {persistent, restart: {attempts: 1, stagger_secs: 0}}}));
}

async function fleetWith(persistent) {
  const fleet = newFleet();
  declare(fleet, persistent);
  await fleet.json(['project', 'add', '.']);
  return fleet;
}

const runningAgain = (fleet, {name, pid}) =>
  fleet.untilAgent(name, (agent) => agent.state === 'running' && agent.pid !== pid);

test('after a crash, `failure` and `always` restart each time and `never` does not', async () => {
  const policies = ['failure', 'always', 'never'];
  const fleet = await fleetWith(Object.fromEntries(policies.map((restart) => [restart, {...QUICK, restart}])));
  const agents = await Promise.all(policies.map((name) => fleet.untilAgent(name, 'running')));
  expect(agents.map(({persistent}) => persistent)).toEqual(policies);

  process.kill(agents.pop().pid, 'SIGKILL');
  const crashTwice = async (agent) => {
    process.kill(agent.pid, 'SIGKILL');
    const second = await runningAgain(fleet, agent);
    process.kill(second.pid, 'SIGKILL');
    expect(await runningAgain(fleet, second)).toMatchObject({id: agent.id, checkout: agent.checkout});
  };
  await Promise.all(agents.map(crashTwice));
  expect(await statesOf(fleet)).toEqual({failure: 'running', always: 'running', never: 'failed'});
});

test('only `always` undoes a pause, a stop or a discard, and `caco down` holds until `up`', async () => {
  const fleet = await fleetWith({steady: QUICK, eager: {...QUICK, restart: 'always'}});
  await fleet.untilAgent('steady', 'running');
  const eager = await fleet.untilAgent('eager', 'running');
  for (const order of ['pause', 'stop', 'discard']) {
    await fleet.json(['agent', order, 'steady']);
    const ordered = await fleet.json(['agent', order, 'eager']);
    const back = await fleet.untilAgent('eager', 'running');
    expect(back.id === eager.id).toBe(order !== 'discard');
    expect((await fleet.agent('steady')).state).toBe(ordered.state);
  }

  await fleet.json(['down']);
  expect((await fleet.json(['persistent', 'list']))[1]).toMatchObject({state: 'stopped', restart_at: null});
  await fleet.json(['up']);
  expect(await statesOf(fleet)).toEqual({eager: 'running'});
});

test('the backoff outlasts the daemon, and a restarted daemon makes no twin', async () => {
  const fleet = await fleetWith({observer: {...QUICK, restart_backoff_secs: 7200}, witness: QUICK});
  const observer = await fleet.untilAgent('observer', 'running');
  const witness = await fleet.untilAgent('witness', 'running');
  process.kill(observer.pid, 'SIGKILL');
  const {retry_at: retryAt} = await fleet.untilAgent('observer', 'retrying');

  await fleet.killDaemon();
  process.kill(witness.pid, 'SIGKILL');
  await fleet.json(['daemon', 'start']);
  await runningAgain(fleet, witness);
  expect(await fleet.json(['agent', 'list', '--all'])).toHaveLength(2);
  expect((await fleet.json(['persistent', 'list']))[0]).toMatchObject({state: 'retrying', restart_at: retryAt});
});

test("a declaration's name and ID follow its agent through a recreation, which applies a change", async () => {
  const fleet = await fleetWith({observer: {command: 'echo "$WHO" one; exec cat', env: {WHO: 'number'}}});
  const first = await fleet.untilAgent('observer', 'running');
  await fleet.untilOutput('observer', 'number one');
  const [{id: alias}] = await fleet.json(['persistent', 'list']);
  expect(alias).toMatch(/^persistent-[\da-f]{8}$/);

  declare(fleet, {observer: {command: 'echo "$WHO" two; exec cat', env: {WHO: 'take'}, heartbeat: {enabled: true}}});
  await fleet.untilAgent('observer', ({warnings}) => warnings.join().includes('declaration has changed (command)'));
  const second = await fleet.json(['agent', 'recreate', '--id', alias]);
  expect(second.id).not.toBe(first.id);
  await fleet.untilOutput('observer', 'take two');
  expect(await fleet.agent(alias)).toMatchObject({id: second.id, name: 'observer', warnings: []});
  expect(await fleet.json(['heartbeat', 'status', '--agent', 'observer'])).toMatchObject({source: 'declaration'});

  await fleet.json(['agent', 'stop', 'observer']);
  expect((await fleet.json(['prune', 'run'])).removed).not.toContain(second.id);
  expect(await fleet.json(['agent', 'recreate', 'observer'])).toMatchObject({state: 'stopped', persistent: 'failure'});

  declare(fleet, {});
  await fleet.untilAgent('observer', ({persistent}) => persistent === null);
});

test('`always` starts afresh after a landing, and when the checkout has been deleted', async () => {
  const fleet = await fleetWith({writer: {...QUICK, restart: 'always'}});
  const first = await fleet.untilAgent('writer', 'running');
  fleet.commit({'notes.md': 'Trim the wick.\n'}, first.checkout);
  await fleet.json(['agent', 'complete', 'writer', '--wait']);
  const second = await fleet.untilAgent('writer', ({id, state}) => id !== first.id && state === 'running');
  expect(existsSync(join(second.checkout, 'notes.md'))).toBe(true);

  rmSync(second.checkout, {recursive: true});
  await fleet.json(['agent', 'stop', 'writer']);
  await fleet.untilAgent('writer', ({id, state}) => id !== second.id && state === 'running');
});

test('a declaration that cannot start says why, stops no other, and starts once it is put right', async () => {
  const fleet = await fleetWith({
    lost: {profile: 'watcher', restart_backoff_secs: 1},
    sound: QUICK,
    elsewhere: {...QUICK, node: 'borealis'},
  });
  await fleet.untilAgent('sound', 'running');
  await until('the refusal', async () => (await fleet.json(['watchdog'])).some(({text}) => /lost.*watcher/.test(text)));
  const screen = await openCockpit(fleet);
  screen.press(':persistent agents');
  await screen.shows('when each restarts');
  screen.press(KEY.enter);
  await screen.shows('lost · restart: failure', 'cannot start: There is no profile named watcher');

  fleet.write(join(fleet.stateFolder, 'profiles/watcher.md'), '---\ncommand: exec cat\n---\n');
  await fleet.untilAgent('lost', 'running');
  expect(await fleet.json(['persistent', 'list'])).toMatchObject([{problem: null}, {problem: null}]);
});

test('a pull request in mid-flight leaves the agent as it is, and says so', async () => {
  const fleet = newFleet();
  const github = await standInGitHub(fleet);
  fleet.git(['remote', 'add', 'origin', github.host('team/lighthouse')]);
  declare(fleet, {writer: {...QUICK, restart: 'always'}});
  await fleet.json(['project', 'add', '.']);
  const writer = await fleet.untilAgent('writer', 'running');
  fleet.commit({'notes.md': 'Trim the wick.\n'}, writer.checkout);

  await fleet.json(['agent', 'reintegrate', 'writer', '--mode', 'pr_review', '--wait']);
  expect(await fleet.agent('writer')).toMatchObject({warnings: [expect.stringContaining('was not recreated')]});
  github.merge(github.pulls[0]);
  expect(await fleet.json(['landing', 'list'])).toMatchObject([{status: 'landed'}]);
  expect(await fleet.agent('writer')).toMatchObject({id: writer.id, pid: writer.pid, state: 'running'});
});
