import {installClaude} from '../support/claude-stand-in.ts';
import {fleetMaker} from '../support/fleet.ts';
import {configureProject, editIn} from '../support/landing.ts';
import {KEY, openCockpit} from '../support/screen.ts';

const newFleet = fleetMaker();

test('rivals are started from the form, checked, read and landed with keys', async () => {
  const fleet = newFleet();
  installClaude(fleet);
  configureProject(fleet, {integration: {check: 'echo "the door is $(cat door.txt)"; grep -q red door.txt'}});
  const screen = await openCockpit(fleet, {columns: 80, rows: 24});
  await screen.shows(/Claude Code +found/);

  screen.press('n', 'Paint the door', KEY.shiftTab, 'claude:haiku', KEY.enter);
  const blue = await fleet.untilAgent('claude2-paint-door', 'running');
  const red = await fleet.untilAgent('claude-paint-door', 'running');
  editIn(fleet, red, {'door.txt': 'red\n'});
  editIn(fleet, blue, {'door.txt': 'blue\n', 'brush.txt': 'wet\n'});

  await screen.shows('= compare');
  screen.press('=');
  await screen.shows('claude:haiku', 'not run', /· +\+1 -0 +brush\.txt/);
  screen.press('c');
  await screen.shows('✓ passed', '✗ failed', 'exited with code 1');
  screen.press(KEY.down, KEY.down, KEY.enter, 'l');
  await screen.shows('the door is blue');

  screen.press('q', '=');
  await screen.shows('✓ passed');
  screen.press(KEY.down, KEY.enter, 'L');
  await screen.shows('❯ Cancel', 'Commit, land and discard claude2-paint-door');
  screen.press('y');
  await fleet.untilAgent(blue.id, 'discarded');
  expect(fleet.git(['show', 'main:door.txt'])).toBe('red');
});
