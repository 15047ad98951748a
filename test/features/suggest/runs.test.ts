import {existsSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import which from 'which';
import {filesBelow} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {closedGate, overhearTmux} from '../../support/gate.ts';
import {send} from '../../support/http.ts';
import {newsOf} from '../../support/inbox.ts';
import {isAlive} from '../../support/processes.ts';
import {KEY, openCaco} from '../../support/screen.ts';
import {cacoItem, itemOf, script, suggested, tally, untilRun, withModel} from '../../support/suggest.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

async function fleetWith(makeItems, options = {}) {
  const fleet = newFleet(options);
  const model = await withModel(fleet);
  return {fleet, model, set: await suggested(fleet, model, makeItems(fleet))};
}

const start = (fleet, set, number = 1) => fleet.json(['suggest', 'run', set.uuid, String(number)]);
const sessionsOf = (fleet) => fleet.tmux('list-sessions', '-F', '#{session_name}').split('\n');

/** Each resolves to `ran`, or to the code of its error. */
function twentyOrders(fleet, set, ids = []) {
  const order = {set: set.uuid, item: set.suggestions[0].uuid, environment: fleet.environment};
  const orders = Array.from({length: 20}, (_, index) => fleet.client.call('suggest.run', order, ids[index]));
  return Promise.all(orders.map((each) => each.then(() => 'ran').catch((error) => error.body.code)));
}

describe('twenty simultaneous runs of one item run it once', () => {
  const ONE_WINS = ['ran', ...Array(19).fill('suggest_run_already_run')];

  test('with one daemon', async () => {
    const {fleet, set} = await fleetWith((each) => [script(tally(each).note)]);
    expect((await twentyOrders(fleet, set)).sort()).toEqual(ONE_WINS);
    await untilRun(fleet, set, 1, 'succeeded');
    expect(tally(fleet).count()).toBe(1);
  });

  const moments = {
    'before tmux is asked': (fleet, gate) => fleet.installScript('tmux', `${gate.wait}; exit 1`),
    'after the pane is made, and before that is stored': (fleet, gate) =>
      overhearTmux(fleet, `case "$line" in %[0-9]|%[0-9][0-9]) ${gate.wait};; esac`),
  };
  test.each(Object.keys(moments))('with the daemon killed %s', async (moment) => {
    const {fleet, set} = await fleetWith((each) => [script(tally(each).note)]);
    const gate = closedGate(fleet);
    const ids = Array.from({length: 20}, (_, index) => `order-${index}`);
    moments[moment](fleet, gate);
    const lost = twentyOrders(fleet, set, ids);
    await gate.reached();
    await fleet.killDaemon();
    fleet.installScript('tmux', `exec ${which.sync('tmux')} "$@"`);
    gate.open();
    expect(await lost).not.toContain('ran');

    await fleet.json(['daemon', 'start']);
    expect((await twentyOrders(fleet, set, ids)).sort()).toEqual(ONE_WINS);
    expect(new Set(await twentyOrders(fleet, set))).toEqual(new Set(['suggest_run_already_run']));
    await untilRun(fleet, set, 1, 'succeeded');
    expect([tally(fleet).count(), (await itemOf(fleet, set, 1)).run_count]).toEqual([1, 1]);
  });

  test('with the daemon and tmux both gone after the command has begun', async () => {
    const {fleet, set} = await fleetWith((each) => [script(`${tally(each).note}; exec cat`)]);
    const gate = closedGate(fleet);
    moments['after the pane is made, and before that is stored'](fleet, gate);
    const lost = twentyOrders(fleet, set);
    await gate.reached();
    await until('the command to begin', () => tally(fleet).count() === 1);
    await fleet.killDaemon();
    fleet.installScript('tmux', `exec ${which.sync('tmux')} "$@"`);
    gate.open();
    await lost;
    const server = fleet.tmux('display-message', '-p', '#{pid}');
    fleet.tmux('kill-server');
    await until('tmux to end', () => !isAlive(server));

    await fleet.json(['daemon', 'start']);
    await untilRun(fleet, set, 1, 'interrupted');
    expect(tally(fleet).count()).toBe(1);
  });
});

test('the deny list comes first, then validity, and neither uses the item up', async () => {
  const {fleet, set} = await fleetWith((each) => [
    script(`${tally(each).note}; git reset --hard`),
    cacoItem('agent dance'),
    script('echo fine'),
  ]);
  const order = (number) => send(fleet, `POST /suggest/${set.uuid}/items/${number}/run`);

  expect(set.suggestions[0].denied).toMatch(/hard reset/);
  expect(await order(1)).toMatchObject({status: 403, error: {code: 'suggest_run_denied_high_risk'}});
  expect(await order(2)).toMatchObject({status: 422, error: {code: 'suggest_item_invalid'}});
  expect([tally(fleet).count(), (await itemOf(fleet, set, 1)).run_count]).toEqual([0, 0]);
  expect(await newsOf(fleet, 'suggest.denied')).toHaveLength(1);

  await start(fleet, set, 3);
  fleet.configure('guard: {deny: [echo fine]}');
  expect(await order(3)).toMatchObject({status: 403, error: {code: 'suggest_run_denied_high_risk'}});
});

test("a run has a session of its own, the set's folder and the caller's variables, and keeps none of them", async () => {
  const {fleet, set} = await fleetWith(
    () => [script('echo "$PWD ${#API_KEY} [$TMUX$CACO_TOKEN]"; read -r; caco status')],
    {
      stateName: "it's a $state; folder",
    },
  );
  const env = {API_KEY: 'secret-of-the-run'};
  const run = await fleet.json(['suggest', 'run', set.uuid, '1'], {env, cwd: fleet.folder});
  expect(run).toMatchObject({status: 'running', number: 1, session: `caco-suggest-${set.suggestions[0].uuid}`});
  expect((await untilRun(fleet, set, 1, /\[/)).text).toBe(`${fleet.repository} 17 []`);
  expect(sessionsOf(fleet)).toContain(run.session);
  expect(Object.values(filesBelow(fleet.stateFolder)).join()).not.toContain(env.API_KEY);

  fleet.tmux('send-keys', '-t', `=${run.session}:`, 'Enter');
  expect((await untilRun(fleet, set, 1, 'succeeded')).text).toContain(fleet.stateFolder);
  expect(sessionsOf(fleet)).not.toContain(run.session);
});

test("the words of a caco item stay words, and a caco_action is its operation's command", async () => {
  const body = "$(touch pwned); `touch pwned` 'x' #{pid}";
  const args = ['agent.status.set', body, '--id', 'keeper'];
  const {fleet, set} = await fleetWith(() => [cacoItem('Note', {type: 'caco_action', args})]);
  await fleet.spawn('keeper');
  await fleet.json(['suggest', 'run', set.uuid, '1', '--wait']);
  expect((await fleet.agent('keeper')).note).toBe(body);
  expect(existsSync(join(fleet.repository, 'pwned'))).toBe(false);
});

test('a run outlives the daemon, and one that ends meanwhile keeps its output and exit code', async () => {
  const {fleet, set} = await fleetWith((each) => [script(`echo before; ${closedGate(each).wait}; echo after; exit 4`)]);
  const {log} = await start(fleet, set);
  await untilRun(fleet, set, 1, /before/);
  await fleet.json(['daemon', 'restart']);
  expect(await itemOf(fleet, set, 1)).toMatchObject({last_run_status: 'running'});

  await fleet.killDaemon();
  rmSync(join(fleet.folder, 'gate.closed'));
  await until('the command to end', () => existsSync(join(log, '../exit')));
  await fleet.json(['daemon', 'start']);
  expect(await untilRun(fleet, set, 1, 'failed')).toMatchObject({text: 'before\nafter', run: {exit_code: 4}});
});

test('`suggest attach` watches a run and types into it, and leaving it ends nothing', async () => {
  const {fleet, set} = await fleetWith(() => [script('read -rp "Name? " name; echo "Hello $name"; read -r')]);
  await start(fleet, set);
  const screen = openCaco(fleet, ['suggest', 'attach', 'latest', '1']);
  await screen.shows('Name?');
  screen.press('keeper', KEY.enter);
  await screen.shows('Hello keeper');
  screen.press('\x11');
  await screen.exits();
  expect(await itemOf(fleet, set, 1)).toMatchObject({last_run_status: 'running'});
  expect(screen.text).toContain('It is running.');

  const again = openCaco(fleet, ['suggest', 'attach', 'latest', '1']);
  await again.shows('Hello keeper');
  again.press(KEY.enter);
  await again.exits();
  expect(again.text).toMatch(/Hello keeper\s+Succeeded/);
});

test('cancelling ends every process, also one that detached or ignores the signal, and keeps the output', async () => {
  const stubborn = `setsid sleep 600 & echo "pids $! $$ end"; trap '' TERM HUP; while :; do sleep 1; done`;
  const {fleet, set} = await fleetWith(() => [script(stubborn)]);
  await start(fleet, set);
  const pids = (await untilRun(fleet, set, 1, /end/)).text.match(/\d+/g);

  expect(await fleet.json(['suggest', 'cancel', set.uuid, '1'])).toMatchObject({status: 'cancelled'});
  expect(pids.filter(isAlive)).toEqual([]);
  expect((await untilRun(fleet, set, 1, 'cancelled')).text).toContain('pids');
  expect(await fleet.refusal(['suggest', 'cancel', set.uuid, '1'])).toMatchObject({code: 'suggest_run_ended'});
});

test('`caco down` cancels a run, and a closed terminal interrupts one; both keep what it printed', async () => {
  const {fleet, set} = await fleetWith(() => [script('echo one; exec cat'), script('echo two; exec cat')]);
  const first = await start(fleet, set, 1);
  await until('its output to be saved', () => existsSync(first.log) && readFileSync(first.log, 'utf8') === 'one\n');
  fleet.tmux('kill-session', '-t', `=${first.session}`);
  expect(await untilRun(fleet, set, 1, 'interrupted')).toMatchObject({text: 'one'});

  await start(fleet, set, 2);
  await untilRun(fleet, set, 2, /two/);
  await fleet.json(['restart']);
  expect(await untilRun(fleet, set, 2, 'cancelled')).toMatchObject({run: {reason: 'by `caco down`'}});
  expect((await untilRun(fleet, set, 2, 'cancelled')).text).toMatch(/^two/);
});

test('an item whose session could not be made is not used up', async () => {
  const {fleet, set} = await fleetWith((each) => [script(tally(each).note)]);
  fleet.installScript('tmux', 'echo no room >&2; exit 1');
  expect(await fleet.refusal(['suggest', 'run', set.uuid, '1'])).toMatchObject({code: 'host_unavailable'});
  expect(await itemOf(fleet, set, 1)).toMatchObject({run_count: 0});

  fleet.installScript('tmux', `exec ${which.sync('tmux')} "$@"`);
  await fleet.json(['suggest', 'run', set.uuid, '1', '--wait']);
  expect(tally(fleet).count()).toBe(1);
});

test('an edit is a new item, held to the same checks, and the original stays', async () => {
  const {fleet, set} = await fleetWith(() => [cacoItem('agent lst')]);
  const edit = (text) => fleet.json(['suggest', 'edit', set.uuid, '1', '--script', text]);

  const edited_from = set.suggestions[0].uuid;
  expect(await edit('caco agent list')).toMatchObject({number: 2, type: 'caco_cli', parse_valid: true, edited_from});
  expect(await edit('caco agent list --colour')).toMatchObject({parse_valid: false});
  expect(await edit('caco agent list | wc -l\r\npwd')).toMatchObject({
    type: 'bash',
    command: 'caco agent list | wc -l\npwd',
  });
  expect((await edit('git reset --hard')).denied).toMatch(/hard reset/);
  expect(await itemOf(fleet, set, 1)).toEqual(set.suggestions[0]);
  expect(await fleet.json(['suggest', 'run', set.uuid, '2', '--wait'])).toMatchObject({command: 'caco agent list'});
});

test('`suggest check` judges text from a flag or a file, and an unknown set or item is named', async () => {
  const {fleet, set} = await fleetWith(() => [script('true')]);
  const file = fleet.write('push.sh', '\ufeffgit push --force\r\n');
  expect(await fleet.json(['suggest', 'check', '--file', file])).toMatchObject({denied: true});
  expect(await fleet.json(['suggest', 'check', '--script', 'echo git push -f'])).toEqual({denied: false, reason: null});

  for (const args of [
    ['show', 'zzz'],
    ['run', set.uuid, '2'],
    ['logs', set.uuid, '1'],
    ['show', '../..'],
  ]) {
    expect(await fleet.refusal(['suggest', ...args])).toMatchObject({code: 'suggest_not_found', exitCode: 1});
  }
});
