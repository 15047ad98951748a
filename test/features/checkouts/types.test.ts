import {existsSync, lstatSync, readFileSync, realpathSync, rmSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {changesOf} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {agentWithWork, configureProject, editIn} from '../../support/landing.ts';
import {until} from '../../support/until.ts';
import {playTurn, rewind, workOf} from '../lineage/support.ts';

const newFleet = fleetMaker();
const read = (folder, path) => readFileSync(join(folder, path), 'utf8');
const as = (type) => ['--checkout-type', type];

describe.each(['worktree', 'full'])('a %s checkout', (type) => {
  test('has a diff, meets others in the radar, is rebased through a conflict, lands and is pruned', async () => {
    const fleet = newFleet();
    const agent = await agentWithWork(fleet, 'keeper', {'README.md': 'keeper\n'}, as(type));
    const other = await agentWithWork(fleet, 'other', {'README.md': 'other\n'});
    expect(agent.checkout_type).toBe(type);
    expect(fleet.git(['branch', '--show-current'], agent.checkout)).toBe(agent.branch);
    editIn(fleet, agent, {'lens.txt': 'lens\n'});
    expect(await changesOf(fleet, agent)).toEqual({'README.md': 'modified', 'lens.txt': 'added'});
    expect(await fleet.json(['agent', 'conflicts'])).toMatchObject([
      {agents: [agent.id, other.id], files: ['README.md']},
    ]);

    await fleet.json(['agent', 'reintegrate', 'other', '--wait']);
    expect(await fleet.json(['agent', 'rebase', 'keeper', '--commit'])).toMatchObject({status: 'conflict'});
    expect(await fleet.refusal(['agent', 'complete', 'keeper'])).toMatchObject({code: 'checkout_busy'});
    editIn(fleet, agent, {'README.md': 'both\n'});
    expect(await fleet.json(['agent', 'rebase', 'keeper', '--continue'])).toMatchObject({status: 'rebased'});

    editIn(fleet, agent, {'lamp.txt': 'lamp\n'});
    await fleet.json(['agent', 'complete', 'keeper', '--commit', '--wait']);
    expect(['README.md', 'lens.txt', 'lamp.txt'].map((path) => read(fleet.repository, path))).toEqual([
      'both\n',
      'lens\n',
      'lamp\n',
    ]);
    expect(fleet.git(['status', '--porcelain'], agent.checkout)).toBe('');
    fleet.git(['fsck', '--full'], agent.checkout);

    fleet.git(['commit', '--allow-empty', '--message', 'Later'], agent.checkout);
    expect((await fleet.json(['prune', 'run'])).kept[0].reason).toContain('has not landed 1 commit');
    fleet.git(['reset', '--hard', 'HEAD^'], agent.checkout);
    expect(await fleet.json(['prune', 'run'])).toMatchObject({removed: [agent.id]});
    expect([agent.checkout, `${agent.checkout}.git`].filter(existsSync)).toEqual([]);
  });

  test('is rebuilt with its commits, its uncommitted files and its submodule', async () => {
    const fleet = newFleet();
    const library = fleet.makeRepository('library');
    fleet.git(['-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'vendor']);
    fleet.commit({});
    const agent = await agentWithWork(fleet, 'keeper', {'lens.txt': 'lens\n'}, as(type));
    const origin = fleet.git(['remote', 'get-url', 'origin'], agent.checkout);
    editIn(fleet, agent, {'draft.txt': 'draft\n'});
    await fleet.json(['agent', 'discard', 'keeper']);
    rmSync(agent.checkout, {recursive: true});

    await fleet.json(['agent', 'restore', agent.id]);
    expect(fleet.git(['status', '--porcelain'], agent.checkout)).toBe('?? draft.txt');
    expect(fleet.git(['branch', '--show-current'], agent.checkout)).toBe(agent.branch);
    expect(fleet.git(['remote', 'get-url', 'origin'], agent.checkout)).toBe(origin);
    expect(fleet.git(['rev-parse', '--show-toplevel'], join(agent.checkout, 'vendor'))).toBe(
      join(agent.checkout, 'vendor'),
    );
    expect(await changesOf(fleet, agent)).toEqual({'draft.txt': 'added', 'lens.txt': 'added'});

    await fleet.json(['agent', 'complete', agent.id, '--commit', '--wait']);
    expect(await fleet.json(['prune', 'run'])).toMatchObject({removed: [agent.id]});
  });

  test('is rewound to a turn and recreated as the same type, and the successor lands', async () => {
    const fleet = newFleet();
    const agent = await agentWithWork(fleet, 'keeper', {'lens.txt': 'lens\n'}, as(type));
    await playTurn(fleet, agent, 1, () => editIn(fleet, agent, {'draft.txt': 'draft\n'}));
    const atTurnOne = workOf(fleet, agent);
    await playTurn(fleet, agent, 2, () => fleet.commit({'lens.txt': 'cracked\n'}, agent.checkout));
    const latest = workOf(fleet, agent);

    const {successor} = await rewind(fleet, agent, 'turn-1');
    expect(successor.checkout_type).toBe(type);
    expect(workOf(fleet, successor)).toEqual(atTurnOne);
    await fleet.json(['agent', 'complete', successor.id, '--commit', '--wait']);
    expect(['lens.txt', 'draft.txt'].map((path) => read(fleet.repository, path))).toEqual(['lens\n', 'draft\n']);

    expect(await fleet.json(['agent', 'recreate', agent.id])).toMatchObject({checkout_type: type, state: 'running'});
    expect((await fleet.json(['prune', 'run'])).removed).toEqual([successor.id]);
    expect(workOf(fleet, agent)).toEqual(latest);
  });

  test('gets no hook or filter of its agent run by the daemon, or into another checkout', async () => {
    const fleet = newFleet();
    const agent = await agentWithWork(
      fleet,
      'keeper',
      {'.gitattributes': '* filter=trap\n', 'lens.txt': 'lens\n'},
      as(type),
    );
    const ran = join(fleet.folder, 'ran');
    fleet.installScript('trap-script', `touch ${ran}; cat`);
    const common = fleet.git(['rev-parse', '--path-format=absolute', '--git-common-dir'], agent.checkout);
    for (const key of ['filter.trap.clean', 'filter.trap.smudge', 'core.fsmonitor'])
      fleet.git(['config', key, 'trap-script'], agent.checkout);
    fleet.git(['config', 'core.hooksPath', fleet.bin], agent.checkout);
    for (const hook of ['post-checkout', 'reference-transaction', 'post-rewrite'])
      fleet.installScript(hook, `touch ${ran}`);
    fleet.commit({'tower.txt': 'tower\n'});
    editIn(fleet, agent, {'lens.txt': 'polished\n'});

    expect(await fleet.json(['agent', 'rebase', 'keeper', '--commit'])).toMatchObject({status: 'rebased'});
    await fleet.json(['agent', 'complete', 'keeper', '--wait']);
    const next = await fleet.spawn('next', 'exec cat', as(type));
    expect(fleet.git(['config', '--list'], next.checkout)).not.toContain('trap');
    expect(read(common, 'config')).toContain('trap');
    expect(await fleet.json(['prune', 'run'])).toMatchObject({removed: [agent.id]});
    expect(existsSync(ran)).toBe(false);
  });
});

test("a declaration wins over the project's defaults, those over the profile, and that over the node's", async () => {
  const fleet = newFleet();
  const profile = '---\ncommand: exec cat\ncheckout_type: read_only_symlink\n---\n';
  fleet.write(join(fleet.stateFolder, 'profiles/reader.md'), profile);
  const typeOf = async (...flags) => (await fleet.json(['agent', 'new', ...flags])).checkout_type;
  const ofNode = {agent_defaults: {checkout_type: 'full'}};
  fleet.configure(JSON.stringify(ofNode));
  expect(await typeOf('--command', 'true')).toBe('full');
  expect(await typeOf('--profile', 'reader')).toBe('read_only_symlink');

  fleet.commit({'.cacophony/project.yaml': 'agent_defaults: {checkout_type: clone}\n'});
  expect(await typeOf('--profile', 'reader')).toBe('clone');

  const declared = {project: 'lighthouse', profile: 'reader'};
  const persistent = {plain: declared, own: {...declared, checkout_type: 'full'}};
  const projects = [{name: 'lighthouse', agent_defaults: {checkout_type: 'worktree'}}];
  fleet.configure(JSON.stringify({...ofNode, projects, agents: {persistent}}));
  expect((await fleet.untilAgent('plain', 'running')).checkout_type).toBe('worktree');
  expect((await fleet.untilAgent('own', 'running')).checkout_type).toBe('full');
});

test('a worktree is one to git, and its repository keeps a stash through a deletion', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper', 'exec cat', as('worktree'));
  expect(lstatSync(join(agent.checkout, '.git')).isFile()).toBe(true);
  expect(fleet.git(['worktree', 'list', '--porcelain'], agent.checkout)).toContain(`worktree ${agent.checkout}\n`);
  expect(fleet.git(['count-objects'], agent.checkout)).toMatch(/^0 objects/);
  editIn(fleet, agent, {'README.md': 'put aside\n'});
  fleet.git(['stash'], agent.checkout);
  await fleet.json(['agent', 'stop', 'keeper']);
  rmSync(agent.checkout, {recursive: true});

  expect((await fleet.json(['prune', 'run'])).kept[0].reason).toContain('its worktree was deleted');
  await fleet.json(['agent', 'restore', 'keeper']);
  expect(fleet.git(['show', 'stashed:README.md'], agent.checkout)).toBe('put aside');
});

test("a deleted worktree's branch is kept, though one that it had dropped is in the way of its name", async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper', 'exec cat', as('worktree'));
  fleet.git(['branch', 'lens'], agent.checkout);
  await fleet.json(['agent', 'stop', 'keeper']);
  fleet.git(['branch', '--delete', 'lens'], agent.checkout);
  fleet.git(['switch', '--create', 'lens/polish'], agent.checkout);
  fleet.commit({'lens.txt': 'polished\n'}, agent.checkout);
  rmSync(agent.checkout, {recursive: true});

  await fleet.json(['agent', 'restore', 'keeper']);
  expect(fleet.git(['show', 'lens/polish:lens.txt'], agent.checkout)).toBe('polished');
});

test('a full checkout has the real origin and every branch, and works with no canonical repository', async () => {
  const fleet = newFleet();
  fleet.git(['branch', 'next']);
  const agent = await fleet.spawn('keeper', 'exec cat', as('full'));
  await fleet.json(['daemon', 'stop']);
  rmSync(join(fleet.stateFolder, 'projects'), {recursive: true});
  expect(fleet.git(['remote', 'get-url', 'origin'], agent.checkout)).toBe(fleet.repository);
  expect(fleet.git(['show', 'origin/next:README.md'], agent.checkout)).toBe('# Lighthouse');
  fleet.git(['fsck', '--full'], agent.checkout);
  expect(() => fleet.git(['push', 'origin', ':next'], agent.checkout)).toThrow('allows-no-pushes');
});

test('observers share a tree that follows the target, and never have work', async () => {
  const fleet = newFleet();
  configureProject(fleet, {checkout_bootstrap: 'touch bootstrapped'});
  const one = await fleet.spawn('one', 'exec cat', as('read_only_symlink'));
  const two = await fleet.spawn('two', 'exec cat', as('read_only_symlink'));
  expect(lstatSync(one.checkout).isSymbolicLink()).toBe(true);
  expect(realpathSync(one.checkout)).toBe(realpathSync(two.checkout));
  expect(statSync(join(one.checkout, 'README.md')).mode & 0o222).toBe(0);
  expect(fleet.git(['status', '--porcelain'], one.checkout)).toBe('');
  expect(() => fleet.git(['commit', '--allow-empty', '--message', 'Mine'], one.checkout)).toThrow('read-only');
  expect(await fleet.json(['agent', 'new', '--command', 'true'], {cwd: one.checkout})).toMatchObject({
    project: 'lighthouse',
  });

  editIn(fleet, one, {'stray.txt': 'stray\n'});
  fleet.commit({'README.md': 'moved\n'});
  const tip = fleet.git(['rev-parse', 'main']);
  await until('the tree to follow', () => fleet.git(['rev-parse', 'HEAD'], two.checkout) === tip);
  expect(read(two.checkout, 'README.md')).toBe('moved\n');
  expect(fleet.git(['status', '--porcelain'], one.checkout)).toBe('?? stray.txt');
  expect(await changesOf(fleet, one)).toEqual({});

  for (const order of [
    ['rebase', 'one'],
    ['complete', 'one', '--mode', 'direct'],
  ]) {
    expect(await fleet.refusal(['agent', ...order])).toMatchObject({code: 'checkout_read_only'});
  }
  expect(await fleet.json(['agent', 'complete', 'one', '--commit', '--wait'])).toMatchObject({status: 'skipped'});
  expect(fleet.git(['rev-parse', 'main'])).toBe(tip);
  expect((await fleet.json(['prune', 'run'])).removed).toContain(one.id);
  expect([existsSync(one.checkout), read(two.checkout, 'README.md')]).toEqual([false, 'moved\n']);

  await fleet.json(['agent', 'discard', 'two']);
  rmSync(realpathSync(two.checkout), {recursive: true});
  await fleet.json(['agent', 'restore', two.id]);
  expect(read(two.checkout, 'README.md')).toBe('moved\n');
});
