import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {appendFileSync, existsSync, readdirSync, renameSync, rmSync, symlinkSync, utimesSync} from 'node:fs';
import {join} from 'node:path';
import {changesOf, untilResult} from '../../support/agents.ts';
import {readText} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {standInGitHub} from '../../support/github.ts';
import {newsOf} from '../../support/inbox.ts';

const newFleet = fleetMaker();
const MISSING = 'b'.repeat(40);

async function startAgent(fleet, command = 'exec cat') {
  const agent = await fleet.spawn('keeper', command);
  return {
    agent,
    git: (...args) => fleet.git(args, agent.checkout),
    write: (path, text) => fleet.write(join(agent.checkout, path), text),
    commit: (files) => fleet.commit(files, agent.checkout),
    rebase: (order = {}) => fleet.client.call('agent.rebase', {agent: agent.id, ...order}),
    refusal: (order = {}) =>
      fleet.client.call('agent.rebase', {agent: agent.id, ...order}).then(JSON.stringify, ({body}) => body),
  };
}

test('a rebase moves only what has not landed, aligns origin/main, and takes turns with another', async () => {
  const fleet = newFleet();
  const {agent, git, commit, write, rebase} = await startAgent(fleet);
  commit({'lamp.txt': 'dim\n'});
  commit({'lamp.txt': 'lit\n'});
  await fleet.json(['agent', 'reintegrate', 'keeper', '--wait']);
  commit({'lens.txt': 'clean\n'});
  write('notes.txt', 'not tracked\n');
  fleet.commit({'lamp.txt': 'brighter\n'});
  const tip = fleet.git(['rev-parse', 'main']);

  const outcomes = await Promise.all([rebase(), rebase()]);
  expect(outcomes.map(({status}) => status).sort()).toEqual(['rebased', 'up_to_date']);
  expect(outcomes[0]).toMatchObject({target: 'main', head: git('rev-parse', 'HEAD'), files: [], repairs: []});
  expect(git('rev-parse', 'HEAD^', 'origin/main')).toBe(`${tip}\n${tip}`);
  expect(git('branch', '--show-current')).toBe(agent.branch);
  expect(await changesOf(fleet, agent)).toEqual({'lens.txt': 'added', 'notes.txt': 'added'});
  expect(await newsOf(fleet, 'agent.rebased')).toEqual(['keeper was rebased onto main']);
});

test('conflicts stay active until they are resolved, and an abort keeps the attempt in a checkpoint', async () => {
  const fleet = newFleet();
  const sample = '<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> other\n';
  fleet.commit({'lamp é.txt': 'out\n', 'lens.bin': '\0', 'sample.txt': sample});
  const {agent, git, commit, write, rebase, refusal} = await startAgent(fleet);
  write('lamp é.txt', 'red\n');
  write('lens.bin', '\0mine');
  git('commit', '--all', '--author=Ada <ada@example.com>', '--message=#12 Make it red');
  commit({'README.md': 'mine\n'});
  const before = git('rev-parse', 'HEAD');
  fleet.commit({'lamp é.txt': 'green\n', 'lens.bin': '\0theirs', 'README.md': 'theirs\n'});

  expect(await refusal({continue: true})).toMatchObject({message: 'There is no rebase to continue'});
  expect(await refusal({continue: true, abort: true})).toMatchObject({code: 'invalid_request'});
  expect(await fleet.run(['agent', 'rebase', 'keeper'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('conflicts in 2 files:\n  lamp é.txt\n  lens.bin\n'),
  });
  expect(await refusal()).toMatchObject({code: 'checkout_busy', files: ['lamp é.txt', 'lens.bin']});
  expect(await refusal({continue: true})).toMatchObject({code: 'rebase_failed', files: ['lamp é.txt']});

  write('lamp é.txt', 'a first try\n');
  expect(await rebase({abort: true})).toMatchObject({status: 'aborted', head: before});
  const checkpoints = await fleet.json(['agent', 'checkpoints', 'keeper']);
  expect(checkpoints.map(({commit: kept}) => git('show', `${kept}:lamp é.txt`))).toContain('a first try');

  await rebase();
  write('lamp é.txt', 'amber\n');
  expect(await rebase({continue: true})).toMatchObject({
    status: 'conflict',
    files: ['README.md'],
    warnings: [expect.stringContaining('was taken of lens.bin.')],
  });
  write('README.md', 'ours\n');
  git('add', 'README.md');
  git('-c', 'core.editor=:', 'rebase', '--continue');
  expect(git('log', '--format=%an: %s', 'origin/main..HEAD')).toBe('Test: A change\nAda: #12 Make it red');
  expect(git('status', '--short', '--branch')).toBe(`## ${agent.branch}`);
  expect(readText(agent.checkout, 'lamp é.txt')).toBe('amber\n');
});

test("work that goes by pull request is rebased onto that request's base", async () => {
  const fleet = newFleet();
  const github = await standInGitHub(fleet);
  fleet.git(['remote', 'add', 'origin', github.host('team/lighthouse')]);
  const {git, commit, write, rebase} = await startAgent(fleet);
  commit({'README.md': 'mine\n'});
  const theirs = github.push('team/lighthouse', 'main', {'README.md': 'theirs\n'});
  const order = ['agent', 'reintegrate', 'keeper', '--mode', 'pr_review', '--wait'];
  expect((await fleet.refusal(order)).landing.cause).toBe('conflict');

  expect(await rebase()).toMatchObject({status: 'conflict', files: ['README.md']});
  write('README.md', 'ours\n');
  await rebase({continue: true});
  expect(git('rev-parse', 'HEAD^')).toBe(theirs);
  expect((await fleet.json(order)).status).toBe('pr_open');

  await fleet.client.call('agent.stop', {agent: 'keeper'});
  expect((await fleet.client.call('prune.run', {})).kept).toMatchObject([{reason: 'its pull request is open'}]);
});

test('no edit, ignored file or change made in a merge commit is lost', async () => {
  const fleet = newFleet();
  const {agent, git, commit, write, rebase, refusal} = await startAgent(fleet);
  git('update-index', '--add', '--cacheinfo', `100644,${git('rev-parse', 'HEAD:README.md')},.env`);
  git('commit', '--message=Add a file that the next commit takes out again');
  commit({'.gitignore': '.env\ncache\n'});
  write('.env', 'secret\n');
  write('cache', 'hours of work\n');
  write('README.md', 'edited\n');
  fleet.commit({'cache/index': 'tracked\n'});

  expect(await refusal()).toMatchObject({code: 'checkout_dirty', files: ['README.md']});
  expect(await refusal({commit: true})).toMatchObject({code: 'checkout_dirty', files: ['.env', 'cache']});
  expect(readText(agent.checkout, '.env') + readText(agent.checkout, 'cache')).toBe('secret\nhours of work\n');
  for (const path of ['.env', 'cache']) rmSync(join(agent.checkout, path));

  git('merge', '--no-commit', 'origin/main');
  expect(await refusal()).toMatchObject({code: 'checkout_busy', message: expect.stringContaining('A merge')});
  commit({'glue.txt': 'only in the merge\n'});
  fleet.commit({'lamp.txt': 'lit\n'});
  expect(await rebase()).toMatchObject({status: 'rebased', repairs: [expect.stringContaining('made one commit')]});
  expect(git('rev-parse', 'HEAD^')).toBe(fleet.git(['rev-parse', 'main']));
  expect(await changesOf(fleet, agent)).toEqual({'.gitignore': 'added', 'README.md': 'modified', 'glue.txt': 'added'});
});

test("only an old lock that nobody holds is removed, and only in the agents' folder", async () => {
  const fleet = newFleet();
  const {agent, write, rebase, refusal} = await startAgent(fleet);
  const lock = write('.git/index.lock', '');
  expect(await refusal()).toMatchObject({code: 'checkout_busy', message: expect.stringMatching(/is only \d+s old/)});

  utimesSync(lock, new Date(0), new Date(Date.now() - 3_600_000));
  const holders = [
    ['sh', ['-c', `exec 3<${lock}; echo; exec cat`], fleet.folder],
    ['git', ['cat-file', '--batch-check'], agent.checkout],
  ];
  for (const [program, args, cwd] of holders) {
    const holder = spawn(program, args, {cwd, env: fleet.environment});
    fleet.cleanUps.push(() => holder.kill());
    holder.stdin.write('HEAD\n');
    await once(holder.stdout, 'data');
    expect((await refusal()).message).toContain(`is 1h old, and process ${holder.pid} may hold it`);
    holder.stdin.end();
    await once(holder, 'exit');
  }

  const [own, elsewhere] = [join(agent.checkout, '.git'), join(fleet.folder, 'elsewhere.git')];
  renameSync(own, elsewhere);
  symlinkSync(elsewhere, own);
  expect(await refusal()).toMatchObject({code: 'checkout_busy', message: expect.stringContaining('outside')});
  rmSync(own);
  renameSync(elsewhere, own);

  expect(existsSync(lock)).toBe(true);
  expect((await rebase()).repairs).toEqual(['removed .git/index.lock, which was 1h old and held by nobody']);
  expect(existsSync(lock)).toBe(false);
});

test('corrupt tags and tracking refs are dropped, and so are commits of state alone, but never a branch', async () => {
  const fleet = newFleet();
  const {git, commit, write, rebase, refusal} = await startAgent(fleet);
  commit({'.cacophony/agent/keeper/summary.md': 'All is well\n'});
  git('tag', 'sound');
  const canonical = git('remote', 'get-url', 'origin');
  write('.git/packed-refs', `${MISSING} refs/remotes/origin/cacophony-state\n${MISSING} refs/tags/packed\n`);
  write('.git/refs/remotes/origin/agent/gone', `${MISSING}\n`);
  write('.git/refs/tags/garbled', '\0\0\0');
  fleet.write(join(canonical, 'refs/tags/shared'), `${MISSING}\n`);
  fleet.commit({'lamp.txt': 'lit\n'});

  const {status, head, repairs} = await rebase();
  expect({status, head}).toEqual({status: 'rebased', head: fleet.git(['rev-parse', 'main'])});
  const dropped = 'tags/garbled remotes/origin/agent/gone remotes/origin/cacophony-state tags/packed tags/shared';
  expect(repairs.slice(0, -1)).toEqual(dropped.split(' ').map((ref) => `dropped the corrupt ref refs/${ref}`));
  expect(git('tag')).toBe('sound');
  const [, stateCommit] = /git branch NAME (\w+)/.exec(repairs.at(-1));
  expect(git('show', `${stateCommit}:.cacophony/agent/keeper/summary.md`)).toBe('All is well');

  commit({'.cacophony/agent/keeper/summary.md': 'Polished\n'});
  commit({'lens.txt': 'clean\n'});
  expect(await rebase()).toMatchObject({status: 'up_to_date', repairs: []});

  const branch = write('.git/refs/heads/precious', `${MISSING}\n`);
  fleet.commit({'lamp.txt': 'out\n'});
  expect(await refusal()).toMatchObject({code: 'rebase_failed', message: expect.stringContaining('precious')});
  expect(existsSync(branch)).toBe(true);
});

test("F16: a rebase runs no helper from the checkout's config, an included file or a submodule's", async () => {
  const fleet = newFleet();
  const library = fleet.makeRepository('library');
  fleet.git(['-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'library']);
  fleet.git(['config', '--file=.gitmodules', 'submodule.library.ignore', 'none']);
  fleet.commit({'lamp.txt': 'out\n'});
  const {agent, git, commit, write, rebase, refusal} = await startAgent(fleet);
  const attributes = '* filter=x7 merge=x7 diff=x7\n';
  commit({'.gitattributes': attributes});
  commit({'lamp.txt': 'red\n'});
  commit({'lens.txt': 'clean\n'});
  fleet.commit({'book.txt': 'new\n'}, join(fleet.repository, 'library'));
  fleet.commit({'lamp.txt': 'green\n'});

  const sprung = () => readdirSync(fleet.folder).filter((name) => name.startsWith('sprung'));
  const trap = join(fleet.bin, 'trap');
  fleet.installScript('trap', `: >${fleet.folder}/sprung-$$`);
  const helpers = `core.fsmonitor core.editor core.pager core.sshCommand core.alternateRefsCommand sequence.editor
    gpg.program diff.external diff.x7.command diff.x7.textconv filter.x7.clean filter.x7.smudge merge.x7.driver
    remote.origin.uploadpack uploadpack.packObjectsHook`;
  const included = join(agent.checkout, '.git/included');
  for (const key of helpers.split(/\s+/)) git('config', '--file', included, key, trap);
  for (const key of ['commit.gpgSign', 'submodule.recurse', 'rebase.autoStash']) git('config', key, 'true');
  git('config', 'extensions.worktreeConfig', 'true');
  for (const file of ['config', 'config.worktree', 'modules/library/config']) {
    appendFileSync(join(agent.checkout, '.git', file), `[include]\npath = ${included}\n`);
  }
  write('.git/modules/library/info/attributes', attributes);
  write('library/README.md', '# LIGHTHOUSE\n');
  const hooks = 'pre-rebase post-rewrite post-checkout pre-commit prepare-commit-msg post-commit reference-transaction';
  for (const hook of hooks.split(' ')) symlinkSync(trap, join(agent.checkout, '.git/hooks', hook));

  expect(await rebase()).toMatchObject({status: 'conflict', files: ['lamp.txt']});
  expect((await rebase({abort: true})).status).toBe('aborted');
  await rebase();
  write('lamp.txt', 'amber\n');

  const steps = readText(agent.checkout, '.git/rebase-merge/git-rebase-todo');
  write('.git/rebase-merge/git-rebase-todo', `exec ${trap}\n${steps}`);
  expect((await refusal({continue: true})).message).toContain('Caco does not run');
  write('.git/rebase-merge/git-rebase-todo', steps);
  const signing = write('.git/rebase-merge/gpg_sign_opt', '-S\n');
  expect((await refusal({continue: true})).message).toContain('Caco does not run');
  rmSync(signing);

  expect(await rebase({continue: true})).toMatchObject({
    status: 'rebased',
    warnings: [],
  });
  expect(sprung()).toEqual([]);
  expect(readText(agent.checkout, 'library/book.txt')).toBe('new\n');
  expect(git('rev-parse', 'HEAD:library')).toBe(fleet.git(['rev-parse', 'main:library']));
  expect(readText(agent.checkout, 'lamp.txt') + readText(agent.checkout, 'lens.txt')).toBe('amber\nclean\n');

  rmSync(join(fleet.repository, 'library'), {recursive: true});
  fleet.commit({library: 'now a file\n'});
  expect(await refusal()).toMatchObject({code: 'checkout_dirty', files: ['library']});
  expect(readText(agent.checkout, 'library/README.md')).toBe('# LIGHTHOUSE\n');

  git('hash-object', 'lamp.txt');
  expect(sprung()).not.toEqual([]);
});

test('a submodule follows the target, from the address that the target gives, unless edits are in the way', async () => {
  const fleet = newFleet();
  const library = fleet.makeRepository('library');
  fleet.git(['config', '--global', 'protocol.file.allow', 'always']);
  fleet.git(['submodule', 'add', `file://${library}`, 'library']);
  fleet.commit({});
  fleet.git(['submodule', 'deinit', 'library']);
  const {agent, git, write, rebase} = await startAgent(fleet);
  const moveOn = (text) => {
    fleet.commit({'README.md': text}, library);
    fleet.git(['update-index', '--cacheinfo', `160000,${fleet.git(['rev-parse', 'HEAD'], library)},library`]);
    fleet.git(['commit', '--message=Move the library on']);
  };

  moveOn('second edition\n');
  expect(await rebase()).toMatchObject({status: 'rebased', warnings: []});
  expect(git('status', '--short')).toBe('');
  await fleet.client.call('agent.stop', {agent: 'keeper'});
  expect((await fleet.client.call('prune.run', {dry_run: true})).removed).toEqual([agent.id]);

  write('library/README.md', 'my notes\n');
  moveOn('third edition\n');
  expect((await rebase()).warnings).toEqual([
    expect.stringMatching(/^The submodule library is not at .*local changes/),
  ]);
  expect(readText(agent.checkout, 'library/README.md')).toBe('my notes\n');
});

test('F16: an agent rebases itself, and Git LFS files come out whole without its own LFS settings', async () => {
  const fleet = newFleet();
  fleet.allowProgram('git-lfs');
  fleet.git(['lfs', 'install', '--skip-repo']);
  fleet.commit({'.gitattributes': '*.bin filter=lfs -text\n', 'lens.bin': 'a lens\n', 'lamp.bin': 'a lamp\n'});
  const command = 'read -r _; caco --json agent rebase >"$CACO_RESULT_DIR/outcome"; exec cat';
  const {agent, git, commit} = await startAgent(fleet, command);
  commit({'lens.bin': 'a polished lens\n'});
  fleet.commit({'lamp.bin': 'a new lamp\n', 'prism.bin': 'a prism\n'});

  fleet.installScript('trap', `: >${fleet.folder}/sprung`);
  const helpers = 'filter.lfs.process lfs.extension.x.clean lfs.extension.x.smudge lfs.customtransfer.x.path';
  for (const key of helpers.split(' ')) git('config', key, 'trap');
  git('config', 'lfs.standalonetransferagent', 'x');

  await fleet.client.call('msg.send', {agent: agent.id, body: 'go'});
  expect(JSON.parse(await untilResult(agent, 'outcome')).data).toMatchObject({status: 'rebased', warnings: []});
  const contents = ['lamp.bin', 'lens.bin', 'prism.bin'].map((file) => readText(agent.checkout, file));
  expect(contents).toEqual(['a new lamp\n', 'a polished lens\n', 'a prism\n']);
  expect(git('cat-file', 'blob', 'HEAD:lens.bin')).toMatch(/^version https:\/\/git-lfs/);
  expect(existsSync(join(fleet.folder, 'sprung'))).toBe(false);
});
