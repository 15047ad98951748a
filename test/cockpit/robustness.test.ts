import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {fleetMaker} from '../support/fleet.ts';
import {isAlive} from '../support/processes.ts';
import {KEY, openCockpit, openScreen} from '../support/screen.ts';

const newFleet = fleetMaker();

const WIDE_NAMES = ['灯台の鍵を直す灯台の鍵を直す灯台', '👩‍👩‍👧‍👦 family 👍🏽', 'नमस्ते क्षत्रिय दुनिया'];

/** The rows of an 80x24 screen that lack a panel's edge in the first or the last column. */
function brokenRows(screen) {
  const isEdge = (x, y) => '╭╮╰╯│'.includes(screen.cell(x, y).getChars() || ' ');
  return screen.lines.filter((_, y) => y >= 1 && y <= 21 && !(isEdge(0, y) && isEdge(79, y)));
}

test('A9: CJK, joined emoji and Devanagari leave the borders where they are', async () => {
  const fleet = newFleet();
  const text = WIDE_NAMES.join(' ').repeat(3);
  for (const name of WIDE_NAMES) {
    await fleet.spawn(name, 'echo "$CACO_GOAL" | tee 灯台.txt; echo printed; exec cat', ['--goal', text]);
  }
  const screen = await openCockpit(fleet, {columns: 80, rows: 24});

  const views = [
    ['', '1 of 3', 'printed'],
    ['j', '2 of 3', '─ 👩', 'printed'],
    ['j', '3 of 3', '─ न', 'printed'],
    ['d', '1 file changed'],
    ['l', 'printed'],
    ['x', '❯ Cancel'],
    [`n+`, 'NAME'],
    [`n${text}`, 'New agent', 'family'],
    [`${KEY.esc}6`, '─ Feed '],
  ];
  for (const [keys, ...signs] of views) {
    screen.press(keys);
    await screen.shows(...signs);
    await screen.until(`whole borders after ${keys}`, () => brokenRows(screen).length === 0);
    expect(screen.lines[0]).toMatch(/^ caco .*● live $/);
  }
});

test('F1: the cockpit shows that the daemon is away, keeps the pane live, and catches up', async () => {
  const fleet = newFleet();
  await fleet.spawn('echo', 'echo ready; while read -r line; do echo "heard $line"; done');
  const screen = await openCockpit(fleet);
  await screen.shows('ready');

  await fleet.killDaemon();
  await screen.shows(/daemon away, data \d+s old/, /echo +running/);
  screen.press(KEY.enter, 'anyone', KEY.enter, KEY.leave);
  await screen.shows('heard anyone', /data [1-9]\d*s old/);
  await expect(fleet.agent('echo')).rejects.toMatchObject({body: {code: 'daemon_not_running'}});

  screen.press('4');
  await screen.shows('─ Board ', 'The daemon is away.');
  screen.press('1', 'i');
  await screen.shows('Start it with `caco daemon start`.');
  screen.press(KEY.esc);

  await fleet.spawn('newcomer');
  await screen.shows('● live', /newcomer +running/, 'heard anyone');
});

test("F15: control sequences in output, goals and file names never reach the operator's terminal", async () => {
  const fleet = newFleet();
  const hostile = '\x1b]52;c;c3RvbGVu\x07\x1b]0;hijacked\x07\x1bP$qm\x1b\\\x9b2J\u202eend';
  const command =
    'printf %s "$CACO_GOAL" | tee "$CACO_GOAL"; caco agent status set "$CACO_GOAL" >/dev/null; echo printed; exec cat';
  await fleet.spawn('hostile', command, ['--goal', hostile]);
  const screen = await openCockpit(fleet);

  const views = [
    ['', 'printed'],
    ['d', '1 file changed'],
    ['l', 'Start-up'],
    ['+', 'GOAL'],
    ['6', 'says:'],
  ];
  for (const [keys, sign] of views) {
    screen.press(keys);
    await screen.shows(sign);
  }
  expect(screen.output).not.toMatch(/\x1b\][05]|\x1bP|[\x80-\x9f\u202e\x07]/);
});

test.each([
  ['q', (screen) => screen.press('q')],
  ['Ctrl+C', (screen) => screen.press('\x03')],
  ['SIGTERM', (_, pid) => process.kill(pid, 'SIGTERM')],
])('the terminal is restored after %s', async (_, end) => {
  const fleet = newFleet();
  const pidFile = join(fleet.folder, 'pid');
  const script = `echo "before $(stty -g | wc -c)"; old=$(stty -g); sh -c 'echo $$ >${pidFile}; exec caco'; [ "$old" = "$(stty -g)" ] && echo restored`;
  const screen = openScreen(fleet, ['/bin/sh', '-c', script]);
  await screen.shows('● live');

  end(screen, Number(readFileSync(pidFile, 'utf8')));
  await screen.shows('before', 'restored');
  const modes = {bracketedPasteMode: false, mouseTrackingMode: 'none', wraparoundMode: true, sendFocusMode: false};
  expect(screen.terminal.modes).toMatchObject(modes);
});

test('it draws under CI=true, says when the terminal is too small, and recovers', async () => {
  const fleet = newFleet();
  await fleet.spawn('keeper', 'echo ready; exec cat');
  const screen = await openCockpit(fleet, {env: {CI: 'true'}});

  screen.resize(30, 8);
  await screen.shows('40x16');
  screen.resize(250, 60);
  await screen.shows('ready', /keeper +running/);
  await screen.until('the frame to grow', () => screen.cell(249, 55).getChars() === '╯');
});

test('the demo runs scripted agents that really commit, one answered from the Inbox and one remediated, and leaves nothing behind', async () => {
  const fleet = newFleet();
  const screen = openScreen(fleet, ['caco', 'demo'], {cwd: fleet.home});
  await screen.shows('the agents are scripted', 'NEEDS YOU', 'READY TO REVIEW');
  await screen.shows(/fix-login +waiting/, /fetch-tides +failed/);

  screen.press('/', 'fetch-tides', KEY.enter, KEY.esc, 'w');
  await screen.shows('FAIL test/login.js', 'pass test/login.js', 'Commit the fix? [Y/n]');
  screen.press('2');
  await screen.shows('Commit the fix?', '❯ Yes');
  // The options may have come only now, and an Enter so soon after a change is held back. Opening the view anew is not one.
  screen.press('1', '2', KEY.enter, '1');
  await screen.shows(/[\da-f]{7} Ignore letter case in addresses/);

  screen.press('/', 'add-station', KEY.enter, 'i');
  await screen.shows('frozen, nudge: queued a nudge', 'READY TO REVIEW');
  screen.press(KEY.esc, KEY.esc);
  screen.press('n', 'Count the gulls', KEY.enter);
  await screen.shows('+ - Count the gulls');

  screen.press('6', '/', 'kind:project', KEY.enter);
  await screen.shows('project lighthouse added');
  const [folder] = /\S*caco-demo-\w+/.exec(screen.text);
  const agents = await fleet.json(['agent', 'list'], {env: {CACOPHONY_DIR: join(folder, 'state')}});
  screen.press('q');
  expect(await screen.exits()).toMatchObject({exitCode: 0});
  // Children and driven turns come and go, so only the agents that stay are named.
  const live = agents.filter(({pid}) => pid);
  const staying = ['fix-login', 'search-stations', 'add-station', 'write-readme', 'describe-data'];
  expect(live.map(({name}) => name)).toEqual(expect.arrayContaining(staying));
  expect(live.filter(({pid}) => isAlive(pid))).toEqual([]);
  expect([folder, fleet.stateFolder].filter(existsSync)).toEqual([]);
});
