import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {changesOf, runToEnd} from '../../support/agents.ts';
import {readText} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';

const newFleet = fleetMaker();

const LFS_CONFIG = {
  clean: 'git-lfs clean -- %f',
  smudge: 'git-lfs smudge -- %f',
  process: 'git-lfs filter-process',
  required: 'true',
};

function commitLargeFiles(fleet) {
  fleet.allowProgram('git-lfs');
  for (const [key, value] of Object.entries(LFS_CONFIG)) fleet.git(['config', '--global', `filter.lfs.${key}`, value]);
  fleet.commit({'.gitattributes': '*.bin filter=lfs -text\n', 'lens.bin': 'a large lens\n', 'lamp.bin': 'a lamp\n'});
}

function commitSubmodule(fleet) {
  const library = fleet.makeRepository('library');
  fleet.git(['-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'vendor/library']);
  fleet.commit({});
  return library;
}

async function deleteAndRestore(fleet, agent) {
  await fleet.client.call('agent.discard', {agent: agent.id});
  rmSync(agent.checkout, {recursive: true});
  await fleet.client.call('agent.restore', {agent: agent.id});
}

test('A5: each checkout has the files that .worktreeinclude lists, and they reach no commit or diff', async () => {
  const fleet = newFleet();
  fleet.commit({'.worktreeinclude': '.env\nconfig/*.local\n', '.gitignore': '.env\nunlisted\n'});
  for (const path of ['.env', 'config/[é] db.local', 'unlisted']) fleet.write(path, 'KEY=hunter2\n');

  const careful = await runToEnd(fleet, 'careful', 'echo lit >lamp.txt; git add --all; git commit -qm Light');
  const careless = await runToEnd(fleet, 'careless', 'echo lit >lamp.txt; git add --force .');
  for (const agent of [careful, careless]) {
    expect(readText(agent.checkout, '.env')).toBe('KEY=hunter2\n');
    expect(readText(agent.checkout, 'config/[é] db.local')).toBe('KEY=hunter2\n');
    expect(existsSync(join(agent.checkout, 'unlisted'))).toBe(false);
    expect(await changesOf(fleet, agent)).toEqual({'lamp.txt': 'added'});
  }
  expect(fleet.git(['show', '--name-only', '--format='], careful.checkout)).toBe('lamp.txt');
});

test('A6: a submodule is filled, and a commit made only in it is kept', async () => {
  const fleet = newFleet();
  commitSubmodule(fleet);
  const agent = await runToEnd(
    fleet,
    'keeper',
    'cd vendor/library; test -e README.md; echo fixed >fix.txt; git add .; git commit -qm "Fix the library"',
  );
  expect(agent.warnings).toEqual([]);
  expect(await changesOf(fleet, agent)).toEqual({'vendor/library': 'modified'});

  await deleteAndRestore(fleet, agent);
  expect(fleet.git(['log', '-1', '--format=%s'], join(agent.checkout, 'vendor/library'))).toBe('Fix the library');
  expect(await changesOf(fleet, agent)).toEqual({'vendor/library': 'modified'});
});

test('A6: a submodule commit that the checkout itself records is kept too', async () => {
  const fleet = newFleet();
  commitSubmodule(fleet);
  const agent = await runToEnd(
    fleet,
    'keeper',
    'cd vendor/library; echo fixed >fix.txt; git add .; git commit -qm Fix; cd ../..; git commit -qam "Take the fix"',
  );

  await deleteAndRestore(fleet, agent);
  expect(readText(agent.checkout, 'vendor/library/fix.txt')).toBe('fixed\n');
  expect(fleet.git(['status', '--short'], agent.checkout)).toBe('');
});

test('A6: a submodule that cannot be fetched is a warning, and no change', async () => {
  const fleet = newFleet();
  rmSync(commitSubmodule(fleet), {recursive: true});
  fleet.git(['submodule', 'deinit', '--all']);

  const agent = await fleet.spawn('keeper');
  expect(agent.warnings).toEqual([expect.stringContaining('The submodule vendor/library is empty')]);
  expect(await changesOf(fleet, agent)).toEqual({});
});

test('A6: with an LFS filter and no git-lfs, the checkout has pointers and a warning, and git works in it', async () => {
  const fleet = newFleet();
  commitLargeFiles(fleet);
  rmSync(join(fleet.bin, 'git-lfs'));

  const agent = await runToEnd(fleet, 'keeper', 'touch lens.bin; echo lit >lamp.txt; git add .; git commit -qm Light');
  expect(agent.warnings).toEqual([expect.stringMatching(/pointers in place of 2 Git LFS files.*not installed/)]);
  expect(readText(agent.checkout, 'lens.bin')).toMatch(/^version https:\/\/git-lfs/);
  expect(await changesOf(fleet, agent)).toEqual({'lamp.txt': 'added'});
});

test('A6: with git-lfs, the checkout has the large files, and a restore brings back the changed ones', async () => {
  const fleet = newFleet();
  commitLargeFiles(fleet);

  const agent = await runToEnd(
    fleet,
    'keeper',
    'touch lamp.bin; echo polished >>lens.bin; git commit -qam Polish; echo "a prism" >prism.bin',
  );
  const contents = () => ['lamp.bin', 'lens.bin', 'prism.bin'].map((file) => readText(agent.checkout, file));
  expect(agent.warnings).toEqual([]);
  expect(contents()).toEqual(['a lamp\n', 'a large lens\npolished\n', 'a prism\n']);
  expect(await changesOf(fleet, agent)).toEqual({'lens.bin': 'modified', 'prism.bin': 'added'});

  await deleteAndRestore(fleet, agent);
  expect(contents()).toEqual(['a lamp\n', 'a large lens\npolished\n', 'a prism\n']);
  expect(fleet.git(['status', '--short'], agent.checkout)).toBe('?? prism.bin');
});
