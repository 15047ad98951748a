import {execFileSync} from 'node:child_process';
import {existsSync, readdirSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile, changesOf, runToEnd} from '../../support/agents.ts';
import {filesBelow, readText} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';

const newFleet = fleetMaker();

const lines = (amount) => Array.from({length: amount}, (_, index) => `line ${index}\n`).join('');

test('a diff holds committed, staged, unstaged and untracked work, and leaves the checkout as it is', async () => {
  const fleet = newFleet();
  fleet.commit({'old.txt': lines(20), 'gone.txt': 'gone\n', shape: 'a file\n', '.gitignore': '*.log\n'});
  fleet.write(join(fleet.home, '.config/git/ignore'), '*.swp\n');
  const agent = await runToEnd(
    fleet,
    'keeper',
    String.raw`echo one >committed.txt; git add .; git commit -qm One; echo two >staged.txt; git add .
    echo more >>README.md; mv old.txt new.txt; rm gone.txt shape; mkdir shape; echo square >shape/inner
    printf '\0\1' >image.png; echo noise >debug.log; echo noise >editor.swp; mkfifo pipe; git init -q nested`,
  );
  const before = filesBelow(agent.checkout);

  const {files, patch, truncated} = await fleet.json(['agent', 'diff', 'keeper']);
  expect(files).toMatchObject([
    {path: 'README.md', status: 'modified', added: 1, removed: 0},
    {path: 'committed.txt', status: 'added'},
    {path: 'gone.txt', status: 'deleted', removed: 1},
    {path: 'image.png', status: 'added', binary: true},
    {path: 'new.txt', status: 'renamed', old_path: 'old.txt', added: 0},
    {path: 'shape', status: 'deleted'},
    {path: 'shape/inner', status: 'added'},
    {path: 'staged.txt', status: 'added', added: 1, binary: false},
  ]);
  expect({patch, truncated}).toEqual({patch: expect.stringContaining('+more\n'), truncated: false});
  expect((await fleet.agent('keeper')).changes).toEqual({files: 8, added: 4, removed: 2});
  expect(filesBelow(agent.checkout)).toEqual(before);
});

test('odd file names keep their spelling, and a piped patch applies', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper');
  const names = ['-rf', ':(top)*', 'a b', 'tab\there', 'two\nlines', '"quoted"', '灯台.txt', 'esc\x1b]0;title\x07'];
  for (const name of names) fleet.write(join(agent.checkout, name), `${name}\r\n`);

  expect(Object.keys(await changesOf(fleet, agent)).sort()).toEqual(names.toSorted());
  expect((await fleet.run(['agent', 'diff', 'keeper', '--summary-only'])).stdout).not.toMatch(/[\x07\x1b]/);
  const {stdout} = await fleet.run(['agent', 'diff', 'keeper'], {stripFinalNewline: false});
  execFileSync('git', ['apply'], {cwd: fleet.repository, env: fleet.environment, input: stdout, stdio: 'pipe'});
  expect(names.map((name) => readText(fleet.repository, name))).toEqual(names.map((name) => `${name}\r\n`));
});

test('a long patch is cut at a whole line, and the list of files stays whole', async () => {
  const fleet = newFleet();
  const agent = await runToEnd(fleet, 'keeper', 'seq 400000 >a.txt; echo last >z.txt');
  const diff = (options) => fleet.client.call('agent.diff', {agent: agent.id, ...options});
  const files = [{path: 'a.txt', added: 400_000}, {path: 'z.txt'}];

  for (const [options, limit] of [
    [{}, 2 * 1024 * 1024],
    [{max_diff_bytes: 500}, 500],
  ]) {
    const {patch, ...rest} = await diff(options);
    expect(rest).toMatchObject({files, truncated: true});
    expect(patch.slice(-20)).toMatch(/\n\+\d+\n$/);
    expect(limit - patch.length).toBeGreaterThanOrEqual(0);
    expect(limit - patch.length).toBeLessThan(10);
  }
  expect(await diff({max_diff_bytes: 0})).toMatchObject({files, patch: '', truncated: true});
  expect(await diff({summary_only: true})).toMatchObject({files, patch: '', truncated: false});
});

test('what an agent merges in from its target is not its own work, and a broken repository hides none', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper');
  fleet.commit({'mine.txt': 'mine\n'}, agent.checkout);
  fleet.commit({'theirs.txt': 'theirs\n'});
  await fleet.spawn('later');

  fleet.git(['pull', '--no-rebase', '--no-edit', 'origin', 'main'], agent.checkout);
  expect(existsSync(join(agent.checkout, 'theirs.txt'))).toBe(true);
  expect(await changesOf(fleet, agent)).toEqual({'mine.txt': 'added'});

  rmSync(join(agent.checkout, '.git'), {recursive: true});
  fleet.write(join(agent.checkout, 'after.txt'), 'after\n');
  expect(await changesOf(fleet, agent)).toEqual({'after.txt': 'added', 'mine.txt': 'added'});
});

test('F16: status, diff, stop and restore run no hook, filter, diff driver or fsmonitor of the checkout', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper');
  fleet.commit({'.gitattributes': '* filter=trap diff=trap\n', 'lamp.txt': 'lit\n'}, agent.checkout);
  fleet.write(join(agent.checkout, 'lamp.txt'), 'out\n');

  const sprung = () => readdirSync(fleet.folder).filter((name) => name.startsWith('sprung'));
  const trap = join(fleet.bin, 'trap');
  fleet.installScript('trap', `: >${fleet.folder}/sprung-$$`);
  const helpers = `core.fsmonitor core.pager core.alternateRefsCommand diff.external diff.trap.command
    diff.trap.textconv filter.trap.clean filter.trap.smudge uploadpack.packObjectsHook`;
  for (const key of helpers.split(/\s+/)) fleet.git(['config', key, trap], agent.checkout);
  for (const hook of ['post-index-change', 'reference-transaction', 'pre-commit', 'post-checkout', 'pre-auto-gc']) {
    execFileSync('cp', [trap, join(agent.checkout, '.git/hooks', hook)]);
  }

  expect((await fleet.json(['agent', 'diff', 'keeper'])).patch).toContain('+out\n');
  await fleet.json(['agent', 'status', 'keeper'], {cwd: agent.checkout});
  for (const order of ['stop', 'discard', 'restore']) await fleet.client.call(`agent.${order}`, {agent: 'keeper'});
  expect(sprung()).toEqual([]);

  fleet.git(['status'], agent.checkout);
  expect(sprung()).not.toEqual([]);
});

test('F16: a result that is a link or a FIFO is neither read nor written through', async () => {
  const fleet = newFleet();
  const secret = fleet.write(join(fleet.home, 'diary'), 'dear diary\n');
  const agent = await fleet.spawn(
    'keeper',
    `cd "$CACO_RESULT_DIR"; ln -s ${secret} stdout.log; ln -s ${secret} status.json; mkfifo stderr.log
    echo ready; read -r _`,
  );
  expect(await fleet.untilOutput('keeper', 'ready')).toBe('ready');

  process.kill(agent.pid, 'SIGKILL');
  await fleet.untilAgent('keeper', 'failed');
  expect(readText(secret)).toBe('dear diary\n');
  expect(JSON.parse(readText(agentFile(agent, 'result/status.json')))).toMatchObject({state: 'failed'});
});

test('F16: folders in place of its result files do not keep an agent from ending', async () => {
  const fleet = newFleet();
  await fleet.spawn('keeper', 'cd "$CACO_RESULT_DIR"; mkdir stdout.log status.json stderr.log; echo bye; exit 1');
  expect(await fleet.untilAgent('keeper', 'failed')).toMatchObject({
    exit_code: 1,
    last_output: 'bye',
    warnings: expect.arrayContaining([expect.stringContaining('could not be written')]),
  });
});

test('a piped patch carries Latin-1 text and binary files byte for byte, and fails if it was cut', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper');
  const files = {'latin1.txt': Buffer.from('café\n', 'latin1'), 'image.bin': Buffer.from([0, 1, 255])};
  for (const [name, bytes] of Object.entries(files)) fleet.write(join(agent.checkout, name), bytes);

  const patch = join(fleet.folder, 'work.patch');
  await fleet.run(['agent', 'diff', 'keeper', '--binary'], {stdout: {file: patch}});
  fleet.git(['apply', patch]);
  for (const [name, bytes] of Object.entries(files)) expect(readFileSync(join(fleet.repository, name))).toEqual(bytes);
  expect(await fleet.run(['agent', 'diff', 'keeper', '--max-diff-bytes', '90'])).toMatchObject({exitCode: 1});
});

test('a file that a checkpoint took in leaves the diff once it is ignored, unless the agent tracks it', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper');
  for (const path of ['.env', 'kept.log']) fleet.write(join(agent.checkout, path), 'KEY=hunter2\n');
  expect(await changesOf(fleet, agent)).toEqual({'.env': 'added', 'kept.log': 'added'});

  fleet.git(['add', 'kept.log'], agent.checkout);
  fleet.write(join(agent.checkout, '.env'), 'KEY=hunter3\n');
  fleet.commit({'.gitignore': '.env\n*.log\n'}, agent.checkout);
  expect(await changesOf(fleet, agent)).toEqual({'.gitignore': 'added', 'kept.log': 'added'});
});
