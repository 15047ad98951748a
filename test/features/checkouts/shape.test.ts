import {existsSync, readdirSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {shapeFrom} from '../../../src/features/checkouts/shape.ts';
import {configSchema} from '../../../src/platform/config/schema.ts';
import {checkYaml} from '../../../src/platform/config/yaml-document.ts';
import {configText} from '../../../src/platform/git/config-text.ts';
import {changesOf} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {agentWithWork, configureProject, editIn} from '../../support/landing.ts';
import {standInSsh} from '../../support/ssh.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();
const PROJECT = ['--project', 'lighthouse'];
const IDENTITY = {name: 'Lighthouse Bot', email: 'bot@example.com'};
const filesIn = (folder) => readdirSync(folder).filter((name) => name !== '.git');

/** A project that only its key reaches. */
function behindSsh(files = {}) {
  const fleet = newFleet();
  fleet.commit(files);
  const ssh = standInSsh(fleet);
  const [origin, mirror] = [ssh.host('lighthouse'), ssh.host('mirror')];
  fleet.write(join(fleet.home, "the keeper's key"), 'first');
  const settings = {
    remote: origin.url,
    remotes: [{name: 'mirror', url: mirror.url}],
    git: {ssh_key: "~/the keeper's key", identity: IDENTITY, config: {'pull.rebase': true, 'core.hooksPath': 'hooks'}},
  };
  configureProject(fleet, settings);
  return {fleet, ssh, origin, settings};
}

test.each(['clone', 'worktree', 'full'])(
  'a %s has the key, identity, settings and remotes, and lands with them',
  async (type) => {
    const {fleet, origin} = behindSsh();
    const agent = await agentWithWork(fleet, 'keeper', {'lens.txt': 'lens\n'}, [...PROJECT, '--checkout-type', type]);
    expect(fleet.git(['config', 'pull.rebase'], agent.checkout)).toBe('true');
    fleet.git(['fetch', 'mirror'], agent.checkout);
    expect(() => fleet.git(['push', 'mirror', 'HEAD:main'], agent.checkout)).toThrow('allows-no-pushes');

    await fleet.json(['agent', 'complete', 'keeper', '--wait']);
    expect(fleet.git(['log', '-1', '--format=%an %ce', 'main'], origin.folder)).toBe('Lighthouse Bot bot@example.com');
  },
);

test('a changed cache identity clones afresh, and a live agent still meets new ones and lands with the new key', async () => {
  const {fleet, ssh, origin, settings} = behindSsh({'lens/a.txt': 'a\n', 'tower/b.txt': 'b\n'});
  fleet.git(['branch', 'doomed'], origin.folder);
  const old = await agentWithWork(fleet, 'old', {'lens/a.txt': 'old\n'}, PROJECT);
  const canonical = fleet.git(['remote', 'get-url', 'origin'], old.checkout);
  const refs = () =>
    fleet.git(['for-each-ref', '--format=%(refname:short)', 'refs/heads', 'refs/tags'], canonical).split('\n');
  fleet.git(['branch', '--move', 'doomed', 'fresh'], origin.folder);
  fleet.git(['tag', 'v1', 'main'], origin.folder);

  // As an earlier release left it.
  await fleet.json(['daemon', 'stop']);
  rmSync(join(canonical, 'caco/cache-identity'));
  fleet.git(['config', '--unset', 'include.path'], canonical);
  await fleet.spawn('same', 'exec cat', PROJECT);
  expect(refs()).toContain('doomed');

  ssh.accept('second');
  fleet.write(join(fleet.stateFolder, 'keys/new'), 'second');
  await fleet.json(['daemon', 'stop']);
  configureProject(fleet, {...settings, git: {ssh_key: 'keys/new', sparse: ['lens']}});
  const young = await agentWithWork(fleet, 'young', {'lens/a.txt': 'young\n'}, PROJECT);
  expect(refs()).toEqual(['fresh', 'main', 'v1']);
  expect([filesIn(old.checkout), filesIn(young.checkout)]).toEqual([
    ['README.md', 'lens', 'tower'],
    ['README.md', 'lens'],
  ]);
  expect(await fleet.json(['agent', 'conflicts'])).toMatchObject([{agents: [old.id, young.id]}]);
  await fleet.json(['agent', 'complete', 'old', '--wait']);
  expect(fleet.git(['show', 'main:lens/a.txt'], origin.folder)).toBe('old');
});

test('the cache identity follows the topology and the cone, and no secret or order', () => {
  const identityOf = (project) =>
    shapeFrom(configSchema.parse({projects: [{name: 'a', ...project}]}).projects[0], '/').cacheIdentity;
  const fork = (token, push = true) => ({
    remotes: [{name: 'fork', url: `https://me:${token}@example.com/a.git`, push}],
  });
  expect(identityOf(fork('one'))).toBe(identityOf(fork('two')));
  expect(identityOf({git: {sparse: ['a/', './b']}})).toBe(identityOf({git: {sparse: ['b', 'a']}}));
  expect(identityOf({git: {ssh_key: 'key'}})).toBe(shapeFrom(undefined, '/').cacheIdentity);
  const others = [{}, fork('one'), fork('one', false), {git: {sparse: ['a']}}, {integration: {pr_base: 'next'}}];
  expect(new Set(others.map(identityOf)).size).toBe(others.length);
});

test('settings reach git as they were written, and a bad one is named with its line', () => {
  const fleet = newFleet();
  const values = ['a "b" \\ ; # c ', 'one\n[core]\nbare = true', '\t$(x)', ''];
  const key = 'url.https://a.example/"x"\\.insteadof';
  const file = fleet.write('settings', configText(values.map((value) => [key, value])));
  expect(fleet.git(['config', '--file', file, '-z', '--list'])).toBe(
    values.map((value) => `${key}\n${value}\0`).join(''),
  );

  const yaml =
    'projects:\n- name: a\n  git:\n    config:\n      rebase: true\n      core.bare: true\n    sparse: ["../a", "*.ts"]\n';
  expect(checkYaml(configSchema, yaml, 'config.yaml').errors).toEqual([
    expect.stringMatching(/:5.*must be a key of git config/),
    expect.stringMatching(/:6.*is Caco's to set/),
    expect.stringMatching(/:7.*inside the repository/),
    expect.stringMatching(/:7.*not a pattern/),
  ]);
});

test.each(['clone', 'worktree'])(
  'nothing outside the cone of a sparse %s counts as deleted or undone',
  async (type) => {
    const fleet = newFleet();
    fleet.commit({
      '.gitignore': '*.log\n',
      'lens/a.txt': 'a\n',
      'tower/b.txt': 'b\n',
      'tower/c.txt': 'c\n',
      'pier/d.txt': 'd\n',
    });
    fleet.write('tower/forced.log', 'kept\n');
    fleet.git(['add', '--force', 'tower/forced.log']);
    fleet.commit({});
    configureProject(fleet, {git: {sparse: ['lens']}, integration: {check: 'test -f tower/b.txt'}});
    const agent = await fleet.spawn('keeper', 'exec cat', ['--checkout-type', type]);
    expect(filesIn(agent.checkout)).toEqual(['.gitignore', 'README.md', 'lens']);
    editIn(fleet, agent, {'lens/a.txt': 'polished\n'});
    expect(await changesOf(fleet, agent)).toEqual({'lens/a.txt': 'modified'});

    fleet.git(['rm', 'tower/c.txt']);
    fleet.commit({'tower/b.txt': 'taller\n', 'tower/new.txt': 'new\n'});
    expect(await fleet.json(['agent', 'rebase', 'keeper', '--commit'])).toMatchObject({status: 'rebased'});
    expect(fleet.git(['status', '--porcelain'], agent.checkout)).toBe('');
    expect(existsSync(join(agent.checkout, 'tower'))).toBe(false);
    expect(await changesOf(fleet, agent)).toEqual({'lens/a.txt': 'modified'});

    fleet.git(['sparse-checkout', 'set', 'pier'], agent.checkout);
    editIn(fleet, agent, {'pier/d.txt': 'longer\n'});
    const work = {'lens/a.txt': 'modified', 'pier/d.txt': 'modified'};
    expect(await changesOf(fleet, agent)).toEqual(work);
    await fleet.json(['agent', 'stop', 'keeper']);
    rmSync(agent.checkout, {recursive: true});
    await fleet.json(['agent', 'restore', 'keeper']);
    expect(readFileSync(join(agent.checkout, 'pier/d.txt'), 'utf8')).toBe('longer\n');
    expect(await changesOf(fleet, agent)).toEqual(work);

    await fleet.json(['agent', 'complete', 'keeper', '--commit', '--wait']);
    expect(fleet.git(['show', '--format=', '--name-status', 'main'])).toBe('M\tlens/a.txt\nM\tpier/d.txt');
    expect(await fleet.json(['prune', 'run'])).toMatchObject({removed: [agent.id]});
  },
);

test('`git clone` makes the same clone by hand, and `--check` proves it or says what is wrong', async () => {
  const {fleet, ssh, origin} = behindSsh({'lens/a.txt': 'a\n', 'tower/b.txt': 'b\n'});
  fleet.git(['branch', 'next'], origin.folder);
  fleet.git(['config', 'uploadpack.allowFilter', 'true'], origin.folder);
  const clone = (into, ...flags) => ['git', 'clone', ...PROJECT, '--into', into, ...flags];
  const here = {cwd: fleet.home};

  const flags = ['--branch', 'next', '--depth', '1', '--filter', 'blob:none', '--sparse', 'lens/', '--check'];
  const {path, checks} = await fleet.json(clone('copy', ...flags), here);
  expect(path).toBe(join(fleet.home, 'copy'));
  expect(checks.map(({name, status}) => `${name} ${status}`)).toEqual([
    'identity passed',
    'ls-remote passed',
    'ls-remote passed',
    'push passed',
  ]);
  expect(checks[0].detail).toBe('Lighthouse Bot <bot@example.com>');
  expect(filesIn(path)).toEqual(['README.md', 'lens']);
  expect(fleet.git(['status', '--porcelain', '--branch'], path)).toBe('## next...origin/next');
  expect(fleet.git(['rev-list', '--count', 'HEAD'], path)).toBe('1');
  expect(fleet.git(['config', 'remote.origin.partialclonefilter'], path)).toBe('blob:none');
  expect(fleet.git(['branch', '--format=%(refname:short)'], origin.folder)).toBe('main\nnext');

  expect(await fleet.refusal(clone('copy'), here)).toMatchObject({code: 'invalid_request'});
  expect(await fleet.refusal(clone('other', '--branch', 'gone'), here)).toMatchObject({code: 'base_not_found'});
  fleet.git(['config', '--global', 'url.git@tower.example:gone.git.pushInsteadOf', origin.url]);
  const failed = await fleet.refusal(clone('other', '--check'), here);
  expect(failed).toMatchObject({code: 'clone_check_failed', message: expect.stringContaining('push: ')});
  ssh.accept('another');
  expect((await fleet.refusal(clone('third'), here)).message).toContain('Permission denied');
  expect(existsSync(join(fleet.home, 'third'))).toBe(false);
});

test('project hooks reach the remote with its key, and `config show` hides a header', async () => {
  const {fleet, origin, settings} = behindSsh();
  const git = {...settings.git, config: {'http.extraHeader': 'Authorization: hunter2'}};
  configureProject(fleet, {
    ...settings,
    git,
    hooks: {tag_pushed: [{action: 'shell', command: 'touch "$HOME/tagged"'}]},
  });
  await fleet.json(['project', 'poll', 'lighthouse']);
  fleet.git(['tag', 'v1', 'main'], origin.folder);
  await fleet.json(['project', 'poll', 'lighthouse']);
  await until('the hook to run', () => existsSync(join(fleet.home, 'tagged')));
  expect(JSON.stringify(await fleet.json(['config', 'show']))).not.toContain('hunter2');
});
