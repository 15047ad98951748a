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
