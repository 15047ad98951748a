import {existsSync, readdirSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {typeLine} from '../../support/agents.ts';
import {readText} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {messagesOf} from '../../support/inbox.ts';
import {editIn} from '../../support/landing.ts';
import {idleLookalike, installLookalike, untilNotes} from '../../support/lookalike.ts';
import {until} from '../../support/until.ts';

const makeFleet = fleetMaker();
const checkpointsOf = (fleet) => fleet.client.call('agent.checkpoints', {agent: 'keeper'});
const untilCheckpoints = (fleet, amount) =>
  until(`${amount} checkpoints`, async () => (await checkpointsOf(fleet)).length >= amount);
const pathsIn = async (fleet, ...flags) =>
  (await fleet.json(['agent', 'diff', 'keeper', ...flags])).files.map(({path}) => path);

test('each turn ends with a checkpoint, and a turn that merges the target shows only its own work', async () => {
  const fleet = installLookalike(makeFleet());
  const agent = await idleLookalike(fleet, 'keeper');
  await untilCheckpoints(fleet, 1);
  async function takeTurn(number, work) {
    work();
    await fleet.client.call('msg.send', {agent: 'keeper', body: 'Go on'});
    await untilCheckpoints(fleet, number);
  }
  await takeTurn(2, () => fleet.commit({'lamp.txt': 'dim\n'}, agent.checkout));
  await fleet.json(['review', 'seen', 'keeper']);
  fleet.commit({'theirs.txt': 'x\n'});
  await fleet.json(['agent', 'conflicts']);
  await takeTurn(3, () => {
    fleet.git(['pull', '--rebase', 'origin', 'main'], agent.checkout);
    editIn(fleet, agent, {'lens.txt': 'clean\n'});
  });
  editIn(fleet, agent, {'later.txt': 'x\n'});

  expect((await checkpointsOf(fleet)).map(({turn, changes}) => [turn, changes.files])).toEqual([
    [1, 0],
    [2, 1],
    [3, 1],
  ]);
  expect([await pathsIn(fleet, '--turn', '2'), await pathsIn(fleet, '--turn', '3')]).toEqual([
    ['lamp.txt'],
    ['lens.txt'],
  ]);
  expect(await pathsIn(fleet, '--new')).toEqual(['later.txt', 'lens.txt']);
  expect(await pathsIn(fleet)).toEqual(['lamp.txt', 'later.txt', 'lens.txt']);
  expect(await fleet.refusal(['agent', 'diff', 'keeper', '--turn', '4'])).toMatchObject({code: 'checkpoint_not_found'});
});

test.each([
  [20, {}, true],
  [19, {}, false],
  [20, {'more.txt': 'x\n'}, false],
])(
  'before a crash, deleting %i files with the edits %j is refused as a checkpoint: %s',
  async (amount, edits, isRefused) => {
    const fleet = makeFleet();
    fleet.commit(Object.fromEntries([...Array(amount).keys()].map((number) => [`src/${number}`, `${number}\n`])));
    const agent = await fleet.spawn('keeper', 'read -r _; exit 1');
    editIn(fleet, agent, {'draft.txt': 'half\n'});
    await fleet.json(['agent', 'diff', 'keeper']);
    for (const path of ['src', 'draft.txt']) rmSync(join(agent.checkout, path), {recursive: true});
    editIn(fleet, agent, edits);
    typeLine(fleet, agent, '');

    const {warnings} = await fleet.untilAgent('keeper', 'failed');
    expect([warnings.length, existsSync(join(agent.checkout, 'src'))]).toEqual([Number(isRefused), false]);
    expect(await checkpointsOf(fleet)).toMatchObject([{reason: 'failed', turn: null}]);

    rmSync(agent.checkout, {recursive: true});
    await fleet.json(['agent', 'restore', 'keeper']);
    const restored = readdirSync(agent.checkout);
    expect([restored.includes('src'), restored.includes('draft.txt')]).toEqual([isRefused, isRefused]);
  },
);

test('a mark lasts until its file changes, and binary, renamed and huge files each have their place', async () => {
  const fleet = makeFleet();
  fleet.commit({'old.txt': 'a\nb\nc\nd\n', 'gone.txt': 'x\n'});
  const agent = await fleet.spawn('keeper');
  for (const path of ['old.txt', 'gone.txt']) rmSync(join(agent.checkout, path));
  editIn(fleet, agent, {
    '[a]*.lock': 'line\n'.repeat(3000),
    'lens.png': '\0\0\0',
    'new.txt': 'a\nb\nc\nd\n',
    'z.txt': 'z\n',
  });

  const {files, patch} = await fleet.json(['agent', 'diff', 'keeper', '--skip-huge']);
  expect(files).toMatchObject([
    {path: '[a]*.lock', skipped: true, added: 3000},
    {path: 'gone.txt', bytes: null, old_bytes: 2},
    {path: 'lens.png', binary: true, bytes: 3},
    {path: 'new.txt', old_path: 'old.txt', status: 'renamed'},
    {path: 'z.txt', skipped: false},
  ]);
  expect([patch.includes('+line'), patch.includes('+z\n')]).toEqual([false, true]);
  const one = async (path) => (await fleet.json(['agent', 'diff', 'keeper', '--path', path])).patch;
  expect((await one('[a]*.lock')).match(/^\+\w/gm)).toHaveLength(3000);
  expect(await one('new.txt')).toContain('rename from old.txt');

  const mark = (...paths) => ['review', 'seen', 'keeper', ...paths.flatMap((path) => ['--path', path])];
  expect((await fleet.json(mark('z.txt', 'gone.txt', 'lens.png'))).unseen).toEqual(['[a]*.lock', 'new.txt']);
  expect(await fleet.refusal(mark('README.md'))).toMatchObject({code: 'file_not_found'});
  editIn(fleet, agent, {'z.txt': 'zz\n'});
  expect((await fleet.json([...mark('lens.png'), '--undo'])).seen).toEqual(['gone.txt']);
  expect((await fleet.run(['agent', 'diff', 'keeper', '--summary-only'])).stdout).toMatch(
    /gone.txt +seen\n.*\n.*old.txt → new.txt/,
  );
});

test('comments outlive the daemon and go as one message, with the lines that they are about', async () => {
  const fleet = installLookalike(makeFleet());
  const agent = await idleLookalike(fleet, 'keeper');
  editIn(fleet, agent, {'README.md': '# Beacon\r\nIt shines.\r\n'});
  const comment = (line, body, ...flags) => [
    'review',
    'comment',
    'keeper',
    '--path',
    'README.md',
    '--line',
    line,
    '--body',
    body,
    ...flags,
  ];
  await fleet.json(comment('2', 'How far? \x1b[201~'));
  await fleet.json(comment('1', 'Keep the name', '--side', 'old'));
  await fleet.json(['review', 'remove', (await fleet.json(comment('1', 'Never mind'))).id]);
  expect((await fleet.refusal(comment('3', 'Where?'))).message).toBe('README.md has 2 lines, so there is no line 3');

  await fleet.killDaemon();
  expect(await fleet.json(['agent', 'status', 'keeper'])).toMatchObject({comments: 2});
  await fleet.json(['review', 'send', 'keeper', '--body', 'Nearly there.']);
  expect((await untilNotes(agent, 'prompt', 2))[1]).toContain(
    'Nearly there.\n\nREADME.md, line 1 before you removed it\n> # Lighthouse\nKeep the name\n\nREADME.md:2\n> It shines.\nHow far?',
  );
  expect([(await messagesOf(fleet, agent)).length, await fleet.json(['review', 'list', 'keeper'])]).toEqual([1, []]);
  expect(readText(agent.checkout, 'README.md')).toBe('# Beacon\r\nIt shines.\r\n');
});

test('comments that did not reach their agent wait again', async () => {
  const fleet = makeFleet();
  await fleet.spawn('keeper');
  await fleet.json(['review', 'comment', 'keeper', '--path', 'README.md', '--line', '1', '--body', 'Say more']);
  await fleet.json(['agent', 'pause', 'keeper']);
  await fleet.json(['review', 'send', 'keeper']);
  await fleet.json(['agent', 'stop', 'keeper']);

  await fleet.untilAgent('keeper', ({comments}) => comments === 1);
  expect(await fleet.refusal(['review', 'send', 'keeper'])).toMatchObject({code: 'agent_invalid_state'});
  expect(await fleet.json(['review', 'list', 'keeper'])).toMatchObject([{body: 'Say more'}]);
});
