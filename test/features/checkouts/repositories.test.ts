import {existsSync, renameSync} from 'node:fs';
import {join} from 'node:path';
import {changesOf, runToEnd} from '../../support/agents.ts';
import {readText} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';

const newFleet = fleetMaker();

const NEW = ['agent', 'new', '--command', 'exec cat'];

async function expectNothingLeft(fleet) {
  expect(await fleet.client.call('agent.list', {all: true})).toEqual([]);
  expect(await fleet.client.call('project.list', {})).toEqual([]);
  expect(['agents', 'projects'].filter((name) => existsSync(join(fleet.stateFolder, name)))).toEqual([]);
}

test('A4: a repository with no commits names the fix and leaves nothing behind, and the fix works', async () => {
  const fleet = newFleet();
  const cwd = fleet.makeRepository('fresh', {empty: true});

  const {code, guidance} = await fleet.refusal(NEW, {cwd});
  expect({code, guidance}).toEqual({code: 'repository_empty', guidance: expect.stringContaining('--allow-empty')});
  expect(await fleet.refusal(NEW, {cwd: fleet.home})).toMatchObject({code: 'project_required'});
  await expectNothingLeft(fleet);

  fleet.git(['commit', '--allow-empty', '-m', 'Start'], cwd);
  const agent = await fleet.json(NEW, {cwd});
  expect(agent).toMatchObject({state: 'running', project: 'fresh', base: 'main'});
  fleet.write(join(agent.checkout, 'first.txt'), 'first\n');
  expect(await changesOf(fleet, agent)).toEqual({'first.txt': 'added'});
});

test('A4: a detached HEAD names the fix, and a repository on `trunk` with no remote works', async () => {
  const fleet = newFleet();
  const cwd = fleet.makeRepository('old school', {branch: 'trunk'});
  fleet.git(['switch', '--detach'], cwd);

  const {code, guidance} = await fleet.refusal(NEW, {cwd});
  expect({code, guidance}).toEqual({code: 'base_required', guidance: expect.stringContaining('--base BRANCH')});
  expect(await fleet.refusal([...NEW, '--base', 'main'], {cwd})).toMatchObject({code: 'base_not_found'});
  await expectNothingLeft(fleet);
  expect(await fleet.json([...NEW, '--base', 'trunk'], {cwd})).toMatchObject({state: 'running', base: 'trunk'});

  fleet.git(['switch', 'trunk'], cwd);
  fleet.commit({'src/lamp.txt': 'lit\n'}, cwd);
  fleet.write(join(cwd, 'src/lamp.txt'), 'not committed\n');
  const {id, node, ...agent} = await fleet.json(NEW, {cwd: join(cwd, 'src')});
  expect(agent).toMatchObject({base: 'trunk', full_id: `${node}:old-school:${id}`});
  expect(fleet.git(['branch', '--show-current'], agent.checkout)).toBe(`agent/${node}/old-school/${id}`);
  expect(readText(agent.checkout, 'src/lamp.txt')).toBe('lit\n');
});

test("a linked worktree and an agent's checkout both belong to the project that they came from", async () => {
  const fleet = newFleet();
  const worktree = join(fleet.folder, 'worktree');
  fleet.git(['worktree', 'add', '-b', 'feature/lens', worktree]);

  const first = await fleet.json(NEW, {cwd: worktree});
  expect(first).toMatchObject({project: 'lighthouse', base: 'feature/lens'});
  expect(await fleet.json(NEW, {cwd: first.checkout})).toMatchObject({project: 'lighthouse', base: 'main'});
});

test('a target may be named below a branch that has since been deleted, and may be shallow', async () => {
  const fleet = newFleet();
  fleet.commit({'second.txt': 'second\n'});
  const cwd = join(fleet.folder, 'shallow');
  fleet.git(['clone', '--depth=1', `file://${fleet.repository}`, cwd]);
  fleet.git(['switch', '-c', 'lens'], cwd);
  await fleet.json(NEW, {cwd});

  fleet.git(['branch', '--move', 'lens/polish'], cwd);
  const agent = await fleet.json(NEW, {cwd});
  fleet.commit({'third.txt': 'third\n'}, agent.checkout);
  expect(agent.base).toBe('lens/polish');
  expect(await changesOf(fleet, agent)).toEqual({'third.txt': 'added'});
});

test('a project from a URL starts from its default branch, or from the last fetch if it is out of reach', async () => {
  const fleet = newFleet();
  const remote = fleet.makeRepository('beacon', {branch: 'trunk'});
  const project = await fleet.json(['project', 'add', `file://${remote}`]);
  expect(project).toMatchObject({name: 'beacon', path: null, trusted: false});

  fleet.commit({'news.txt': 'news\n'}, remote);
  const online = await runToEnd(fleet, 'online', 'test -e news.txt', ['--project', 'beacon']);
  expect(online).toMatchObject({base: 'trunk', warnings: []});

  renameSync(remote, `${remote}-moved`);
  const offline = await runToEnd(fleet, 'offline', 'test -e news.txt', ['--project', 'beacon']);
  expect(offline.warnings).toEqual([expect.stringContaining('could not be reached')]);
});

test('projects are added once, keep their names apart, and are removed only when no agent lives', async () => {
  const fleet = newFleet();
  const namesake = fleet.makeRepository('elsewhere/lighthouse');
  const add = (...args) => ['project', 'add', ...args];

  expect(await fleet.json(add('.'))).toEqual(await fleet.json(add(`${fleet.repository}/`)));
  expect(await fleet.refusal(add(namesake, '--name', 'lighthouse'))).toMatchObject({code: 'project_exists'});
  expect(await fleet.json(add(namesake))).toMatchObject({name: 'lighthouse-2'});
  expect(await fleet.refusal(add(fleet.home))).toMatchObject({code: 'not_a_repository'});
  expect(await fleet.refusal(add('README.md/below'))).toMatchObject({code: 'not_a_repository'});
  expect(await fleet.refusal(add(`file://${fleet.home}`))).toMatchObject({code: 'repository_unreachable'});

  const agent = await fleet.spawn('keeper');
  expect(await fleet.refusal(['project', 'remove', 'lighthouse'])).toMatchObject({code: 'project_in_use'});
  await fleet.client.call('agent.stop', {agent: 'keeper'});
  await fleet.json(['project', 'remove', 'lighthouse']);
  expect(await fleet.json(['project', 'list'])).toMatchObject([{name: 'lighthouse-2'}]);
  expect(existsSync(agent.checkout)).toBe(true);
});
