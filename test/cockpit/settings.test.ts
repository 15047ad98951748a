import {fleetMaker} from '../support/fleet.ts';
import {openCockpit} from '../support/screen.ts';

const newFleet = fleetMaker();

test('keys and colours follow the config while the cockpit is open, and a bad edit is shown', async () => {
  const fleet = newFleet();
  await fleet.spawn('alpha');
  const screen = await openCockpit(fleet, {env: {COLORTERM: 'truecolor'}});
  await screen.shows('U pause');

  fleet.configure('cockpit:\n  keys: {pause: Ctrl-P}\n  colors: {good: "#102030"}\n  mouse: false\n');
  await screen.shows('ctrl+p pause');
  const {x, y} = await screen.locate('● live');
  expect(screen.cell(x, y).getFgColor()).toBe(0x102030);
  expect(screen.terminal.modes.mouseTrackingMode).toBe('none');
  screen.press('\x10');
  await fleet.untilAgent('alpha', 'paused');

  fleet.configure('cockpit:\n  theme: neon\n');
  await screen.shows('config.yaml has errors', 'config.yaml:2: cockpit.theme', 'ctrl+p unpause');
});

test('`config validate` names a key setting that the cockpit would ignore', async () => {
  const fleet = newFleet();
  fleet.configure('cockpit: {keys: {paws: p, stop: hyper+x}}');
  const {message} = await fleet.refusal(['config', 'validate', '--strict']);
  expect(message).toMatch(/cockpit.keys.paws: there is no such action\n.*"hyper\+x" is not a key/);
});

test('with NO_COLOR, states and changes read without any colour', async () => {
  const fleet = newFleet();
  await fleet.spawn('alpha', 'echo "# Beacon" >README.md; exit 1');
  const screen = await openCockpit(fleet, {env: {NO_COLOR: '1'}});
  screen.press('d');
  await screen.shows(/✗ alpha +failed/, '- # Lighthouse', '+ # Beacon');
  expect(screen.output).not.toMatch(/\x1b\[([\d;]*;)?([349]\d|10\d)(;[\d;]*)?m/);
});

test('a wide diff is side by side, with the changed words tinted over the terminal background', async () => {
  const fleet = newFleet();
  fleet.commit({'lamp.js': 'const watts = 40;\n'});
  await fleet.spawn('alpha', 'echo "const watts = 60;" >lamp.js');
  const screen = await openCockpit(fleet, {columns: 200, env: {COLORTERM: 'truecolor'}});
  screen.press('\x1b]11;rgb:ffff/ffff/ffff\x07', 'd');
  await screen.shows(/- const watts = 40; +│ +1 \+ const watts = 60;/);

  const {x, y} = await screen.locate('const watts = 60');
  const [keyword, name, number] = [x, x + 6, x + 14].map((column) => screen.cell(column, y));
  expect(keyword.getFgColor()).not.toBe(name.getFgColor());
  expect([name.isBgRGB(), number.isBgRGB()]).toEqual([true, true]);
  expect(number.getBgColor()).not.toBe(name.getBgColor());
});
