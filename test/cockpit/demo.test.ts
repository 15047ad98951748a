import {fleetMaker} from '../support/fleet.ts';
import {KEY, openScreen} from '../support/screen.ts';

const newFleet = fleetMaker();

test('the demo shows a landing, the radar and a comment, and an agent that resolves a conflict and lands', async () => {
  const fleet = newFleet();
  const screen = openScreen(fleet, ['caco', 'demo'], {cwd: fleet.home, columns: 160, rows: 45});
  await screen.shows('⚠ write-readme', '⚠ describe-data');
  await screen.shows(/landed [\da-f]{7}/);

  screen.press('/', 'write-readme', KEY.enter, 'd');
  await screen.shows('Say which Node version it needs.');
  screen.press('L');
  await screen.shows('node check.js', 'Land and end');
  screen.press(KEY.enter);
  await screen.shows(/write-readme landed [\da-f]{7} on main/);

  screen.press(KEY.esc, KEY.esc, '/', 'describe-data', KEY.enter);
  await screen.shows('⚠ main');
  screen.press('L');
  await screen.shows('Land and end');
  screen.press(KEY.enter);
  await screen.shows('Resolve README.md');
  await screen.shows(/describe-data landed [\da-f]{7} on main/);

  screen.press('q');
  expect(await screen.exits()).toMatchObject({exitCode: 0});
}, 180_000);

test('in the demo, 5 suggests an answer, a resume and a landing, and each of them works', async () => {
  const fleet = newFleet();
  const screen = openScreen(fleet, ['caco', 'demo'], {cwd: fleet.home, columns: 160, rows: 45});
  await screen.shows('5 suggests what to do', 'Inbox (1)', /fetch-tides +failed/, '⚠ write-readme', '⚠ describe-data');
  screen.press('5');
  await screen.shows('from rules', /Answer fix-login +ready/, /Resume fetch-tides +ready/, /Land write-readme +ready/);

  /** An item that is chosen as soon as it comes up always asks first. */
  async function run(name) {
    screen.press('/', name, KEY.enter, KEY.esc, KEY.enter);
    await screen.shows(`Run “${name}”?`);
    screen.press('y');
  }

  await run('Resume fetch-tides');
  await screen.shows(/Resume fetch-tides +succeeded/);
  await run('Answer fix-login');
  await screen.shows('1. Yes', 'Your answer', 'leaves the run');
  screen.press('1', KEY.enter);
  await screen.shows('fix-login was answered', 'The run has ended');
  screen.press(KEY.esc);
  await run('Land write-readme');
  await screen.shows(/Land write-readme +succeeded/, /write-readme landed [\da-f]{7} on main/);

  screen.press('1', '/', 'fetch-tides', KEY.enter);
  await screen.shows(/[\da-f]{7} Add the times of high water/);
  screen.press('q');
  expect(await screen.exits()).toMatchObject({exitCode: 0});
}, 180_000);

test("in the demo, 4 shows a team that passes beads on, rejects one, and waits for a landing's approval", async () => {
  const fleet = newFleet();
  const screen = openScreen(fleet, ['caco', 'demo'], {cwd: fleet.home, columns: 200, rows: 50});
  await screen.shows('4 Board (4)');
  screen.press('4');
  await screen.shows('harbour', '▌Refuse a boat', /‖ waits for bd-/, '● running developer');
  const history = ['dev → test', 'tester test fail', 'test → dev: node check.js fails', /dev → test[^]*dev → test/];
  for (const event of [...history, 'tester test pass', 'reviewer approval']) await screen.shows(event);
  await screen.shows('in verified', 'y to approval');
  screen.press('y');
  await screen.shows('y approve');
  screen.press('y', '4');
  await screen.shows('closed 1', /▌✓ .*[\da-f]{7}/);

  screen.press('q');
  expect(await screen.exits()).toMatchObject({exitCode: 0});
}, 180_000);

test('in the demo, a parent answers a child, takes its work, has a worker verify it, and sleeps', async () => {
  const fleet = newFleet();
  const screen = openScreen(fleet, ['caco', 'demo'], {cwd: fleet.home, columns: 160, rows: 60});
  await screen.shows('light-codes');
  screen.press(':light-codes', KEY.enter, 'p');
  await screen.shows('[ ] Check the lamps', /├ find-uses/, /write-codes/);
  await screen.shows('[x] Have the codes written', 'done · ok · taken');
  await screen.shows('[x] Have them verified', 'Gave South Point its code', /waits for +a timer/);
  screen.press('jj');
  await screen.shows('The stations have light codes.', /answered: agent light-codes: Short codes/);

  screen.press('q');
  expect(await screen.exits()).toMatchObject({exitCode: 0});
}, 180_000);
