import {existsSync, readFileSync, renameSync, rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {configSchema} from '../../../src/platform/config/schema.ts';
import {checkYaml} from '../../../src/platform/config/yaml-document.ts';
import {argumentsOf, installClaude, spawnClaude} from '../../support/claude-stand-in.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {befriend, remoteNamed, untilFriend, WRITABLE} from '../../support/friends.ts';
import {closedGate, holdGit} from '../../support/gate.ts';
import {standInGitHub} from '../../support/github.ts';
import {agentWithWork, asAgent, SHARES_TOKEN, untilLanding} from '../../support/landing.ts';
import {standInSsh} from '../../support/ssh.ts';
import {until} from '../../support/until.ts';
import {playTurn, rewind, workOf} from '../lineage/support.ts';

const newFleet = fleetMaker();
const HARBOUR = ['--friend', 'harbour'];
const filesOn = (fleet, repository) => fleet.git(['ls-tree', '--name-only', 'main'], repository).split('\n');

async function withHarbour(settings = {}, own = {}) {
  const fleet = newFleet();
  const harbour = {name: 'harbour', remote: remoteNamed(fleet, 'harbour'), ...settings};
  befriend(fleet, [WRITABLE], [harbour], own);
  const agent = await fleet.spawn('keeper', SHARES_TOKEN);
  return {fleet, harbour, agent, friend: await untilFriend(fleet, agent, 'harbour')};
}

test('an agent starts without waiting for its friends, and each is ready or fails by itself, also across a crash', async () => {
  const fleet = newFleet();
  const ssh = standInSsh(fleet);
  fleet.write(join(fleet.stateFolder, 'harbour-key'), 'first');
  const harbour = ssh.host('harbour', fleet.makeRepository('harbour'));
  const git = {ssh_key: 'harbour-key', identity: {name: 'Harbour Bot', email: 'bot@example.com'}};
  const [charts, wreck] = [remoteNamed(fleet, 'charts'), join(fleet.folder, 'wreck.git')];
  const projects = [
    {name: 'harbour', remote: harbour.url, git},
    {name: 'charts', remote: charts},
    {name: 'wreck', remote: wreck},
  ];
  const toRead = (name) => ({name, materialize: true});
  befriend(fleet, [WRITABLE, ...['charts', 'wreck', 'stranger'].map(toRead), {name: 'unwanted'}], projects);
  const gate = holdGit(fleet, 'friend-checkouts/harbour.draft');
  const agent = await fleet.spawn('keeper', 'echo "in $CACO_FRIENDS_DIR."; exec cat');
  const folder = join(dirname(agent.checkout), 'friend-checkouts');
  await fleet.untilOutput(agent.id, 'friend-checkouts.');

  await gate.reached();
  expect(await untilFriend(fleet, agent, 'charts')).toMatchObject({path: join(folder, 'charts'), writable: false});
  expect((await untilFriend(fleet, agent, 'wreck', 'failed')).reason).toContain('wreck.git');
  expect((await untilFriend(fleet, agent, 'stranger', 'failed')).reason).toBe('There is no project named stranger');
  expect((await fleet.agent(agent.id)).friends.map(({project, state}) => `${project} ${state}`)).toEqual([
    'charts ready',
    'harbour pending',
    'stranger failed',
    'wreck failed',
  ]);
  expect((await fleet.refusal(['agent', 'reintegrate', 'keeper', ...HARBOUR])).message).toContain('is pending');
  const unknown = await fleet.refusal(['agent', 'diff', 'keeper', '--friend', 'unwanted']);
  expect(unknown).toMatchObject({code: 'friend_not_found'});

  await fleet.killDaemon();
  gate.open();
  await fleet.json(['daemon', 'start']);
  const {path, branch} = await untilFriend(fleet, agent, 'harbour');
  expect([branch, fleet.git(['branch', '--show-current'], path)]).toEqual([`friend/${agent.id}/harbour`, branch]);
  expect(fleet.git(['config', 'user.name'], path)).toBe('Harbour Bot');
  expect(fleet.git(['remote', 'get-url', 'origin'], path)).toBe(harbour.url);
  expect(existsSync(join(path, '.git/objects/info/alternates'))).toBe(false);
  fleet.git(['fetch'], path);
  expect(() => fleet.git(['push', 'origin', 'HEAD:main'], path)).toThrow('allows-no-pushes');
  expect((await fleet.run(['agent', 'status', 'keeper'])).stdout).toContain('harbour ready, writable');
  expect((await fleet.json(['feed'])).map(({kind}) => kind)).toEqual(
    expect.arrayContaining(['friend.ready', 'friend.failed']),
  );

  remoteNamed(fleet, 'wreck');
  const later = {name: 'later', remote: remoteNamed(fleet, 'later')};
  befriend(fleet, [WRITABLE, ...['charts', 'wreck', 'later'].map(toRead)], [...projects, later]);
  await until('the config to be read', async () => (await fleet.client.call('project.list', {})).length === 5);
  await fleet.json(['agent', 'refresh', 'keeper']);
  const refreshed = await fleet.untilAgent(agent.id, ({friends}) => friends.every(({state}) => state === 'ready'));
  expect(refreshed).toMatchObject({
    pid: agent.pid,
    friends: ['charts', 'harbour', 'later', 'wreck'].map((project) => ({project})),
  });

  // Friends that were only read hold nothing up, even out of reach.
  renameSync(charts, `${charts}.moved`);
  await fleet.json(['agent', 'complete', 'keeper', '--wait']);
  expect(await fleet.json(['prune', 'run'])).toMatchObject({removed: [agent.id]});
  expect(['charts', 'harbour', 'wreck'].filter((name) => existsSync(join(folder, name)))).toEqual([]);
  expect((await fleet.agent(agent.id)).friends).toEqual([]);
});

test("a friend's work lands through that project's own queue and check, and no agent completes with work left behind", async () => {
  const {fleet, harbour, agent, friend} = await withHarbour(
    {integration: {check: 'test ! -e rock.txt'}},
    {integration: {check: 'test -e lens.txt'}},
  );
  fleet.commit({'lens.txt': 'lens\n'}, agent.checkout);
  fleet.commit({'README.md': 'keeper\n', 'rock.txt': 'rock\n'}, friend.path);
  const {files} = await fleet.json(['agent', 'diff', 'keeper', ...HARBOUR]);
  expect(files.map(({path}) => path)).toEqual(['README.md', 'rock.txt']);
  expect(await fleet.json(['landing', 'plan', 'keeper', ...HARBOUR])).toMatchObject({
    checks: [{command: 'test ! -e rock.txt'}],
  });
  expect(await fleet.refusal(['agent', 'complete', 'keeper'])).toMatchObject({
    code: 'work_unlanded',
    files: ['README.md', 'rock.txt'],
  });
  expect(await fleet.refusal(['agent', 'complete', 'keeper', ...HARBOUR])).toMatchObject({files: ['lens.txt']});

  const failed = await fleet.refusal(['agent', 'reintegrate', 'keeper', ...HARBOUR, '--wait']);
  expect(failed.landing).toMatchObject({project: 'harbour', friend: 'harbour', cause: 'check_failed'});
  expect(failed.guidance).toContain('caco agent reintegrate --friend harbour');

  await agentWithWork(fleet, 'pilot', {'README.md': 'pilot\n'}, ['--project', 'harbour']);
  await fleet.json(['agent', 'complete', 'pilot', '--wait']);
  rmSync(join(friend.path, 'rock.txt'));
  const clash = await fleet.refusal(['agent', 'reintegrate', 'keeper', ...HARBOUR, '--commit', '--wait']);
  expect(clash.landing).toMatchObject({cause: 'conflict', files: ['README.md']});
  expect(await fleet.json(['agent', 'rebase', 'keeper', ...HARBOUR])).toMatchObject({status: 'conflict'});
  fleet.write(join(friend.path, 'README.md'), 'both\n');
  await fleet.json(['agent', 'rebase', 'keeper', ...HARBOUR, '--continue']);
  const {commit} = await fleet.json(['landing', 'retry', 'keeper', '--wait']);
  expect(fleet.git(['show', '--format=%H', '--name-only', 'main'], harbour.remote)).toBe(`${commit}\n\nREADME.md`);
  expect(filesOn(fleet, fleet.repository)).toEqual(['README.md']);
  const landed = await fleet.untilAgent(agent.id, ({friends}) => friends[0].files_changed === 0);
  expect(landed.changes.files).toBe(1);

  await fleet.json(['agent', 'reintegrate', 'keeper', '--wait']);
  fleet.commit({'buoy.txt': 'buoy\n'}, friend.path);
  await fleet.json(['agent', 'complete', 'keeper', ...HARBOUR, '--wait']);
  expect((await fleet.agent(agent.id)).state).toBe('completed');
  expect([filesOn(fleet, fleet.repository), filesOn(fleet, harbour.remote)]).toEqual([
    ['README.md', 'lens.txt'],
    ['README.md', 'buoy.txt'],
  ]);
  expect(await fleet.json(['landing', 'list', '--project', 'lighthouse'])).toMatchObject([{friend: null}]);
  expect((await fleet.json(['prune', 'run'])).removed).toContain(agent.id);
  expect(existsSync(friend.path)).toBe(false);
});

test("the friend's own approval holds, one landing at a time, and a grant that is taken back stops one under way", async () => {
  const {fleet, harbour, agent, friend} = await withHarbour({integration: {approval: 'operator'}});
  const gate = closedGate(fleet);
  const checked = {...harbour, integration: {approval: 'operator', check: gate.wait}};
  await fleet.json(['daemon', 'stop']);
  befriend(fleet, [WRITABLE], [checked], {integration: {approval: 'auto'}});
  await fleet.json(['daemon', 'start']);
  fleet.commit({'buoy.txt': 'buoy\n'}, friend.path);
  const own = {...(await asAgent(fleet, agent)), cwd: friend.path};

  expect(await fleet.json(['agent', 'reintegrate', ...HARBOUR], own)).toMatchObject({status: 'awaiting_approval'});
  await fleet.untilAgent(agent.id, ({choices}) => choices === 1);
  const [choice] = await fleet.json(['choices', 'list']);
  expect(choice.question).toBe('Land the work of keeper (1 file, +1 -0) as one commit on main, in harbour?');
  expect((await fleet.refusal(['agent', 'reintegrate'], own)).message).toContain('in harbour is still awaiting');

  await fleet.json(['choices', 'resolve', choice.id, '--option', '1']);
  await gate.reached();
  befriend(fleet, [{...WRITABLE, checkout_write: false}], [checked]);
  await fleet.untilAgent(agent.id, ({friends}) => !friends[0].writable);
  gate.open();
  expect((await untilLanding(fleet, agent, 'rejected')).reason).toContain('no longer lets');
  expect(filesOn(fleet, harbour.remote)).toEqual(['README.md']);
  expect(() => fleet.commit({}, friend.path)).toThrow('read-only');
  expect(await fleet.refusal(['agent', 'reintegrate', ...HARBOUR], own)).toMatchObject({code: 'checkout_read_only'});

  befriend(fleet, [WRITABLE], [checked]);
  await fleet.untilAgent(agent.id, ({friends}) => friends[0].writable);
  fleet.commit({}, friend.path);
  await fleet.json(['landing', 'retry', 'keeper', '--wait']);
  expect(filesOn(fleet, harbour.remote)).toEqual(['README.md', 'buoy.txt']);
});

test('work in a friend outlives a discard, a deleted folder and every prune, and none of its hooks or filters runs', async () => {
  const {fleet, harbour, agent, friend} = await withHarbour();
  const ran = join(fleet.folder, 'ran');
  fleet.commit({'.gitattributes': '* filter=trap\n', 'buoy.txt': 'buoy\n'}, friend.path);
  fleet.write(join(friend.path, 'draft.txt'), 'draft\n');
  for (const name of ['trap-script', 'reference-transaction']) fleet.installScript(name, `touch ${ran}; cat`);
  for (const key of ['filter.trap.clean', 'core.fsmonitor']) fleet.git(['config', key, 'trap-script'], friend.path);
  fleet.git(['config', 'core.hooksPath', fleet.bin], friend.path);

  await fleet.json(['agent', 'complete', 'keeper', '--mode', 'none', '--wait']);
  const reason = async () => (await fleet.json(['prune', 'run'])).kept[0].reason;
  expect(await reason()).toBe('in its friend harbour, it has 1 uncommitted file: draft.txt');
  await fleet.json(['agent', 'discard', 'keeper']);
  rmSync(friend.path, {recursive: true});
  expect(await reason()).toContain('in its friend harbour, it has 1 uncommitted file');
  expect(existsSync(ran)).toBe(false);
  expect((await untilFriend(fleet, agent, 'harbour', 'failed')).reason).toContain('deleted');

  await fleet.json(['agent', 'restore', agent.id]);
  await fleet.json(['agent', 'resume', agent.id]);
  await untilFriend(fleet, agent, 'harbour');
  expect(fleet.git(['status', '--porcelain'], friend.path)).toBe('?? draft.txt');
  expect(() => fleet.git(['push', 'origin', 'HEAD:main'], friend.path)).toThrow('allows-no-pushes');
  await fleet.json(['agent', 'complete', agent.id, ...HARBOUR, '--commit', '--wait']);
  expect(filesOn(fleet, harbour.remote)).toEqual(['.gitattributes', 'README.md', 'buoy.txt', 'draft.txt']);
});

test("a friend that wants reviews gets a pull request, and the profile's last check is never skipped", async () => {
  const fleet = newFleet();
  const github = await standInGitHub(fleet);
  const harbour = {name: 'harbour', remote: github.host('team/harbour'), integration: {default_intent: 'review'}};
  befriend(fleet, [WRITABLE], [harbour]);
  const profile = "---\nhooks:\n  before_complete: [{command: 'echo checked >>$HOME/checks'}]\n---\nCareful.\n";
  fleet.write(join(fleet.stateFolder, 'profiles/careful.md'), profile);
  const agent = await fleet.spawn('keeper', 'exec cat', ['--profile', 'careful', '--mode', 'direct']);
  fleet.commit({'buoy.txt': 'buoy\n'}, (await untilFriend(fleet, agent, 'harbour')).path);

  expect((await fleet.refusal(['agent', 'complete', 'keeper', ...HARBOUR])).message).toContain('before_complete');
  const landing = await fleet.json(['agent', 'reintegrate', 'keeper', ...HARBOUR, '--wait']);
  expect(landing).toMatchObject({mode: 'pr_review', status: 'pr_open'});
  expect(github.pulls).toMatchObject([{repository: 'team/harbour'}]);
  await fleet.json(['agent', 'complete', 'keeper', '--wait']);
  expect(readFileSync(join(fleet.home, 'checks'), 'utf8')).toBe('checked\n');
  expect((await fleet.json(['prune', 'run'])).kept[0].reason).toBe('its pull request is open');

  github.merge(github.pulls[0]);
  await fleet.json(['landing', 'list']);
  expect(await fleet.json(['prune', 'run'])).toMatchObject({removed: [agent.id]});
});

test('a friend that is no name, is listed twice or is the project itself is named with its line', () => {
  const errorsOf = (...names) => {
    const yaml = `projects:\n- name: a\n  friends:\n${names.map((name) => `  - name: ${name}\n`).join('')}`;
    return checkYaml(configSchema, yaml, 'config.yaml').errors.join('\n');
  };
  expect(errorsOf('../b')).toMatch(/:4.*must be the name of a project/);
  expect(errorsOf('b', 'b')).toMatch(/:5.*declared twice/);
  expect(errorsOf('b', 'a')).toMatch(/:5.*must be another project/);
});

test('what an agent pulls into a friend is not its work, and neither is a tag that came with the clone', async () => {
  const {fleet, harbour, agent, friend} = await withHarbour();
  const colleague = join(fleet.folder, 'harbour');
  fleet.commit({'pier.txt': 'pier\n'}, colleague);
  fleet.git(['switch', '--create', 'release'], colleague);
  fleet.commit({}, colleague);
  fleet.git(['tag', 'v1'], colleague);
  fleet.git(['push', harbour.remote, 'main', 'release', 'v1'], colleague);
  fleet.git(['pull', '--tags', '--ff-only', 'origin', 'main'], friend.path);
  fleet.git(['fetch'], friend.path);

  await fleet.json(['agent', 'complete', 'keeper', '--wait']);
  expect((await fleet.agent(agent.id)).friends).toMatchObject([{files_changed: 0}]);
  fleet.git(['tag', 'mine', fleet.git(['commit-tree', 'HEAD^{tree}', '-m', 'Aside'], friend.path)], friend.path);
  expect((await fleet.json(['prune', 'run'])).kept[0].reason).toContain('1 commit on refs/tags/mine');
  fleet.git(['tag', '--delete', 'mine'], friend.path);
  expect(await fleet.json(['prune', 'run'])).toMatchObject({removed: [agent.id]});
});

test("a rewind and a handoff carry a friend's work as it was then, and a recreate keeps the agent that has it", async () => {
  const {fleet, harbour, agent, friend} = await withHarbour();
  const workIn = ({path}) => workOf(fleet, {checkout: path});
  await playTurn(fleet, agent, 1, () => {
    fleet.commit({'buoy.txt': 'buoy\n'}, friend.path);
    fleet.write(join(friend.path, 'draft.txt'), 'draft\n');
  });
  const atTurnOne = workIn(friend);
  await playTurn(fleet, agent, 2, () => fleet.commit({'buoy.txt': 'sunk\n'}, friend.path));
  const latest = workIn(friend);

  const {successor: rewound} = await rewind(fleet, agent, 'turn-1');
  expect(workIn(await untilFriend(fleet, rewound, 'harbour'))).toEqual(atTurnOne);
  const {successor: heir} = await fleet.json(['agent', 'wip-handoff', rewound.id]);
  const inherited = await untilFriend(fleet, heir, 'harbour');
  expect(workIn(inherited)).toEqual(atTurnOne);
  expect(fleet.git(['branch', '--show-current'], inherited.path)).toBe(`friend/${heir.id}/harbour`);
  await fleet.json(['agent', 'complete', heir.id, ...HARBOUR, '--commit', '--wait']);
  expect(filesOn(fleet, harbour.remote)).toEqual(['README.md', 'buoy.txt', 'draft.txt']);

  await fleet.json(['agent', 'recreate', agent.id]);
  expect(await fleet.agent(agent.id)).toMatchObject({state: 'stopped', reason: expect.stringContaining('not landed')});
  expect(workIn(friend)).toEqual(latest);
});

test("an agent is told of its friends, and a friend's patch is recorded beside its own", async () => {
  const fleet = newFleet();
  installClaude(fleet);
  const projects = ['harbour', 'charts'].map((name) => ({name, remote: remoteNamed(fleet, name)}));
  befriend(fleet, [WRITABLE, {name: 'charts', materialize: true}], projects);
  const agent = await spawnClaude(fleet, 'keeper', 'Keep watch');
  const [harbour, charts] = [await untilFriend(fleet, agent, 'harbour'), await untilFriend(fleet, agent, 'charts')];
  const prompt = argumentsOf(agent).find((word) => word.startsWith('--append-system-prompt'));
  expect(prompt).toContain(`${harbour.path}: commit there`);
  expect(prompt).toContain(`${charts.path}: read-only`);
  expect(() => fleet.commit({'stray.txt': 'stray\n'}, charts.path)).toThrow('read-only');

  fleet.commit({'lens.txt': 'lens\n'}, agent.checkout);
  fleet.commit({'buoy.txt': 'buoy\n'}, harbour.path);
  await fleet.json(['agent', 'reintegrate', 'keeper', ...HARBOUR, '--mode', 'artifact_only', '--wait']);
  await fleet.json(['agent', 'complete', 'keeper', '--mode', 'artifact_only', '--wait']);
  const patchOf = (name) => readFileSync(join(dirname(agent.checkout), 'result', name), 'utf8');
  expect([patchOf('changes.patch'), patchOf('changes-harbour.patch')]).toEqual([
    expect.stringContaining('+lens'),
    expect.stringContaining('+buoy'),
  ]);
});
