import {existsSync, readFileSync, symlinkSync, truncateSync} from 'node:fs';
import {join} from 'node:path';
import {execFileSync} from 'node:child_process';
import {fleetMaker} from '../../support/fleet.ts';

const newFleet = fleetMaker();
const ID = '7f3a9c21d04e8b15';

function writeBundle(fleet, manifest, files = {}) {
  for (const [path, text] of Object.entries(files)) fleet.write(join(fleet.folder, 'bundle', path), text);
  const text = typeof manifest === 'string' ? manifest : JSON.stringify(manifest, null, 2);
  return fleet.write(join(fleet.folder, 'bundle/manifest.json'), text);
}

/** A worker's clone, with one commit and one file that is not committed. */
function workerFiles(fleet) {
  const clone = join(fleet.folder, 'worker');
  fleet.git(['clone', fleet.repository, clone]);
  fleet.commit({'lamp.txt': 'committed\n'}, clone);
  fleet.write(join(clone, 'wick.txt'), 'loose\n');
  fleet.git(['add', '--all'], clone);
  fleet.write(join(fleet.folder, 'bundle/dirty.patch'), `${fleet.git(['diff', '--binary', 'HEAD'], clone)}\n`);
  fleet.git(['bundle', 'create', join(fleet.folder, 'bundle/work.bundle'), 'origin/main..HEAD'], clone);
  return {git_bundle: 'work.bundle', patches: ['dirty.patch']};
}

const importing = (manifest) => ['agent', 'import-artifacts', '--manifest', manifest];
const replayed = async (fleet, agent) => {
  const {frames} = await fleet.client.call('agent.recording', {agent});
  return frames.map(({data}) => Buffer.from(data, 'base64').toString()).join('');
};

test("a microVM's bundle becomes an agent with status, logs, replay and a diff, which can land", async () => {
  const fleet = newFleet();
  const manifest = writeBundle(
    fleet,
    {
      agent: {id: ID, name: 'trim-wick', type: 'codex', goal: 'Trim the wick', state: 'failed', exit_code: 137},
      ...{...workerFiles(fleet), tarballs: ['checkout.tar'], results: ['result/result.md']},
      ...{log: 'out.log', recording: 'run.cast'},
      microvm: {backend: 'firecracker', checkpoint_kind: 'crash', checkpoint_reason: 'guest panic', console_log: 'tty'},
    },
    {
      ...{'checkout.tar': 'a tarball', 'result/result.md': 'Half done', 'out.log': 'trimming\x1b]0;title\x07\r\n'},
      ...{tty: 'Kernel panic\n', 'logs/microvm-supervisor.log': 'vm exited\n', 'microvm/checkpoint.json': '{"n":1}'},
      'run.cast': '{"version":2,"width":80,"height":24}\n[0.5,"o","snip "]\n\n[1,"o","snap"]\n[1.5,"o","to',
    },
  );
  const agent = await fleet.json(importing(manifest));
  expect(agent).toMatchObject({
    ...{id: ID, name: 'trim-wick', state: 'failed', reason: 'guest panic', exit_code: 137, warnings: []},
    imported: {backend: 'firecracker', checkpoint_kind: 'crash', checkpoint_reason: 'guest panic'},
  });
  const kept = (path) => readFileSync(join(agent.imported.folder, path), 'utf8');
  expect(['logs/microvm-console.log', 'logs/microvm-supervisor.log', 'microvm/checkpoint.json'].map(kept)).toEqual([
    'Kernel panic\n',
    'vm exited\n',
    '{"n":1}',
  ]);
  expect(['artifacts/checkout.tar', 'result/result.md'].map(kept)).toEqual(['a tarball', 'Half done']);
  expect(agent.imported.files).toEqual(expect.arrayContaining(['artifacts/work.bundle', 'artifacts/dirty.patch']));
  expect((await fleet.run(['agent', 'status', '--id', ID])).stdout).toMatch(/firecracker[^]*crash: guest panic/);
  const {text} = await fleet.json(['agent', 'logs', '--id', ID]);
  expect(text).toMatch(/^trimming[^]*console ──\nKernel panic\n.*supervisor ──\nvm exited$/);
  expect(text).not.toContain('\x1b');
  expect(await replayed(fleet, ID)).toBe('snip snap');
  expect(fleet.git(['status', '--short'], agent.checkout)).toBe('?? wick.txt');

  await fleet.json(importing(manifest));
  expect(await fleet.json(['agent', 'list'])).toMatchObject([{id: ID, changes: {files: 2}}]);
  fleet.commit({}, agent.checkout);
  await fleet.json(['agent', 'complete', ID, '--wait']);
  expect(readFileSync(join(fleet.repository, 'wick.txt'), 'utf8')).toBe('loose\n');
  expect(await fleet.json(importing(manifest))).toMatchObject({state: 'completed', changes: {files: 0}, warnings: []});
});

test('a manifest reads alike however it was saved, and work that cannot be used is kept with a warning', async () => {
  const fleet = newFleet();
  const escape = 'diff --git a/../up b/../up\nnew file mode 100644\n--- /dev/null\n+++ b/../up\n@@ -0,0 +1 @@\n+x\n';
  const text =
    '\ufeff{\r\n\r\n\t"Log": "./out.log", "gitBundle": "bad", "patches": ["up.patch", "out.log"], "colour": 1\r\n}\r\n';
  const manifest = writeBundle(fleet, text, {'out.log': 'one\ntwo\n', bad: 'no bundle', 'up.patch': escape});
  const agent = await fleet.json(importing(join(manifest, '..')));
  expect(agent.warnings).toEqual([
    expect.stringContaining(':3: colour: '),
    expect.stringMatching(/^bad is kept, and is not in its diff/),
    expect.stringMatching(/^up.patch is kept, and is not in its diff/),
    expect.stringMatching(/^out.log is kept, and is not in its diff/),
  ]);
  expect(await fleet.json(['agent', 'diff', agent.id])).toMatchObject({files: []});
  expect(existsSync(join(agent.checkout, '../up'))).toBe(false);
  expect(await replayed(fleet, agent.id)).toBe('one\r\ntwo');
  expect(await fleet.json(importing(manifest))).toMatchObject({id: agent.id});
});

test('a path outside the bundle, a file past the limit and a faulty manifest are refused, and nothing is stored', async () => {
  const fleet = newFleet();
  const secret = fleet.write(join(fleet.folder, 'secret'), 'not for the bundle');
  const folder = join(writeBundle(fleet, {}, {huge: '', 'bad.cast': 'hello', 'sub/file': ''}), '..');
  symlinkSync(secret, join(folder, 'link'));
  symlinkSync(fleet.folder, join(folder, 'up'));
  execFileSync('mkfifo', [join(folder, 'pipe')]);
  truncateSync(join(folder, 'huge'), 1024 ** 3 + 1);

  for (const [manifest, cause] of [
    [{log: '../secret'}, '../secret is outside the bundle'],
    [{patches: ['sub/../../secret']}, 'is outside the bundle'],
    [{microvm: {console_log: secret}}, 'must be relative to the manifest'],
    [{results: ['link']}, 'link is a link'],
    [{log: 'up/secret'}, 'lies behind one'],
    [{log: 'pipe'}, 'pipe is not a plain file'],
    [{log: 'none'}, 'The bundle has no file none'],
    [{tarballs: ['huge']}, 'larger than the limit of 1 GiB'],
    [{tarballs: Array(257).fill('sub/file')}, 'tarballs: must have at most 256 items'],
    [{recording: 'bad.cast'}, 'bad.cast:1: is not the header'],
    [{agent: {id: '../../x'}, log: 'sub/file'}, 'manifest.json:3: agent.id: must be 16 hexadecimal digits'],
    [{version: 2}, 'version: must be 1'],
    [{}, 'names no file'],
    ['{"log": ', 'manifest.json:1: '],
    [' '.repeat(1024 * 1024 + 1), 'larger than the limit of 1 MiB'],
  ]) {
    const refusal = await fleet.refusal(importing(writeBundle(fleet, manifest)));
    expect(refusal).toMatchObject({code: 'artifacts_invalid', message: expect.stringContaining(cause)});
  }
  expect(await fleet.json(['agent', 'list', '--all'])).toEqual([]);
});

test('a bundle never replaces the work of an agent that has run here', async () => {
  const fleet = newFleet();
  const {id, checkout} = await fleet.spawn('local');
  fleet.write(join(checkout, 'mine.txt'), 'mine\n');
  await fleet.json(['agent', 'stop', id]);
  const manifest = writeBundle(fleet, {agent: {id}, ...workerFiles(fleet)});
  expect(await fleet.refusal(importing(manifest))).toMatchObject({code: 'agent_invalid_state'});
  expect((await fleet.json(['agent', 'diff', id])).files).toMatchObject([{path: 'mine.txt'}]);
});
