import {chmodSync, lstatSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import fc from 'fast-check';
import {fleetMaker} from '../../support/fleet.ts';
import {playTurn, rewind, workOf} from './support.ts';

const newFleet = fleetMaker();
const TURNS = 6;

/** Few enough that the same name becomes a file, a link and a folder in turn. */
const path = fc.constantFrom(
  ...['README.md', 'lamp', 'lamp/wick', 'lamp/oil/can', 'run.sh', '-rf', 'é "a"\n*.txt', ':b'],
);
const content = fc.oneof(fc.uint8Array({maxLength: 40}), fc.constantFrom('', 'one\r\ntwo\r\n', 'no line end'));
const step = fc.oneof(
  {weight: 4, arbitrary: fc.record({write: path, content, mode: fc.constantFrom(0o644, 0o755)})},
  {weight: 2, arbitrary: fc.record({link: path, to: fc.constantFrom('README.md', 'nowhere', '../beside')})},
  {weight: 2, arbitrary: fc.record({remove: path})},
  fc.record({flipMode: path}),
  fc.record({move: path, to: fc.constantFrom('moved', 'moved too')}),
  fc.record({git: fc.constantFrom(['add', '--all'], ['commit', '--all', '--allow-empty', '--message=A step'])}),
);

/** Nothing, unless only real folders lead to it. */
function lookAt(folder, name) {
  if (name !== '.' && !lookAt(folder, dirname(name))?.isDirectory()) return undefined;
  return lstatSync(join(folder, name), {throwIfNoEntry: false});
}

function remove(folder, name) {
  if (lookAt(folder, name)) rmSync(join(folder, name), {recursive: true});
}

function makeRoom(folder, name) {
  if (dirname(name) !== '.' && !lookAt(folder, dirname(name))?.isDirectory())
    mkdirSync(makeRoom(folder, dirname(name)));
  remove(folder, name);
  return join(folder, name);
}

function take(fleet, folder, {write, content, mode, link, to, remove: gone, flipMode, move, git}) {
  const found = (name) => name && lookAt(folder, name);
  if (write) writeFileSync(makeRoom(folder, write), content, {mode});
  if (link) symlinkSync(to, makeRoom(folder, link));
  if (gone) remove(folder, gone);
  if (found(flipMode)?.isFile()) chmodSync(join(folder, flipMode), found(flipMode).mode ^ 0o111);
  if (found(move)) renameSync(join(folder, move), makeRoom(folder, to));
  if (git) fleet.git(git, folder);
}

test.each([
  ['clone', 1],
  ['worktree', 2],
  ['full', 3],
])('whatever an agent does in a %s, a rewind to any turn has exactly the files of that turn', async (type, seed) => {
  const fleet = newFleet();
  fleet.commit({'lamp/wick': 'wick\n', 'run.sh': 'echo\n'});
  const keeper = await fleet.spawn('keeper', 'exec cat', ['--checkout-type', type]);
  const turns = fc.sample(fc.array(step, {minLength: 8, maxLength: 14}), {seed, numRuns: TURNS});

  const kept = [];
  for (const steps of turns) {
    await playTurn(fleet, keeper, kept.length + 1, () => steps.forEach((one) => take(fleet, keeper.checkout, one)));
    kept.push(workOf(fleet, keeper));
  }

  for (const [index, {files, head}] of kept.entries()) {
    const order = {agent: keeper.id, decision_point_id: `turn-${index + 1}`, sync: true};
    const {successor} = await fleet.client.call('decision-point.rewind', order);
    const found = workOf(fleet, successor);
    expect([successor.checkout_type, found.head, found.files]).toEqual([type, head, files]);
  }
  expect(workOf(fleet, keeper)).toEqual(kept.at(-1));
});

test('a turn that only deleted many files is rewound to without them, though a restore after a crash has them', async () => {
  const fleet = newFleet();
  fleet.commit(Object.fromEntries([...Array(20).keys()].map((number) => [`old/${number}`, `${number}\n`])));
  const agent = await fleet.spawn('keeper');
  await playTurn(fleet, agent, 1, () => rmSync(join(agent.checkout, 'old'), {recursive: true}));

  const {successor} = await rewind(fleet, agent, 'turn-1');
  expect(workOf(fleet, successor)).toEqual(workOf(fleet, agent));

  process.kill(agent.pid, 'SIGKILL');
  await fleet.untilAgent(agent.id, 'failed');
  rmSync(agent.checkout, {recursive: true});
  await fleet.json(['agent', 'restore', agent.id]);
  expect(workOf(fleet, agent).status).toBe('');
});
