import {existsSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {statesOf} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {send} from '../../support/http.ts';
import {cacoItem, itemOf, replyOf, script, suggested, tally, untilRun, withModel} from '../../support/suggest.ts';

const newFleet = fleetMaker();

const run = (set, number) => ['suggest', 'run', set.uuid, set.suggestions[number - 1].uuid, '--wait'];

test('1: suggesting, showing, resuming, editing and checking run nothing', async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  await fleet.spawn('keeper');
  const {note, count} = tally(fleet);
  const forged = {uuid: 'mine', run_count: 7, last_run_status: 'running', auto_run: true};
  const set = await suggested(fleet, model, [script(note, forged), cacoItem('agent stop keeper')]);

  for (const args of [['list'], ['show'], ['resume'], ['edit', 'latest', '1', '--script', note]]) {
    await fleet.json(['suggest', ...args]);
  }
  await fleet.json(['suggest', 'check', '--script', `x=$(${note})`]);
  await fleet.json(['daemon', 'restart']);

  expect(set.suggestions[0]).toMatchObject({run_count: 0, last_run_at: null, last_run_status: null});
  expect(set.suggestions[0].uuid).toMatch(/^[\da-f-]{36}$/);
  expect([count(), await statesOf(fleet)]).toEqual([0, {keeper: 'running'}]);
  expect(existsSync(join(fleet.stateFolder, 'suggest', set.uuid, 'runs'))).toBe(false);

  await fleet.json(run(set, 1));
  await fleet.json(run(set, 2));
  expect([count(), await statesOf(fleet)]).toEqual([1, {keeper: 'stopped'}]);
});

test('2: an item runs once, even if it failed, unless it allows more', async () => {
  const fleet = newFleet();
  const [once, often] = [tally(fleet, 'once'), tally(fleet, 'often')];
  const items = [script(`${once.note}; exit 3`), script(`${often.note}; echo $$`, {allow_multiple_runs: true})];
  const set = await suggested(fleet, await withModel(fleet), items);

  expect(await fleet.refusal(run(set, 1))).toMatchObject({code: 'suggest_run_failed', run: {exit_code: 3}});
  const again = await send(fleet, `POST /suggest/${set.uuid}/items/${set.suggestions[0].uuid}/run`);
  expect(again).toMatchObject({status: 409, error: {code: 'suggest_run_already_run'}});

  const runs = [await fleet.json(run(set, 2)), await fleet.json(run(set, 2))];
  expect([once.count(), often.count()]).toEqual([1, 2]);
  expect(await itemOf(fleet, set, 2)).toMatchObject({
    ...{run_count: 2, last_run_at: runs[1].started_at, last_run_status: 'succeeded'},
  });
  const logs = (...flags) => fleet.json(['suggest', 'logs', set.uuid, '2', ...flags]);
  expect((await logs('--run', '1')).text).not.toBe((await logs()).text);
});

test('3: the commands read through the routes, and not from the files', async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  await fleet.json(['daemon', 'start']);
  model.reply(replyOf(script('echo seen')));
  const {data: set} = await send(fleet, 'POST /suggest', {body: {environment: fleet.environment}});
  const file = join(fleet.stateFolder, 'suggest', set.uuid, 'set.json');
  fleet.write(file, readFileSync(file, 'utf8').replaceAll('echo seen', 'echo planted'));

  expect(await fleet.json(['suggest', 'show', set.uuid])).toEqual(set);
  expect((await send(fleet, 'GET /suggest')).data).toEqual(await fleet.json(['suggest', 'list']));
  await fleet.json(run(set, 1));
  expect((await send(fleet, `GET /suggest/${set.uuid}/items/1/logs`)).data.text).toBe('seen');

  rmSync(file);
  expect((await fleet.json(['suggest', 'resume', set.uuid])).suggestions).toMatchObject([{run_count: 1}]);
});

test('4: a scope narrows the context, and never what may be suggested or run', async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  await fleet.spawn('keeper');
  await fleet.json(['agent', 'new', '--name', 'pilot', '--command', 'cat'], {cwd: fleet.makeRepository('harbour')});

  const set = await suggested(fleet, model, [cacoItem('agent stop pilot')], ['--scope', 'project:lighthouse']);
  await suggested(fleet, model, []);
  const [narrow, wide] = model.requests;
  expect(narrow.prompt).toContain('keeper');
  expect(narrow.prompt).not.toMatch(/pilot|harbour/);
  expect(wide.prompt).toMatch(/"pilot"/);
  expect(narrow.system).toBe(wide.system);

  expect(set).toMatchObject({scope: 'project:lighthouse', suggestions: [{parse_valid: true}]});
  await fleet.json(run(set, 1));
  expect(await statesOf(fleet)).toEqual({keeper: 'running', pilot: 'stopped'});
});

test('5: a set is kept under suggest/UUID, and is resumed after a kill with no new call to the model', async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  const set = await suggested(fleet, model, [script('echo first'), script('echo second')], ['--prompt', 'What now?']);
  await fleet.json(run(set, 1));
  await fleet.json(['suggest', 'dismiss', set.uuid, '2']);
  await fleet.killDaemon();

  const resumed = await fleet.json(['suggest', 'resume', set.uuid.slice(0, 8).toUpperCase()]);
  expect(resumed).toMatchObject({uuid: set.uuid, scope: 'global', prompt: 'What now?', created_at: set.created_at});
  expect(resumed.suggestions).toMatchObject([{last_run_status: 'succeeded'}, {dismissed: true}]);
  expect(model.requests).toHaveLength(1);

  const folder = join(fleet.stateFolder, 'suggest', set.uuid);
  expect(JSON.parse(readFileSync(join(folder, 'set.json'), 'utf8'))).toEqual(resumed);
  const {log} = (await untilRun(fleet, set, 1, 'succeeded')).run;
  expect(log).toBe(join(folder, 'runs', set.suggestions[0].uuid, '1', 'output.log'));
  expect(readFileSync(log, 'utf8')).toBe('first\n');
});
