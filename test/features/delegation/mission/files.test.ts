import {existsSync, mkdirSync, readdirSync, rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {changesOf} from '../../../support/agents.ts';
import {filesBelow, readText} from '../../../support/files.ts';
import {SHOWS_TOKEN} from '../../../support/delegation.ts';
import {fleetMaker} from '../../../support/fleet.ts';
import {inside, journalOf, missionFile, writeMission} from './support.ts';

const newFleet = fleetMaker();

const FILES = {'goal.md': '# Light', 'plan.md': '1. Trim', 'notes/lens.md': '# Lens', 'memory/index.md': 'Tides'};
const orchestrate = (fleet, flags = []) =>
  fleet.spawn('keeper', SHOWS_TOKEN, ['--orchestrate', '--goal', 'Light the lamp', ...flags]);
const statusOf = (fleet, {id}) => fleet.client.call('agi.status', {agent: id});

function expectFiles(agent, files = FILES) {
  expect(filesBelow(missionFile(agent))).toMatchObject(files);
  expect(journalOf(agent)).toEqual(['Light the lamp']);
}

test.each(['clone', 'worktree'])(
  'in a %s the files stay out of the diff, and come back when they are lost',
  async (type) => {
    const fleet = newFleet();
    const agent = await orchestrate(fleet, ['--checkout-type', type]);
    writeMission(fleet, agent, {...FILES, '.runtime/agents/hello/trace.log': '1 began', 'agents/scout.md': 'Scout'});
    expect(await changesOf(fleet, agent)).toEqual({'.pi/agi/agents/scout.md': 'added'});

    fleet.git(['clean', '-fdx'], agent.checkout);
    writeMission(fleet, agent, {'plan.md': 'Written since'});
    expect(fleet.git(['status', '--porcelain'], agent.checkout)).toBe('');
    expect(await changesOf(fleet, agent)).toEqual({});
    expectFiles(agent, {...FILES, 'plan.md': 'Written since'});

    rmSync(missionFile(agent, 'notes/lens.md'));
    await fleet.client.call('agent.discard', {agent: agent.id});
    rmSync(agent.checkout, {recursive: true});
    await fleet.killDaemon();
    await fleet.json(['agi', 'edit', agent.id, '--file', 'goal', '--text', 'Edited with no checkout']);
    await fleet.client.call('agent.restore', {agent: agent.id});
    expect(await fleet.client.call('agent.resume', {agent: agent.id})).toMatchObject({mission: {status: 'on'}});
    expectFiles(agent, {'goal.md': 'Edited with no checkout', 'plan.md': 'Written since'});
    expect(existsSync(missionFile(agent, 'notes/lens.md'))).toBe(false);
    expect(await changesOf(fleet, agent)).toEqual({});
  },
);

test('successors get the mode and the files, which outlast a landing and a prune and never reach the target', async () => {
  const fleet = newFleet();
  const first = await orchestrate(fleet);
  writeMission(fleet, first, FILES);

  await fleet.json(['agent', 'recreate', 'keeper']);
  const second = await fleet.untilAgent('keeper', ({id, state}) => id !== first.id && state === 'running');
  expectFiles(second);

  writeMission(fleet, second, {'plan.md': '2. Light'});
  fleet.write(join(second.checkout, 'lamp.txt'), 'Lit');
  const {successor: third} = await fleet.json(['agent', 'wip-handoff', second.id]);
  expect(third.mission).toEqual({status: 'on', worker: null, wait: null, note: null});
  expectFiles(third, {...FILES, 'plan.md': '2. Light'});

  await fleet.json(['agent', 'complete', third.id, '--commit', '--wait']);
  await fleet.untilAgent(third.id, 'completed');
  expect(fleet.git(['ls-tree', '-r', '--name-only', 'main']).split('\n')).toEqual(['README.md', 'lamp.txt']);
  expect((await fleet.json(['prune', 'run'])).removed).toContain(third.id);
  expect(await statusOf(fleet, third)).toMatchObject({plan: {text: '2. Light'}, notes: [{heading: 'Lens'}]});
});

test('the operator reads and edits the files, and the orchestrator archives all but its memory', async () => {
  const fleet = newFleet();
  const agent = await orchestrate(fleet);
  const asAgent = await inside(agent);
  expect(await fleet.json(['agi', 'archive'], asAgent)).toEqual({folder: null, archived: []});
  writeMission(fleet, agent, {...FILES, 'memory/tides.md': '# Ti\x1b]0;x\x07des', '.runtime/agents/a/trace.log': '1'});

  const {goal} = await statusOf(fleet, agent);
  const edit = ['agi', 'edit', 'keeper', '--file', 'goal', '--version', goal.version];
  await fleet.json([...edit, '--from', '-'], {input: '\ufeff# Relight\r\n'});
  expect(await fleet.refusal([...edit, '--text', 'Stale'])).toMatchObject({
    code: 'mission_file_changed',
    current: {text: '# Relight\n'},
  });
  const tooLong = {input: 'x'.repeat(256 * 1024 + 1)};
  expect(await fleet.refusal([...edit, '--from', '-'], tooLong)).toMatchObject({code: 'invalid_request'});
  expect((await fleet.run(['agi', 'status', 'keeper'])).stdout).toMatch(
    /^mode +on$.*^goal +# Relight$.*^notes +notes\/lens.md: Lens$.*^memories +memory\/tides.md: Tides$/ms,
  );

  const {folder, archived} = await fleet.json(['agi', 'archive'], asAgent);
  expect(archived).toEqual(['goal.md', 'notes', 'plan.md']);
  expect(filesBelow(folder)).toEqual({'goal.md': '# Relight\n', 'plan.md': '1. Trim', 'notes/lens.md': '# Lens'});
  expect(await statusOf(fleet, agent)).toMatchObject({goal: {text: ''}, plan: {text: ''}, notes: []});
  expectFiles(agent, {'memory/index.md': 'Tides', '.runtime/agents/a/trace.log': '1'});
  expect(await changesOf(fleet, agent)).toEqual({});
});

test("where the repository has a link for .pi, nothing is written through it, and Caco's copy serves", async () => {
  const fleet = newFleet();
  const outside = join(fleet.folder, 'outside');
  mkdirSync(outside);
  symlinkSync(outside, join(fleet.repository, '.pi'));
  fleet.commit({});

  const agent = await orchestrate(fleet);
  await fleet.json(['agi', 'edit', 'keeper', '--file', 'plan', '--text', 'Carry on']);
  const {folder} = await statusOf(fleet, agent);
  expect(readText(folder, 'user-requests.md')).toContain('Light the lamp');
  expect((await fleet.json(['agi', 'context', 'keeper'])).text).toMatch(new RegExp(`${folder}.*Carry on$`, 's'));
  expect((await fleet.agent('keeper')).warnings).toEqual([expect.stringContaining('in the way of .pi/agi')]);
  expect(readdirSync(outside)).toEqual([]);
});
