import {fleetMaker} from '../support/fleet.ts';
import {KEY, openScreen} from '../support/screen.ts';
import {replyOf, script, withModel} from '../support/suggest.ts';

const newFleet = fleetMaker();

/** Runs a command between two lines of a shell's output. */
function openBelowPrompt(fleet, command) {
  const text = `echo before; old=$(stty -g); ${command}; echo "status $?"; [ "$old" = "$(stty -g)" ] && echo restored`;
  return openScreen(fleet, ['/bin/sh', '-c', text], {columns: 80, rows: 24});
}

/** What is left on the screen and in the scrollback, once the terminal is as it was found. */
async function remainsOf(screen) {
  await screen.exits();
  const {modes, buffer} = screen.terminal;
  expect(modes).toMatchObject({bracketedPasteMode: false, wraparoundMode: true, sendFocusMode: false});
  expect(screen.output.match(/\?25[hl]/g).at(-1)).toBe('?25h');
  const lines = Array.from({length: buffer.active.length}, (_, y) => buffer.active.getLine(y).translateToString(true));
  return lines.join('\n').trimEnd().split('\n');
}

test('`caco suggest` picks below the prompt and leaves only a summary, from which `resume` goes on', async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  model.reply(replyOf(script('seq 41 42; exec cat', {name: 'Count', reason: 'To be sure.'})));
  const screen = openBelowPrompt(fleet, 'caco suggest');
  await screen.shows('before', /Count +ready ││ To be sure\./, '$ seq 41 42; exec cat');
  screen.press('1');
  await screen.shows('That works in the cockpit');
  screen.press(KEY.enter);
  await screen.shows('Run “Count”?');
  screen.press('y');
  await screen.shows(/Count +running/, '│ 42');
  screen.press('v', '/', '41', KEY.enter, 'y');
  await screen.shows('Copied 1 line');
  expect(screen.output).toContain(`]52;c;${btoa('41')}`);
  screen.press('q');

  const set = (await fleet.json(['suggest', 'show'])).uuid.slice(0, 8);
  expect(await remainsOf(screen)).toEqual([
    'before',
    '● running Count',
    '  $ seq 41 42; exec cat',
    `  To watch it: caco suggest attach ${set} 1`,
    `To go on: caco suggest resume ${set}`,
    'status 0',
    'restored',
  ]);

  const again = openBelowPrompt(fleet, `caco suggest resume ${set}`);
  await again.shows(/Count +running/, '│ 42');
  again.press(KEY.enter, '\x04');
  await again.shows('The run has ended');
  again.press(KEY.esc);
  await again.shows(/Count +succeeded/);
  again.press('\x03');
  expect((await remainsOf(again)).slice(2)).toEqual(['status 0', 'restored']);
  expect(model.requests).toHaveLength(1);
});

test('a failing model is an error of the command, and Esc gives up a slow one', async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  model.reply({status: 401}, {fault: 'hang'});
  expect(await remainsOf(openBelowPrompt(fleet, 'caco suggest'))).toEqual([
    'before',
    expect.stringContaining('HTTP 401'),
    expect.stringContaining('DEMO_KEY'),
    'status 1',
    'restored',
  ]);

  const screen = openBelowPrompt(fleet, 'caco suggest');
  await screen.shows('Asking smart…');
  screen.press(KEY.esc);
  expect(await remainsOf(screen)).toEqual(['before', 'Cancelled. Nothing ran.', 'status 0', 'restored']);
  expect(await fleet.json(['suggest', 'list'])).toEqual([]);
});
