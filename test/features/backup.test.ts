import {existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {Feed} from '../../src/platform/store/feed.ts';
import {Store} from '../../src/platform/store/store.ts';
import {filesBelow} from '../support/files.ts';
import {fleetMaker} from '../support/fleet.ts';
import {agentWithWork, editIn} from '../support/landing.ts';
import {isAlive} from '../support/processes.ts';

const newFleet = fleetMaker();

test('a backup of live agents is restored in another folder, where their work is whole, resumes and lands', async () => {
  const [fleet, heir] = [newFleet(), newFleet()];
  fleet.configure('agents: {stop_grace_secs: 0}');
  const live = await agentWithWork(fleet, 'live', {'lamp.txt': 'lit\n'}, ['--env', 'OIL=whale']);
  fleet.git(['branch', 'aside'], live.checkout);
  editIn(fleet, live, {'wick.txt': 'loose\n'});
  const tree = await agentWithWork(fleet, 'tree', {'lens.txt': 'clean\n'}, ['--checkout-type', 'worktree']);
  editIn(fleet, tree, {'lens.txt': 'stashed\n'});
  fleet.git(['stash'], tree.checkout);
  const dropped = await agentWithWork(fleet, 'dropped', {'door.txt': 'red\n'});
  fleet.git(['branch', 'repainted'], dropped.checkout);
  await fleet.json(['agent', 'discard', 'dropped']);
  await fleet.json(['bd', 'create', '--title', 'Paint the rail']);
  // Some refs are packed and the later ones are loose, as in a fleet that has been used for a while.
  const objects = readFileSync(join(live.checkout, '.git/objects/info/alternates'), 'utf8').trim();
  fleet.git(['--git-dir', dirname(objects), 'pack-refs', '--all']);

  const {folder, agents, warnings} = await fleet.json(['backup', '--into', '../monday']);
  expect([agents, warnings]).toEqual([3, ['tree: its work in the stash is not in the backup']]);
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect((await heir.refusal(['backup', 'restore', folder])).message).toContain('still running');
  expect(isAlive(live.pid)).toBe(true);
  await fleet.json(['down']);
  rmSync(fleet.stateFolder, {recursive: true});

  expect(await heir.json(['backup', 'restore', folder])).toMatchObject({agents: 3, warnings: []});
  expect((await heir.json(['up'])).resumed.sort()).toEqual([live.id, tree.id].sort());
  const {checkout, state} = await heir.agent('live');
  expect([state, checkout.startsWith(heir.stateFolder)]).toEqual(['running', true]);
  expect(heir.git(['status', '--short'], checkout)).toBe('?? wick.txt');
  expect(heir.git(['branch', '--list', 'aside'], checkout)).toBe('aside');
  expect(readFileSync(join(checkout, '../environment.json'), 'utf8')).toContain('whale');
  expect(await heir.json(['bd', 'list', '--project', 'lighthouse'])).toMatchObject([{title: 'Paint the rail'}]);
  const restored = await heir.json(['agent', 'restore', 'dropped']);
  expect(existsSync(join(restored.checkout, 'door.txt'))).toBe(true);
  expect(heir.git(['branch', '--list', 'repainted'], restored.checkout)).toBe('repainted');
  await heir.json(['agent', 'complete', 'tree', '--wait']);
  expect(readFileSync(join(fleet.repository, 'lens.txt'), 'utf8')).toBe('clean\n');
});

test('neither a backup nor a restore replaces anything, and a restore that was cut short can be repeated', async () => {
  const [fleet, heir] = [newFleet(), newFleet()];
  const cause = async (one, ...args) => (await one.refusal(['backup', ...args])).message;
  const {folder} = await fleet.json(['backup', '--into', '../monday']);
  expect(await cause(fleet, '--into', folder)).toContain('is there already');
  expect(await cause(fleet, '--into', join(fleet.stateFolder, 'copy'))).toContain('inside the state folder');
  expect(await cause(fleet, '--into', '../no/such')).toContain('There is no folder');
  expect(await cause(fleet, 'restore', folder)).toContain('is not empty');
  await fleet.json(['down']);
  expect(await cause(fleet, 'restore', folder)).toContain('is not empty');
  expect(await cause(heir, 'restore', '.')).toContain('has no backup.json');

  renameSync(join(folder, 'caco.db'), join(fleet.folder, 'whole.db'));
  fleet.write(join(folder, 'caco.db'), 'Not a database, though it is long enough to pass for one. '.repeat(20));
  expect(await cause(heir, 'restore', folder)).toContain('monday/caco.db cannot be used');
  renameSync(join(fleet.folder, 'whole.db'), join(folder, 'caco.db'));
  heir.write(join(heir.stateFolder, 'restoring.db'), 'half');
  mkdirSync(join(heir.stateFolder, 'projects'));
  expect(await heir.json(['backup', 'restore', folder])).toMatchObject({agents: 0});
});

test('a backup keeps a mission, stays out of git, is no state folder, and lets no conflict land', async () => {
  const [fleet, heir] = [newFleet(), newFleet()];
  await fleet.spawn('planner', 'exec cat', ['--orchestrate']);
  await fleet.json(['agi', 'edit', 'planner', '--file', 'goal', '--text', 'Light the coast']);
  await agentWithWork(fleet, 'midway', {'README.md': '# Beacon\n'});
  fleet.commit({'README.md': '# Tower\n'});
  await fleet.run(['agent', 'rebase', 'midway']);
  expect((await fleet.json(['landing', 'plan', 'midway'])).warnings).toEqual([
    expect.stringContaining('in the middle of a rebase'),
  ]);

  const {folder, warnings} = await fleet.json(['backup', '--into', 'monday']);
  expect(warnings).toEqual([expect.stringContaining('midway: its rebase is not finished')]);
  expect(fleet.git(['status', '--short'])).toBe('');
  await fleet.json(['down']);
  const before = filesBelow(folder);
  expect((await heir.refusal(['agent', 'list'], {env: {CACOPHONY_DIR: folder}})).message).toContain('is a backup');
  expect(filesBelow(folder)).toEqual(before);

  renameSync(join(folder, 'projects'), join(fleet.folder, 'aside'));
  expect((await heir.refusal(['backup', 'restore', folder])).message).toContain('lacks projects/');
  renameSync(join(fleet.folder, 'aside'), join(folder, 'projects'));
  await heir.json(['backup', 'restore', folder]);
  expect(existsSync(join(heir.stateFolder, '.gitignore'))).toBe(false);
  const there = {cwd: fleet.repository};
  expect((await heir.json(['agi', 'status', 'planner'], there)).goal.text).toBe('Light the coast');
  await heir.untilAgent('midway', 'stopped');
  expect(await heir.refusal(['agent', 'complete', 'midway', '--commit', '--wait'], there)).toMatchObject({
    message: 'midway has conflict markers in README.md',
  });
});

test('the feed keeps its last million events', () => {
  const store = new Store(join(newFleet().folder, 'caco.db'));
  const feed = new Feed(store, () => 'atlas');
  for (const seq of [999, 1000, 1001, 1_000_999])
    store.insert('feed', {seq, at: '', node: 'atlas', kind: 'agent.note', text: ''});
  feed.append('agent.note', 'One more');
  expect(feed.read({limit: 10}).map(({seq}) => seq)).toEqual([1001, 1_000_999, 1_001_000]);
  store.close();
});

test('of two backups into one folder, one is whole and the other is told that it is there', async () => {
  const fleet = newFleet();
  await fleet.spawn('keeper');
  const into = join(fleet.folder, 'backup');
  const outcomes = await Promise.allSettled([1, 2].map(() => fleet.client.call('backup', {into})));
  expect(outcomes.map(({value, reason}) => value?.folder ?? reason.message).sort()).toEqual([
    into,
    `${into} is there already`,
  ]);
});
