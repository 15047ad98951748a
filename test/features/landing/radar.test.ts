import {spawnSync} from 'node:child_process';
import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import fc from 'fast-check';
import {Sweeper} from '../../../src/features/landing/radar/sweeper.ts';
import {typeLine} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {newsOf} from '../../support/inbox.ts';
import {agentWithWork, editIn, untilRadar} from '../../support/landing.ts';

const makeFleet = fleetMaker();
const lines = (name, edits = {}) => [...Array(9).keys()].map((at) => `${edits[at] ?? `${name} line ${at}`}\n`).join('');
const ENDS_TURNS =
  'while read -r _; do for now in working idle; do caco agent status set "" --activity $now; done; done';

test('uncommitted work that would not merge shows by itself, and one file edited in two places does not', async () => {
  const fleet = makeFleet();
  fleet.commit({'lamp.txt': lines('lamp')});
  const [top, bottom] = [await fleet.spawn('top', ENDS_TURNS), await fleet.spawn('bottom', ENDS_TURNS)];
  editIn(fleet, top, {'lamp.txt': lines('lamp', {0: 'top'})});
  editIn(fleet, bottom, {'lamp.txt': lines('lamp', {8: 'bottom'})});
  expect(await fleet.json(['agent', 'conflicts'])).toEqual([]);

  editIn(fleet, bottom, {'lamp.txt': lines('lamp', {0: 'bottom'})});
  typeLine(fleet, bottom, '');
  await untilRadar(fleet, 'top bottom: lamp.txt; bottom top: lamp.txt');
  expect(await fleet.json(['agent', 'conflicts'])).toMatchObject([{agents: [top.id, bottom.id], files: ['lamp.txt']}]);
  expect((await fleet.run(['agent', 'conflicts'])).stdout).toMatch(/top +bottom +lamp.txt/);

  await fleet.killDaemon();
  await fleet.json(['status']);
  await untilRadar(fleet, 'top bottom: lamp.txt; bottom top: lamp.txt');
  await fleet.json(['agent', 'complete', 'top', '--commit', '--wait']);
  await untilRadar(fleet, 'bottom main: lamp.txt');
  await fleet.json(['agent', 'discard', 'bottom']);
  await untilRadar(fleet, '');
  expect(await newsOf(fleet, 'conflict.found')).toEqual([
    'top conflicts with bottom in lamp.txt',
    'bottom conflicts with main in lamp.txt',
  ]);
});

test("the operator's own commits are noticed, and count against no agent that started from them", async () => {
  const fleet = makeFleet();
  fleet.commit({'lamp.txt': lines('lamp'), 'log.txt': 'a\n', '.gitattributes': 'log.txt merge=union\n'});
  const early = await agentWithWork(fleet, 'early', {'lamp.txt': lines('lamp', {4: 'early'}), 'log.txt': 'a\nearly\n'});
  await fleet.json(['agent', 'conflicts']);

  fleet.commit({'lamp.txt': lines('lamp', {4: 'operator'}), 'log.txt': 'a\noperator\n'});
  await untilRadar(fleet, 'early main: lamp.txt');
  await agentWithWork(fleet, 'late', {'other.txt': 'x\n'});
  expect(await fleet.json(['agent', 'conflicts'])).toMatchObject([{agents: [early.id], target: 'main'}]);

  fleet.git(['pull', '--no-rebase', '--no-edit', '--strategy-option=theirs', early.checkout]);
  await untilRadar(fleet, '');
  await fleet.untilAgent('early', ({changes}) => changes.files === 0);
});

const FILES = {
  'a.txt': lines('a'),
  'b.txt': lines('b'),
  'src/c.txt': lines('c'),
  'src/d.txt': lines('d'),
  'e.bin': '\0e',
};
const path = fc.constantFrom(...Object.keys(FILES));
const newPath = fc.constantFrom('new.txt', 'new', 'new/inner.txt', 'src/new.txt', 'lib/new.txt');
const edit = fc.oneof(
  {weight: 4, arbitrary: fc.record({kind: fc.constant('line'), path, at: fc.nat(8), text: fc.constantFrom('x', 'y')})},
  {weight: 2, arbitrary: fc.record({kind: fc.constant('add'), to: newPath, text: fc.constantFrom('x', 'y')})},
  fc.record({kind: fc.constant('delete'), path}),
  fc.record({kind: fc.constant('rename'), path, to: newPath}),
  fc.record({kind: fc.constant('folder'), to: fc.constantFrom('lib', 'core')}),
);

function edited(edits) {
  const files = new Map(Object.entries(FILES));
  const isFree = (to) => [...files.keys()].every((own) => !`${own}/`.startsWith(`${to}/`) && !to.startsWith(`${own}/`));
  const move = (from, to) => files.has(from) && isFree(to) && files.set(to, files.get(from)).delete(from);
  for (const {kind, path: from, to, at, text} of edits) {
    if (kind === 'line' && files.has(from))
      files.set(from, files.get(from).split('\n').toSpliced(at, 1, text).join('\n'));
    if (kind === 'add' && isFree(to)) files.set(to, `${text}\n`);
    if (kind === 'delete') files.delete(from);
    if (kind === 'rename') move(from, to);
    if (kind === 'folder') for (const own of [...files.keys()]) move(own, own.replace(/^src/, to));
  }
  return files;
}

/** A repository with a commit of FILES, and a way to commit other files on top of that. */
function workshop(fleet) {
  const git = (args, input = '') =>
    spawnSync('git', args, {cwd: fleet.repository, env: fleet.environment, encoding: 'utf8', input});
  const data = (text) => `data ${text.length}\n${text}\n`;
  let made = 0;
  function commit(files, parent) {
    const entries = [...files].map(([name, text]) => `M 100644 inline ${name}\n${data(text)}`).join('');
    const header = `commit refs/heads/c${(made += 1)}\ncommitter T <t@example.com> ${made} +0000\n${data('')}`;
    git(['fast-import', '--quiet'], `${header}${parent ? `from ${parent}\n` : ''}deleteall\n${entries}`);
    return fleet.git(['rev-parse', `c${made}`]);
  }
  const base = commit(edited([]));
  const side = (id, edits) => ({id, base, checkpoint: commit(edited(edits), base)});
  return {git, base, side, sweeper: new Sweeper(join(fleet.repository, '.git'), 'test')};
}

test('over random edits, the radar finds a conflict exactly where `git merge` does, in the same files', async () => {
  const {git, base, side, sweeper} = workshop(makeFleet());
  function byGitMerge(ours, theirs) {
    git(['checkout', '--force', '--detach', ours]);
    git(['clean', '-fd']);
    const {status} = git(['merge', '--no-commit', '--no-ff', theirs]);
    const files = git(['diff', '--name-only', '--diff-filter=U']).stdout.split('\n').slice(0, -1);
    git(['reset', '--hard']);
    return status === 0 ? [] : [[...new Set(files.map((file) => file.replace(/~.*/, '')))].sort()];
  }

  const seen = {clean: 0, conflicting: 0};
  const edits = fc.array(edit, {minLength: 1, maxLength: 3});
  const agrees = async (first, second) => {
    const [one, other] = [side('one', first), side('other', second)];
    const expected = byGitMerge(one.checkpoint, other.checkpoint);
    const found = async (sides, tip) => (await sweeper.sweep(sides, tip, () => true)).map(({files}) => files.sort());
    expect(await found([one, other], base)).toEqual(expected);
    expect(await found([other], one.checkpoint)).toEqual(expected);
    seen[expected.length > 0 ? 'conflicting' : 'clean'] += 1;
  };
  const movedFolder = [[{kind: 'folder', to: 'lib'}], [{kind: 'add', to: 'src/new.txt', text: 'x'}]];
  const fileOrFolder = [[{kind: 'add', to: 'new', text: 'x'}], [{kind: 'add', to: 'new/inner.txt', text: 'x'}]];
  await fc.assert(fc.asyncProperty(edits, edits, agrees), {
    seed: 1,
    numRuns: 80,
    examples: [movedFolder, fileOrFolder],
  });
  expect(Math.min(seen.clean, seen.conflicting)).toBeGreaterThan(10);
}, 180_000);

test('only pairs whose files overlap are merged, only when one has changed, and no object is left', async () => {
  const fleet = makeFleet();
  const {base, side, sweeper} = workshop(fleet);
  const inLine = (id, file, at) => side(id, [{kind: 'line', path: file, at, text: id}]);
  const sides = [
    inLine('one', 'a.txt', 0),
    inLine('two', 'a.txt', 4),
    inLine('three', 'a.txt', 8),
    inLine('far', 'b.txt', 0),
  ];
  const moved = inLine('three', 'a.txt', 4);
  const objects = () => readdirSync(join(fleet.repository, '.git/objects'), {recursive: true});
  const before = objects();
  const sweep = async (all) => [(await sweeper.sweep(all, base, () => true)).map(({ids}) => ids), sweeper.merges];

  expect(await sweep(sides)).toEqual([[], 3]);
  expect(await sweep(sides)).toEqual([[], 3]);
  expect(await sweep(sides.with(2, moved))).toEqual([[['two', 'three']], 5]);
  expect(objects()).toEqual(before);
});

test("neither summaries nor one agent's conflict with the target set two agents against each other", async () => {
  const fleet = makeFleet();
  fleet.commit({'lamp.txt': lines('lamp')});
  const work = (name, at) => ({'lamp.txt': lines('lamp', {[at]: name}), '.cacophony/agent/summary.md': name});
  await agentWithWork(fleet, 'early', {...work('early', 0), 'README.md': 'early\n'});
  fleet.commit({'README.md': 'operator\n'});
  await agentWithWork(fleet, 'late', work('late', 8));
  expect(await fleet.json(['agent', 'conflicts'])).toMatchObject([{names: ['early'], files: ['README.md']}]);
});
