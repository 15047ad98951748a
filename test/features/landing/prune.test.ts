import {chmodSync, existsSync, readdirSync, renameSync, rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile, runToEnd} from '../../support/agents.ts';
import {readText} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {holdGit} from '../../support/gate.ts';
import {newsOf} from '../../support/inbox.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();
const COMMIT = 'echo lit >lamp.txt; git add --all; git commit -qm Light';

const prune = (fleet, order = {}) => fleet.client.call('prune.run', order);
const reasons = ({kept}) => Object.fromEntries(kept.map(({name, reason}) => [name, reason]));
const containing = (text) => expect.stringContaining(text);

test('C4: prune shows sizes, removes what has landed or changed nothing, and keeps the rest', async () => {
  const fleet = newFleet();
  fleet.commit({'.gitignore': 'cache\n'});
  const diary = fleet.write(join(fleet.home, 'papers/diary'), 'dear diary\n');
  const landed = await runToEnd(fleet, 'landed', `${COMMIT}; echo done >"$CACO_RESULT_DIR/result.md"; echo bye`);
  const idle = await runToEnd(fleet, 'idle', `mkdir -p cache/go; seq 300000 >cache/go/mod; ln -s ~/papers cache/out`);
  chmodSync(join(idle.checkout, 'cache/go'), 0o555);
  const dirty = await runToEnd(fleet, 'dirty', 'echo half >draft.txt');
  const unlanded = await runToEnd(fleet, 'unlanded', 'echo clean >lens.txt; git add --all; git commit -qm Polish');
  const live = await fleet.spawn('live');
  await fleet.json(['agent', 'complete', 'landed', '--wait']);
  await fleet.untilAgent('landed', ({in_progress: order}) => !order);
  const canonical = fleet.git(['remote', 'get-url', 'origin'], idle.checkout);

  const {stdout} = await fleet.run(['prune', 'run', '--dry-run']);
  expect(stdout).toMatch(/idle +2\.\d MiB +would be removed\n/);
  expect(stdout).toMatch(/dirty +\d+\.\d KiB +kept: it has 1 uncommitted file: draft.txt\n/);
  expect(stdout).toMatch(/Would remove 2 checkouts \(2\.\d MiB\), keeping 3\.$/);
  expect(existsSync(idle.checkout)).toBe(true);

  const report = await fleet.json(['prune', 'run']);
  expect(report.removed).toEqual([landed.id, idle.id]);
  expect(report.kept).toMatchObject([
    {id: dirty.id, reason: containing('draft.txt')},
    {id: unlanded.id, reason: `it has not landed 1 commit on ${unlanded.branch}`},
    {id: live.id, reason: 'it is running'},
  ]);
  expect(readdirSync(agentFile(landed, '.')).sort()).toEqual(['agent.json', 'logs', 'result']);
  expect(existsSync(idle.checkout)).toBe(false);
  expect(readText(agentFile(landed, 'result/result.md')) + readText(diary)).toBe('done\ndear diary\n');
  expect((await fleet.json(['agent', 'logs', 'landed'])).text).toContain('bye');
  expect(readdirSync(join(canonical, 'caco'))).not.toContain(landed.id);
  const refs = fleet.git(['for-each-ref', 'refs/caco/checkouts'], canonical);
  expect([landed, dirty].map(({id}) => refs.includes(id))).toEqual([false, true]);
  expect(await newsOf(fleet, 'agent.pruned')).toEqual([containing('landed had its'), containing('idle had its')]);
  for (const order of ['resume', 'restore', 'rebase']) {
    await expect(fleet.client.call(`agent.${order}`, {agent: 'idle'})).rejects.toMatchObject({
      body: {code: 'checkout_pruned'},
    });
  }

  await fleet.client.call('agent.discard', {agent: 'dirty'});
  await fleet.json(['down']);
  expect(reasons(await fleet.json(['prune', 'run']))).toEqual({
    dirty: containing('`--discarded` deletes it anyway'),
    unlanded: containing('has not landed'),
    live: '`caco up` would resume it',
  });
  expect((await prune(fleet, {discarded: true})).removed).toEqual([dirty.id]);
  expect(fleet.git(['fsck', '--no-dangling'], unlanded.checkout)).toBe('');
  expect((await fleet.refusal(['prune', 'run', '--project', 'nowhere'])).code).toBe('project_not_found');
});

test('C4, F16: work is found wherever it hides, and the search runs no helper', async () => {
  const fleet = newFleet();
  const library = fleet.makeRepository('library');
  fleet.git(['-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'library']);
  fleet.commit({'.gitignore': 'vendor\n.env\n', '.worktreeinclude': '.env\n'});
  fleet.write('.env', 'KEY=1\n');
  fleet.git(['tag', 'elsewhere', fleet.git(['commit-tree', 'HEAD^{tree}', '-m', 'Not on main'])]);
  const agent = await runToEnd(fleet, 'keeper', ':');
  const inside = (path) => join(agent.checkout, path);
  const git = (command, path = '.') => fleet.git(command.split(' '), inside(path));
  const verdict = async () => reasons(await prune(fleet, {dry_run: true})).keeper ?? 'removed';
  const spare = (path) => git('commit-tree HEAD^{tree} -p HEAD -m Spare', path);
  expect(await verdict()).toBe('removed');

  git(`branch spare ${spare()}`);
  expect(await verdict()).toBe('it has not landed 1 commit on spare');
  git('tag mine spare');
  git('branch -D spare');
  expect(await verdict()).toBe('it has not landed 1 commit on refs/tags/mine');
  git('merge --no-commit --no-ff mine');
  expect(await verdict()).toBe('it has an unfinished merge');
  git('merge --abort');
  git('tag -d mine');

  fleet.write(inside('README.md'), 'staged\n');
  git('add README.md');
  fleet.write(inside('README.md'), '# Lighthouse\n');
  expect(await verdict()).toBe('it has staged changes: README.md');
  git('stash');
  expect(await verdict()).toBe('it has a stash');
  git('stash drop');
  git(`worktree add --detach ${fleet.folder}/second`);
  expect(await verdict()).toBe('it has a linked worktree');
  git(`worktree remove --force ${fleet.folder}/second`);
  fleet.write(inside('.env'), 'KEY=2\n');
  expect(await verdict()).toBe('it has edited its copy of .env');
  fleet.write(inside('.env'), 'KEY=1\n');

  git(`clone ${library} vendor/copy`);
  expect(await verdict()).toBe('removed');
  fleet.commit({'patch.txt': 'mine\n'}, inside('vendor/copy'));
  expect(await verdict()).toBe('in the repository vendor/copy, it has not pushed 1 commit on main');
  git('clone --bare vendor/copy vendor/bare');
  rmSync(inside('vendor/copy'), {recursive: true});
  expect(await verdict()).toContain('in the repository vendor/bare, it has not pushed');
  rmSync(inside('vendor'), {recursive: true});

  fleet.installScript('trap', `: >${fleet.folder}/sprung`);
  fleet.write(inside('.git/modules/library/info/attributes'), '* filter=x7\n');
  git('config filter.x7.clean trap', 'library');
  fleet.write(inside('library/README.md'), '# LIGHTHOUSE\n');
  expect(await verdict()).toBe('in the repository library, it has uncommitted files: README.md');
  expect(existsSync(join(fleet.folder, 'sprung'))).toBe(false);
  git(`branch spare ${spare('library')}`, 'library');
  git('submodule deinit --force library');
  expect(await verdict()).toBe('in the repository .git/modules/library, it has not pushed 1 commit on spare');
  rmSync(inside('.git/modules'), {recursive: true});
  const stray = fleet.write(inside('library/notes.txt'), 'mine\n');
  expect(await verdict()).toBe('it has files in library, a submodule that is not checked out');
  rmSync(stray);

  const broken = fleet.write(inside('.git/refs/heads/broken'), 'nonsense\n');
  expect(await verdict()).toContain('it could not be checked');
  rmSync(broken);
  renameSync(fleet.repository, `${fleet.repository}.away`);
  expect(await verdict()).toContain('it could not be checked');
  renameSync(`${fleet.repository}.away`, fleet.repository);

  const moved = join(fleet.folder, 'moved');
  renameSync(agentFile(agent, '.'), moved);
  symlinkSync(moved, agentFile(agent, '.'));
  await fleet.client.call('agent.discard', {agent: 'keeper'});
  expect(reasons(await prune(fleet, {discarded: true})).keeper).toContain('lies behind a link');
  expect(existsSync(join(moved, 'checkout/README.md'))).toBe(true);
});

test('C4: a landing that is unfinished or was undone, and the checkpoints of a deleted folder, are kept', async () => {
  const fleet = newFleet();
  const asker = await fleet.spawn('asker', `${COMMIT}; caco agent complete; echo asked; exec cat`);
  await fleet.untilOutput('asker', 'asked');
  await fleet.client.call('agent.stop', {agent: 'asker'});
  const undone = await runToEnd(fleet, 'undone', 'echo clean >lens.txt; git add --all; git commit -qm Polish');
  await fleet.json(['agent', 'reintegrate', 'undone', '--wait']);
  expect((await prune(fleet, {dry_run: true})).removed).toEqual([undone.id]);

  fleet.git(['reset', '--hard', 'HEAD^']);
  expect((await prune(fleet)).kept).toMatchObject([
    {id: asker.id, reason: 'its landing is unfinished'},
    {id: undone.id, reason: containing('has not landed 1 commit')},
  ]);
  rmSync(undone.checkout, {recursive: true});
  expect(reasons(await prune(fleet)).undone).toContain('has not landed 1 commit');
});

test('a resume that comes during the check wins, and a killed daemon finishes a deletion', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper');
  await fleet.client.call('agent.stop', {agent: 'keeper'});

  const check = holdGit(fleet, 'rev-list --count');
  const pruning = prune(fleet);
  await check.reached();
  await fleet.client.call('agent.resume', {agent: 'keeper'});
  await fleet.client.call('agent.stop', {agent: 'keeper'});
  check.open();
  expect(reasons(await pruning)).toEqual({keeper: 'it changed while it was being checked'});

  rmSync(join(fleet.folder, 'git-gate.reached'));
  const deletion = holdGit(fleet, '--format=delete');
  const cutShort = fleet.run(['prune', 'run']);
  await deletion.reached();
  expect((await fleet.refusal(['agent', 'resume', 'keeper'])).code).toBe('checkout_pruned');
  await fleet.killDaemon();
  expect(existsSync(agent.checkout)).toBe(true);
  cutShort.kill();
  await cutShort;
  deletion.open();

  await fleet.json(['daemon', 'start']);
  await until('the checkout to go', () => !existsSync(agent.checkout));
  expect(await prune(fleet)).toMatchObject({kept: []});
  expect(await newsOf(fleet, 'agent.pruned')).toHaveLength(1);
});
