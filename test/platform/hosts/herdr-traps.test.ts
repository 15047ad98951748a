import {once} from 'node:events';
import {connect} from 'node:net';
import {join} from 'node:path';
import {createInterface} from 'node:readline';
import {callHerdr} from '../../../src/platform/hosts/herdr/api.ts';
import {UnansweredError} from '../../../src/platform/hosts/staged-files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {installHerdr, SCHEMA, schemaViolations} from '../../support/herdr.ts';
import {herdrHost, launch, launchRecorder, runsOn, type, untilShown, untilText} from '../../support/hosts.ts';
import {isAlive} from '../../support/processes.ts';
import {openScreen} from '../../support/screen.ts';
import {until} from '../../support/until.ts';

// Each story first springs a trap of Herdr's by hand, to show that the stand-in has it, and then takes the host past it.
const newFleet = fleetMaker();

let fleet, herdr, host;
beforeEach(async () => {
  fleet = newFleet({parent: '/tmp'});
  herdr = installHerdr(fleet);
  host = herdrHost(fleet, herdr);
  await herdr.start();
});

const paneOf = async (handle) => (await herdr.panes()).find(({terminal_id: id}) => id === handle.pane);
const run = ({pane_id: id}, text) => herdr.call('pane.send_input', {pane_id: id, text, keys: ['enter']});

test('framing: one request a connection, no ID on a bad one, and no word about a long one', async () => {
  const ping = '{"id":"a","method":"ping","params":{}}\n';
  const connection = connect(herdr.socket).setEncoding('utf8');
  connection.write(ping + ping);
  expect((await connection.toArray()).join('').match(/pong/g)).toHaveLength(1);
  for (const bad of ['not json\n', '{"id":"a","method":"ping"}\n', '{"id":"a","method":"pane.run","params":{}}\n']) {
    expect(JSON.parse(await herdr.send(bad))).toMatchObject({id: '', error: {code: 'invalid_request'}});
  }
  const text = 'x'.repeat(1024 * 1024);
  expect(await herdr.send(`${JSON.stringify({id: 'a', method: 'ping', params: {text}})}\n`)).toBeUndefined();

  await expect(callHerdr(herdr.socket, 'pane.send_text', {pane_id: 'w1:p1', text})).rejects.toThrow('over 1 MiB');
  await expect(callHerdr(herdr.socket, 'pane.get', {pane_id: 'w9:p9'})).rejects.toMatchObject({code: 'pane_not_found'});
});

test('a server that hangs is unknown and not dead, and text whose reply is lost is not sent again', async () => {
  const {pane, upTo} = await launchRecorder(fleet, host, 'one');
  process.kill(herdr.pid, 'SIGSTOP');
  expect(await host.survey().finally(() => process.kill(herdr.pid, 'SIGCONT'))).toMatchObject({kind: 'unknown'});

  await herdr.call('ui.lose_reply', {method: 'pane.send_text'});
  await expect(type(host, pane, 'once')).rejects.toThrow(UnansweredError);
  expect([await host.isStaged('typed'), herdrHost(fleet, herdr).isInDoubt('typed')]).toEqual([false, true]);
  await expect(host.paste(pane, 'typed', {bracketed: false})).rejects.toThrow('Nothing is staged');
  await host.press(pane, 'Enter');
  expect(await upTo('\r')).toBe('once\r');

  await herdr.call('ui.lose_reply', {method: 'layout.apply'});
  await expect(launch(host, 'two', 'echo first; exec cat')).rejects.toThrow(UnansweredError);
  await untilShown(host, await launch(host, 'two', 'echo second; exec cat'), 'first');
});

test('1: a missing folder becomes the home folder, so no launch depends on one', async () => {
  expect((await herdr.open('mine', {cwd: join(fleet.folder, 'missing')})).cwd).toBe(fleet.home);
  await untilShown(host, await launch(host, 'one', 'echo "in $PWD."; exec cat'), 'in /.');
});

test('2: a pane vanishes with its process, and tells no exit code', async () => {
  const subscriptions = [{type: 'pane.exited'}, {type: 'workspace.closed'}];
  const connection = connect(herdr.socket);
  connection.write(`${JSON.stringify({id: 'a', method: 'events.subscribe', params: {subscriptions}})}\n`);
  const lines = [];
  await once(
    createInterface({input: connection}).on('line', (line) => lines.push(JSON.parse(line))),
    'line',
  );
  await run(await herdr.open('mine'), 'exit 3');
  await until('the workspace to go', async () => (await herdr.labels()).length === 0);
  await once(connection.end(), 'close');
  expect(lines.slice(1)).toEqual([
    {event: 'pane_exited', data: {type: 'pane_exited', pane_id: 'w1:p1', workspace_id: 'w1'}},
  ]);

  const pane = await launch(host, 'brief', 'exit 3');
  await until('the pane to go', async () => (await runsOn(host)).length === 0);
  await host.close(pane);
  expect(await herdr.labels()).toEqual([]);
});

test('3: a restart brings back labels with new shells, which are taken for no run and get no keys', async () => {
  const mine = await herdr.open('mine');
  const report = {source: 'test', agent: 'echo', state: 'idle', agent_session_id: 'abc'};
  await herdr.call('pane.report_agent', {pane_id: mine.pane_id, ...report});
  const inside = herdrHost(fleet, herdr, {HERDR_SOCKET_PATH: join(fleet.folder, 'outer.sock')});
  const pane = await launch(inside, 'one', 'echo "it reports to ${HERDR_SOCKET_PATH:-nobody}"; exec cat');
  await untilShown(host, pane, 'it reports to nobody');
  const {pane_id: id, label} = await paneOf(pane);

  await herdr.stop();
  await herdr.start();
  expect((await herdr.panes())[1]).toMatchObject({pane_id: id, label});
  await until('Herdr to resume its own', async () => (await herdr.screenOf(mine)).includes('--resume abc'));
  expect([await runsOn(host), await runsOn(herdrHost(fleet, herdr), [['one', pane]])]).toEqual([[], []]);
  await expect(type(host, pane, 'rm notes\r')).rejects.toThrow('the pane has gone');

  // Where Caco starts the server itself, it clears its restored shells away.
  await herdr.stop();
  await launch(host, 'two', 'exec cat');
  expect(await herdr.labels()).toEqual(['mine', 'caco-two']);
});

test("4: a closed workspace's ID goes to someone else's, which is left alone", async () => {
  await herdr.open('mine');
  const pane = await launch(host, 'one', 'exec cat');
  const {workspace_id: id} = await paneOf(pane);
  await herdr.call('workspace.close', {workspace_id: '2'});
  await herdr.stop();
  await herdr.start();
  expect((await herdr.open('also mine')).workspace_id).toBe(id);

  await host.close(pane);
  expect(await herdr.labels()).toEqual(['mine', 'also mine']);
});

test('5: the first workspace gets the focus unasked, and no launch takes it from another', async () => {
  const focused = async () => (await herdr.workspaces()).filter(({focused}) => focused).map(({label}) => label);
  const first = await launchRecorder(fleet, host, 'first');
  expect(await focused()).toEqual(['caco-first']);
  const second = await launchRecorder(fleet, host, 'second');
  await herdr.open('mine', {focus: true});
  await launch(host, 'third', 'exec cat');
  expect(await focused()).toEqual(['mine']);

  await type(host, second.pane, 'two');
  await type(host, first.pane, 'one');
  expect([await first.upTo('one'), await second.upTo('two')]).toEqual(['one', 'two']);
});

test('6: closing kills at once, fails the second time and takes a worktree group along', async () => {
  const mine = await herdr.open('mine');
  await run(mine, `trap '' HUP TERM; echo $$ >'${fleet.folder}/pid'`);
  const pid = Number(await untilText(join(fleet.folder, 'pid'), '\n'));
  await herdr.call('ui.add_worktree', {workspace_id: mine.workspace_id, label: 'my worktree'});
  await herdr.call('workspace.close', {workspace_id: mine.workspace_id});
  await until('its shell to die', () => !isAlive(pid));
  expect(await herdr.labels()).toEqual([]);
  await expect(herdr.call('workspace.close', {workspace_id: mine.workspace_id})).rejects.toThrow('workspace_not_found');

  const [plain, parent] = [await launch(host, 'plain', 'exec cat'), await launch(host, 'parent', 'read line')];
  await herdr.call('ui.add_worktree', {workspace_id: (await paneOf(parent)).workspace_id, label: 'my worktree'});
  for (const pane of [plain, plain, parent]) await host.close(pane);
  await host.press(parent, 'Enter');
  await until('only the worktree to be left', async () => (await herdr.labels()).join() === 'my worktree');
});

test('7: with no revision, stripping or terminal device, the host still finds output, plain text and the mode', async () => {
  const pane = await launch(host, 'one', String.raw`read line; stty raw; printf '\033[31mred\033[0m'; exec cat`);
  const outputAt = async () => (await host.survey()).panes.get('one').outputAt;
  const before = await outputAt();
  await until('the next second', () => Date.now() / 1000 >= before + 1);
  await host.press(pane, 'Enter');
  await untilShown(host, pane, 'red');

  const {pane_id: id} = await paneOf(pane);
  const {read} = await herdr.call('pane.read', {pane_id: id, source: 'visible', format: 'ansi', strip_ansi: true});
  expect(read).toMatchObject({revision: 0, text: expect.stringContaining('\x1b[')});
  expect((await herdr.call('pane.process_info', {pane_id: id})).process_info.tty).toBeUndefined();

  expect(await outputAt()).toBeGreaterThan(before);
  expect(await host.capture(pane, {history: 0})).toBe('\nred');
  expect(await host.inputPoint(pane)).toMatchObject({isLineMode: false});
});

test('8: reading plain history scrolls a full-screen program, and no read of the host does', async () => {
  const {pane, upTo} = await launchRecorder(fleet, host, 'one', '\\033[?1049h\\033[?1000h');
  await Promise.all([host.capture(pane, {history: 10_000}), host.survey(), host.inputPoint(pane)]);
  await type(host, pane, 'read');
  expect(await upTo('read')).toBe('read');

  await herdr.call('pane.read', {pane_id: (await paneOf(pane)).pane_id, source: 'recent'});
  expect(await upTo('M')).toBe('read\x1b[<64;1;1M');
});

test('9: a call with no ID goes to the focus, and a pane that is moved or renamed is followed and closed alone', async () => {
  const mine = await herdr.open('mine');
  const {pane, upTo} = await launchRecorder(fleet, host, 'one');
  expect((await herdr.call('pane.process_info')).process_info.pane_id).toBe(mine.pane_id);

  const before = await paneOf(pane);
  await herdr.call('ui.move', {pane_id: before.pane_id, workspace_id: mine.workspace_id});
  expect((await paneOf(pane)).pane_id).not.toBe(before.pane_id);
  await type(host, pane, 'moved');
  expect([await upTo('moved'), await runsOn(herdrHost(fleet, herdr))]).toEqual(['moved', ['one']]);

  await herdr.call('ui.rename', {workspace_id: mine.workspace_id, label: 'renamed'});
  expect([await runsOn(host), await runsOn(herdrHost(fleet, herdr), [['one', pane]])]).toEqual([['one'], ['one']]);
  await host.close(pane);
  expect((await herdr.panes()).map(({terminal_id: id}) => id)).toEqual([mine.terminal_id]);
});

test('of two terminals that show one pane, the second watches until it types', async () => {
  const {pane, upTo} = await launchRecorder(fleet, host, 'one');
  const {program, args} = host.attachCommand(pane);
  const screens = [];
  for (const rows of [20, 30])
    await screens[screens.push(openScreen(fleet, [program, ...args], {rows})) - 1].shows('listening');
  const rows = async () => (await paneOf(pane)).scroll.viewport_rows;
  expect(await rows()).toBe(20);

  screens[1].press('second');
  await upTo('second');
  expect(await rows()).toBe(30);
  await until('the first to take it back', async () => (await rows()) === 20 || screens[0].press('.'));
  expect(screens.map(({exit}) => exit)).toEqual([undefined, undefined]);
});

(SCHEMA ? test : test.skip)("Herdr's schema refuses a request and a reply that lack a field", async () => {
  const call = {
    request: {id: 'caco', method: 'pane.get', params: {}},
    reply: {id: 'caco', result: {type: 'pane_info'}},
  };
  expect(await schemaViolations([call])).toHaveLength(2);
});
