import {execFileSync} from 'node:child_process';
import {existsSync, readdirSync, renameSync, rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import which from 'which';
import {filesBelow, readText} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {closedGate, holdGit} from '../../support/gate.ts';
import {newsOf, untilChoices} from '../../support/inbox.ts';
import {agentWithWork, commitsOn, configureProject, editIn, untilLanding} from '../../support/landing.ts';
import {isAlive} from '../../support/processes.ts';
import {until} from '../../support/until.ts';

const makeFleet = fleetMaker();

/** Gives the project a bare remote, and returns its path. */
function useRemote(fleet, integration = {}) {
  const remote = join(fleet.folder, 'remote.git');
  fleet.git(['clone', '--bare', fleet.repository, remote]);
  fleet.git(['remote', 'add', 'origin', remote]);
  configureProject(fleet, {remote, integration});
  return remote;
}

function stateOf(fleet) {
  const files = Object.entries(filesBelow(fleet.repository)).filter(([path]) => !path.startsWith('.git/'));
  return {files, refs: fleet.git(['show-ref']), index: fleet.git(['ls-files', '--stage'])};
}

test("C1: a landing keeps the operator's staged, unstaged and untracked edits, and shows no reverse diff", async () => {
  const fleet = makeFleet();
  fleet.commit({'staged.txt': '1\n', 'unstaged.txt': '1\n', 'gone.txt': '1\n', 'old/name.txt': '1\n', shape: 'file\n'});
  const agent = await fleet.spawn('keeper');
  fleet.git(['mv', 'old', 'new'], agent.checkout);
  rmSync(join(agent.checkout, 'shape'));
  fleet.commit({'README.md': 'landed\n', 'shape/now.txt': 'folder\n'}, agent.checkout);

  fleet.write('staged.txt', '2\n');
  fleet.git(['add', 'staged.txt']);
  for (const path of ['staged.txt', 'unstaged.txt', 'untracked.txt', 'old/mine.txt']) fleet.write(path, '3\n');
  rmSync(join(fleet.repository, 'gone.txt'));
  const edits = () => [fleet.git(['diff']), fleet.git(['diff', '--cached']), fleet.git(['ls-files', '--others'])];
  const before = edits();

  await fleet.json(['agent', 'complete', 'keeper', '--wait']);
  expect(edits()).toEqual(before);
  expect(['README.md', 'new/name.txt', 'shape/now.txt'].map((path) => readText(fleet.repository, path))).toEqual([
    'landed\n',
    '1\n',
    'folder\n',
  ]);
});

test('C1: a landing that touches what the operator has changed is refused, and changes nothing', async () => {
  const fleet = makeFleet();
  fleet.commit({'lamp.txt': '1\n', 'lens.txt': '1\n', '.gitignore': 'build\n'});
  const agent = await fleet.spawn('keeper');
  editIn(fleet, agent, {'lamp.txt': '2\n', 'new.txt': '2\n', 'build/out.txt': '2\n', 'docs/a.txt': '2\n'});
  fleet.git(['rm', 'lens.txt'], agent.checkout);
  fleet.git(['add', '--force', '.'], agent.checkout);
  fleet.commit({}, agent.checkout);

  const mine = (path) => fleet.write(path, 'mine\n');
  const staged = (path) => fleet.git(['add', mine(path)]);
  const edits = [
    ['lamp.txt', mine],
    ['lamp.txt', staged],
    ['lamp.txt', (path) => rmSync(join(fleet.repository, path))],
    ['lens.txt', mine],
    ['new.txt', mine],
    ['build/out.txt', mine],
    ['docs', mine],
    ['new.txt/inside.txt', mine],
    ['new.txt/inside.txt', staged],
  ];
  for (const [path, edit] of edits) {
    edit(path);
    const before = stateOf(fleet);
    const {landing} = await fleet.client.call('agent.complete', {agent: 'keeper', wait: true}).catch(({body}) => body);
    expect(landing).toMatchObject({status: 'rejected', cause: 'target_dirty', files: [path]});
    expect(stateOf(fleet)).toEqual(before);
    fleet.git(['reset', '--hard']);
    fleet.git(['clean', '-fdx']);
  }

  expect(await fleet.agent('keeper')).toMatchObject({state: 'running'});
  const [choice] = await untilChoices(fleet);
  await fleet.json(['choices', 'resolve', choice.id, '--option', '1']);
  await untilLanding(fleet, agent, 'landed');
});

test('a branch in another worktree is carried along, one that nobody has out just moves, and a rebase of it refuses', async () => {
  const fleet = makeFleet();
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': '1\n'});
  const land = ['agent', 'reintegrate', 'keeper', '--wait'];
  fleet.git(['switch', '-c', 'other']);
  await fleet.json(land);
  expect([fleet.git(['show', 'main:lamp.txt']), existsSync(join(fleet.repository, 'lamp.txt'))]).toEqual(['1', false]);

  const linked = join(fleet.folder, 'linked');
  fleet.git(['worktree', 'add', linked, 'main']);
  fleet.commit({'lamp.txt': '2\n'}, agent.checkout);
  await fleet.json(land);
  expect([readText(linked, 'lamp.txt'), fleet.git(['status', '--porcelain'], linked)]).toEqual(['2\n', '']);

  expect(() => fleet.git(['rebase', '--exec', 'exit 1', 'HEAD~1'], linked)).toThrow();
  fleet.commit({'lamp.txt': '3\n'}, agent.checkout);
  expect((await fleet.refusal(land)).message).toContain('in the middle of a rebase');
});

test("a configured remote is pushed to, and its refusal reaches the inbox in the remote's words", async () => {
  const fleet = makeFleet();
  const remote = useRemote(fleet);
  const hook = fleet.write(join(remote, 'hooks/pre-receive'), '#!/bin/sh\necho "main is protected"; exit 1\n');
  execFileSync('chmod', ['+x', hook]);
  await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});

  const {landing} = await fleet.refusal(['agent', 'complete', 'keeper', '--wait']);
  expect(landing).toMatchObject({cause: 'publish_failed', commit: null});
  expect((await untilChoices(fleet))[0].question).toContain('main is protected');

  rmSync(hook);
  const {commit} = await fleet.json(['landing', 'retry', landing.id.slice(0, 8), '--wait']);
  expect([commitsOn(fleet, 'main', remote).at(-1), commitsOn(fleet).length]).toEqual([commit, 1]);
  await untilChoices(fleet, 0);
});

test('F11: a daemon that is killed during the checks keeps every place, and ends the check that it left', async () => {
  const fleet = makeFleet();
  const gate = closedGate(fleet);
  configureProject(fleet, {integration: {check: `echo $$ >>${fleet.folder}/pids; ${gate.wait}`}});
  const agents = [];
  for (const name of ['one', 'two']) {
    agents.push(await agentWithWork(fleet, name, {[name]: 'x\n'}));
    await fleet.json(['agent', 'complete', name]);
  }
  await gate.reached();
  await fleet.killDaemon();

  const queue = await fleet.json(['landing', 'list']);
  expect(queue.map(({agent_name: name, position}) => `${position} ${name}`)).toEqual(['1 one', '2 two']);
  const pids = () => readText(fleet.folder, 'pids').trim().split('\n').map(Number);
  await until('the check to run again', () => pids().length === 2);
  expect(pids().map(isAlive)).toEqual([false, true]);

  gate.open();
  for (const {id} of agents) await fleet.untilAgent(id, 'completed');
  expect(fleet.git(['log', '--reverse', '--name-only', '--format=', 'main'])).toBe('README.md\none\ntwo');
});

test.each([
  ['after the push, before it is recorded', ' push ', true],
  ["after the operator's files have changed, before the branch has moved", 'read-tree -m -u', false],
])('F11: a daemon that is killed %s lands once', async (_, step, hasRemote) => {
  const fleet = makeFleet();
  const integration = {check: `echo ran >>${fleet.folder}/checks`};
  configureProject(fleet, {integration});
  const target = hasRemote ? useRemote(fleet, integration) : fleet.repository;
  const gate = holdGit(fleet, step);
  await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n', 'README.md': 'new\n'});

  const waiting = fleet.json(['agent', 'complete', 'keeper', '--wait']);
  await gate.reached();
  await fleet.killDaemon();
  gate.open();

  const {commit} = await waiting;
  expect(commitsOn(fleet, 'main', target).slice(1)).toEqual([commit]);
  expect(await fleet.agent('keeper')).toMatchObject({state: 'completed'});
  expect([readText(fleet.folder, 'checks'), (await newsOf(fleet, 'landing.landed')).length]).toEqual(['ran\n', 1]);
  expect(fleet.git(['status', '--porcelain'])).toBe('');
});

test('F16: committing, the radar and a landing run no hook, filter or merge driver of the checkout', async () => {
  const fleet = makeFleet();
  configureProject(fleet, {integration: {check: 'git status; git diff HEAD^'}});
  fleet.commit({'.gitattributes': '* filter=trap diff=trap merge=trap\n', 'lamp.txt': 'a\nb\nc\nd\ne\n'});
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'A\nb\nc\nd\ne\n'});
  editIn(fleet, agent, {'draft.txt': 'new\n'});
  fleet.commit({'lamp.txt': 'a\nb\nc\nd\nE\n'});

  const sprung = () => readdirSync(fleet.folder).filter((name) => name.startsWith('sprung'));
  const trap = join(fleet.bin, 'trap');
  fleet.installScript('trap', `: >${fleet.folder}/sprung-$$`);
  const helpers = `core.fsmonitor core.editor core.sshCommand gpg.program diff.external diff.trap.textconv merge.trap.driver
    filter.trap.clean filter.trap.smudge uploadpack.packObjectsHook`;
  for (const key of helpers.split(/\s+/)) fleet.git(['config', key, trap], agent.checkout);
  fleet.git(['config', 'commit.gpgSign', 'true'], agent.checkout);
  for (const hook of ['post-index-change', 'reference-transaction', 'pre-commit', 'commit-msg', 'pre-push']) {
    execFileSync('cp', [trap, join(agent.checkout, '.git/hooks', hook)]);
  }

  expect(await fleet.json(['agent', 'conflicts'])).toEqual([]);
  await fleet.json(['agent', 'complete', 'keeper', '--commit', '--wait']);
  expect([readText(fleet.repository, 'lamp.txt'), sprung()]).toEqual(['A\nb\nc\nd\nE\n', []]);

  fleet.git(['status'], agent.checkout);
  expect(sprung()).not.toEqual([]);
});

test('A5: the checks get the files of .worktreeinclude and nothing of an earlier check, and those files never land', async () => {
  const fleet = makeFleet();
  const check =
    'grep -q KEY .env && [ -e tools ] && [ ! -e build ] && mkdir build && echo junk >README.md && rm -r .git/refs';
  configureProject(fleet, {checkout_bootstrap: 'grep -q Lighthouse README.md && touch tools', integration: {check}});
  fleet.commit({'.worktreeinclude': '.env\n', '.gitignore': '.env\nbuild\ntools\n'});
  fleet.write('.env', 'KEY=hunter2\n');
  const agent = await fleet.spawn('keeper');

  for (const name of ['one', 'two']) {
    fleet.git(['add', '--force', '.env'], agent.checkout);
    fleet.commit({[name]: 'x\n'}, agent.checkout);
    await fleet.json(['agent', 'reintegrate', 'keeper', '--wait']);
    expect(fleet.git(['show', '--name-only', '--format=', 'main'])).toBe(name);
  }
});

test("A6: a large file lands with its contents, and a submodule's own commit must be pushed first", async () => {
  const fleet = makeFleet();
  fleet.allowProgram('git-lfs');
  fleet.git(['lfs', 'install', '--skip-repo']);
  const library = fleet.makeRepository('library');
  fleet.git(['-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'library']);
  fleet.commit({'.gitattributes': '*.bin filter=lfs -text\n', 'lamp.bin': 'a lamp\n'});
  configureProject(fleet, {integration: {check: 'cat lamp.bin lens.bin library/README.md'}});
  const agent = await agentWithWork(fleet, 'keeper', {'lens.bin': 'a lens\n'});

  await fleet.json(['agent', 'reintegrate', 'keeper', '--wait']);
  expect((await fleet.json(['landing', 'log', 'keeper'])).text).toContain('a lamp\na lens\n# Lighthouse\n');
  expect(fleet.git(['show', 'main:lens.bin'])).toMatch(/^version https:\/\/git-lfs/);
  expect(readText(fleet.repository, 'lens.bin')).toBe('a lens\n');

  fleet.commit({'fix.txt': 'x\n'}, join(agent.checkout, 'library'));
  fleet.commit({}, agent.checkout);
  expect(await fleet.refusal(['agent', 'reintegrate', 'keeper'])).toMatchObject({
    code: 'submodule_unpushed',
    files: ['library'],
  });
});

test('summaries go to cacophony-state and not to the target', async () => {
  const fleet = makeFleet();
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n', '.cacophony/agent/k/é one.md': 'Lit it\n'});
  await fleet.json(['agent', 'reintegrate', 'keeper', '--wait']);
  fleet.commit({'.cacophony/agent/k/two.md': 'Watched\n'}, agent.checkout);
  expect(await fleet.json(['agent', 'complete', 'keeper', '--wait'])).toMatchObject({status: 'skipped'});

  const filesOn = (branch) => fleet.git(['ls-tree', '-r', '-z', '--name-only', branch]).split('\0').slice(0, -1);
  expect(filesOn('main')).toEqual(['README.md', 'lamp.txt']);
  expect(filesOn('cacophony-state')).toEqual(['.cacophony/agent/k/two.md', '.cacophony/agent/k/é one.md']);
  expect([commitsOn(fleet).length, commitsOn(fleet, 'cacophony-state').length]).toEqual([2, 2]);
});

test("a submodule is clean for each check, and the operator's edits in one keep a link from taking its place", async () => {
  const fleet = makeFleet();
  fleet.git(['-c', 'protocol.file.allow=always', 'submodule', 'add', fleet.makeRepository('library'), 'library']);
  fleet.commit({});
  configureProject(fleet, {
    integration: {check: '[ -L library ] || { cat library/README.md && mkdir library/built; }'},
  });
  const agent = await fleet.spawn('keeper');
  const land = ['agent', 'reintegrate', 'keeper', '--wait'];
  for (const name of ['one', 'two']) {
    fleet.commit({[name]: 'x\n'}, agent.checkout);
    await fleet.json(land);
  }

  fleet.git(['rm', '--force', 'library'], agent.checkout);
  symlinkSync('one', join(agent.checkout, 'library'));
  fleet.commit({}, agent.checkout);
  const mine = fleet.write('library/mine.txt', 'mine\n');
  expect([(await fleet.refusal(land)).landing.cause, readText(mine)]).toEqual(['target_dirty', 'mine\n']);
});

test('a push that arrived just before the remote was lost counts as landed once it is back', async () => {
  const fleet = makeFleet();
  const remote = useRemote(fleet);
  const agent = await agentWithWork(fleet, 'keeper', {lamp: '1\n'});
  execFileSync('chmod', [
    '+x',
    fleet.write(join(remote, 'hooks/post-receive'), `#!/bin/sh\nmv ${remote} ${remote}.away\n`),
  ]);
  const land = ['agent', 'reintegrate', 'keeper', '--wait'];
  expect((await fleet.refusal(land)).message).toContain('may have landed');

  renameSync(`${remote}.away`, remote);
  rmSync(join(remote, 'hooks/post-receive'));
  fleet.commit({lamp: '2\n'}, agent.checkout);
  await fleet.json(land);
  const commits = (await fleet.json(['landing', 'list'])).map(({commit}) => commit);
  expect(commits.reverse()).toEqual(commitsOn(fleet, 'main', remote).slice(1));
});

test('a push that is found to have arrived has also landed for the agent that the work was handed from', async () => {
  const fleet = makeFleet();
  const remote = useRemote(fleet);
  const keeper = await agentWithWork(fleet, 'keeper', {lamp: '1\n'});
  const {successor} = await fleet.json(['agent', 'wip-handoff', 'keeper']);
  const hook = fleet.write(join(remote, 'hooks/post-receive'), `#!/bin/sh\nmv ${remote} ${remote}.away\n`);
  execFileSync('chmod', ['+x', hook]);
  const land = ['agent', 'reintegrate', successor.id];
  expect((await fleet.refusal([...land, '--wait'])).message).toContain('may have landed');

  renameSync(`${remote}.away`, remote);
  rmSync(hook);
  configureProject(fleet, {remote, integration: {check: 'false'}});
  fleet.commit({wick: '1\n'}, successor.checkout);
  expect((await fleet.refusal([...land, '--wait'])).landing.cause).toBe('check_failed');
  expect((await fleet.json(['agent', 'diff', keeper.id])).files).toEqual([]);
});

test('a discard that comes during the push holds, if the landing has to be built again', async () => {
  const fleet = makeFleet();
  const remote = useRemote(fleet);
  const gate = closedGate(fleet);
  fleet.installScript('git', `case "$*" in *--force-with-lease*) ${gate.wait};; esac; exec ${which.sync('git')} "$@"`);
  const agent = await agentWithWork(fleet, 'keeper', {lamp: '1\n'});
  await fleet.json(['agent', 'complete', 'keeper']);
  await gate.reached();
  await fleet.json(['agent', 'discard', 'keeper']);
  fleet.commit({other: '1\n'});
  fleet.git(['push', 'origin', 'main']);

  gate.open();
  await untilLanding(fleet, agent, 'cancelled');
  expect(commitsOn(fleet, 'main', remote)).toEqual(commitsOn(fleet));
});
