import {join} from 'node:path';
import {DatabaseSync} from '@photostructure/sqlite';
import {statesOf} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {agentWithWork, configureProject, editIn} from '../../support/landing.ts';
import {filesIn, rewind} from './support.ts';

const newFleet = fleetMaker();
const HANDOFF = ['agent', 'wip-handoff', 'keeper'];

/** Every row but the answers to requests, and every file of the agents and the repositories, git's own included. */
function worldOf(fleet, agent) {
  const store = new DatabaseSync(join(fleet.stateFolder, 'caco.db'), {readOnly: true});
  const tables = store.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'requests'").all();
  const rows = tables.map(({name}) => [name, JSON.stringify(store.prepare(`SELECT * FROM ${name}`).all())]);
  store.close();
  const files = Object.entries(filesIn(fleet.stateFolder, {except: /^(caco\.db|logs$|tmux-|.*\.sock$)/}));
  expect(files.map(([path]) => join(fleet.stateFolder, path))).toContain(join(agent.checkout, '.git/index'));
  return {rows: Object.fromEntries(rows), files: Object.fromEntries(files)};
}

test('dry runs describe the plan, and change no row, ref or file', async () => {
  const fleet = newFleet();
  configureProject(fleet, {remote: `file://${fleet.repository}`});
  fleet.write(join(fleet.stateFolder, 'profiles/reader.md'), '---\nname: reader\ndisallowedTools: Write\n---\nRead.\n');
  const keeper = await agentWithWork(fleet, 'keeper', {'lamp.txt': '1\n'}, ['--project', 'lighthouse']);
  const point = await fleet.json(['decision-point', 'capture', 'keeper', '--note', 'before the storm']);
  expect(point).toMatchObject({id: 'capture-1', summary: 'before the storm', changes: {files: 1}});

  // A daemon that has seen the agent at work would take a checkpoint of its own accord.
  await fleet.json(['agent', 'stop', 'keeper']);
  await fleet.json(['daemon', 'stop']);
  await fleet.json(['daemon', 'start']);
  await fleet.json(['agent', 'conflicts']);
  editIn(fleet, keeper, {'draft.txt': 'new\n', 'lamp.txt': '2\n'});
  fleet.commit({'news.txt': 'which a fetch would bring\n'});
  const before = worldOf(fleet, keeper);

  expect(await rewind(fleet, keeper, point.id, '--dry-run', '--profile', 'reader')).toMatchObject({
    ...{dry_run: true, successor: null, decision_point: {id: point.id}},
    plan: {name: 'keeper-2', profile: 'reader', head: point.head, uncommitted: []},
  });
  expect(await fleet.json([...HANDOFF, '--dry-run', '--type', 'codex', '--goal', 'Go on'])).toMatchObject({
    ...{dry_run: true, successor: null, decision_point: null},
    plan: {type: 'codex', head: point.head, uncommitted: ['draft.txt', 'lamp.txt']},
  });
  expect((await fleet.run([...HANDOFF, '--dry-run'])).stdout).toMatch(/nothing was changed[^]*draft\.txt, lamp\.txt/);
  expect(
    await fleet.refusal(['decision-point', 'rewind', 'keeper', '--decision-point-id=9', '--dry-run']),
  ).toMatchObject({
    code: 'decision_point_not_found',
  });
  expect(worldOf(fleet, keeper)).toEqual(before);
});

test('neither a dry run nor a refused handoff stops the agent', async () => {
  const fleet = newFleet();
  const keeper = await fleet.spawn('keeper');
  const code = async (...flags) => (await fleet.refusal([...HANDOFF, ...flags])).code;

  expect((await fleet.json([...HANDOFF, '--dry-run'])).plan.stops_original).toBe(true);
  expect((await fleet.json([...HANDOFF, '--dry-run', '--keep-running'])).plan.stops_original).toBe(false);
  expect(await code('--profile', 'nobody')).toBe('profile_not_found');
  expect(await code('--successor-name', 'keeper')).toBe('agent_name_taken');
  expect(await code('--type', 'claude')).toBe('invalid_request');

  expect(await statesOf(fleet)).toEqual({keeper: 'running'});
  expect(await fleet.agent('keeper')).toMatchObject({pid: keeper.pid, lineage: []});
  expect(await fleet.json(['agent', 'checkpoints', 'keeper'])).toEqual([]);
});
