import {fleetMaker} from '../support/fleet.ts';
import {KEY, openCockpit} from '../support/screen.ts';

const newFleet = fleetMaker();

const selected = (name) => new RegExp(`▌. \\*?${name}`);
const states = async (fleet) => (await fleet.client.call('agent.list', {all: true})).map(({state}) => state);

async function fleetOf(...names) {
  const fleet = newFleet();
  for (const name of names) await fleet.spawn(name, `echo "this is ${name}"; exec cat`);
  return fleet;
}

test('rows are grouped by need, the selection follows its agent, and w finds the oldest wait', async () => {
  const fleet = await fleetOf('alpha', 'bravo', 'charlie');
  const screen = await openCockpit(fleet);
  await screen.shows(selected('alpha'), 'this is alpha');

  for (const agent of ['charlie', 'bravo']) {
    await fleet.client.call('agent.status.set', {agent, text: 'Which colour?', activity: 'asking'});
  }
  await screen.shows(/NEEDS YOU[^]*\? charlie[^]*\? bravo[^]*WORKING[^]*▌● alpha/, '2 need you');
  screen.press('w');
  await screen.shows(selected('charlie'), 'this is charlie', /waiting \d+s: Which colour\?/);
  screen.press('w');
  await screen.shows(selected('bravo'), 'this is bravo');
});

test('a bulk action touches the marked agents that the filter shows, and reports on each', async () => {
  const fleet = await fleetOf('login-form', 'login-api', 'search');
  await fleet.json(['agent', 'stop', 'login-api']);
  const screen = await openCockpit(fleet);

  screen.press('*', '/type:command login', KEY.enter);
  await screen.shows('2 marked');
  screen.press('U');
  await screen.shows('Pause: 1 of 2 done', '✓ login-form is paused', '· login-api is stopped');
  expect(await states(fleet)).toEqual(['paused', 'stopped', 'running']);
});

test('a discard asks first with Cancel selected, no digit answers it, and z undoes it', async () => {
  const fleet = await fleetOf('alpha', 'bravo');
  const screen = await openCockpit(fleet);

  screen.press('X');
  await screen.shows('Discard alpha?', '❯ Cancel');
  screen.press('2', KEY.enter, '  X');
  await screen.shows('Discard 2 agents?', 'bravo · running');
  expect(await states(fleet)).toEqual(['running', 'running']);

  screen.press('y');
  await screen.shows('Discard: 2 of 2 done. alpha is discarded. bravo is discarded');
  await screen.shows('No agents yet', 'z undo discard');
  screen.press('z');
  await screen.shows('Restore: 2 of 2 done');
  expect(await states(fleet)).toEqual(['stopped', 'stopped']);
});

test('an action that is unavailable says why', async () => {
  const fleet = await fleetOf('alpha');
  const screen = await openCockpit(fleet);
  screen.press('r');
  await screen.shows('! alpha is already running');
  screen.press('U');
  await screen.shows('PAUSED');
  screen.press(KEY.enter);
  await screen.shows('! alpha is paused, and takes no keys');
});

test('the zoomed table shows full IDs, and sorts by a key or a click', async () => {
  const fleet = await fleetOf('bravo', 'alpha');
  const {full_id: fullId} = await fleet.agent('alpha');
  const screen = await openCockpit(fleet);

  screen.press('+');
  await screen.shows(/ID +NAME +STATE↓ +TYPE +GOAL +NODE +AGE +DIFF/, new RegExp(`bravo.*\n.*${fullId} alpha`));
  screen.press('S', 'k', KEY.enter);
  await screen.shows('NAME↓', /alpha .*\n.* bravo /);
  await screen.click('NAME');
  await screen.shows('NAME↑', /bravo .*\n.* alpha /);
});

test('the mouse selects rows, tabs and views, and the palette finds agents and actions', async () => {
  const fleet = await fleetOf('alpha', 'bravo');
  const screen = await openCockpit(fleet);

  await screen.click('bravo');
  await screen.shows(selected('bravo'), 'this is bravo');
  await screen.click('Logs');
  await screen.shows('step launch_runtime');
  await screen.click('6 Feed');
  await screen.shows('Daemon 0.');

  screen.press(':alpha', KEY.enter);
  await screen.shows(selected('alpha'));
  screen.press(':pause', KEY.enter);
  await fleet.untilAgent('alpha', 'paused');
  screen.press('?');
  await screen.shows(/U +Pause or unpause/, '/ search');
  screen.press('/unpause', KEY.enter);
  await fleet.untilAgent('alpha', 'running');
});

test('the feed follows, pauses while it is scrolled, and filters', async () => {
  const fleet = await fleetOf('alpha');
  const say = (text) => fleet.client.call('agent.status.set', {agent: 'alpha', text});
  for (let index = 0; index < 30; index += 1) await say(`note ${index}`);
  const screen = await openCockpit(fleet, {columns: 80, rows: 24});

  screen.press('6');
  await screen.shows('following', 'note 29');
  screen.press('kk');
  await screen.drops('note 29');
  await say('the latest');
  await screen.shows('paused, 1 new');
  expect(screen.has('the latest')).toBe(false);

  screen.press('G');
  await screen.shows('following', 'the latest');
  screen.press('/kind:agent.created', KEY.enter);
  await screen.shows('alpha created');
  expect(screen.has('says:')).toBe(false);
});

test('s and e lend the terminal to a shell and an editor in the checkout', async () => {
  const fleet = await fleetOf('alpha');
  fleet.installScript('edit', 'echo "edited with $*" >edited.txt');
  const screen = await openCockpit(fleet, {env: {EDITOR: 'edit --wait', PS1: 'ready> '}});

  screen.press('s');
  await screen.shows('A shell in the checkout of alpha', 'ready>');
  screen.press('echo by hand >shell.txt; exit', KEY.enter);
  await screen.shows('● live');
  screen.press('d');
  await screen.shows('+ by hand');
  screen.press('e');
  await screen.shows('+ edited with --wait .');
});

test('long names keep the ends in which they differ, and the palette knows other words and guesses none', async () => {
  const fleet = await fleetOf(...[1, 2].map((number) => `a-name-that-is-far-too-long-for-its-column-${number}`));
  const screen = await openCockpit(fleet);
  await screen.shows(/a-name\S*…n-1 +running/, /a-name\S*…n-2 +running/);
  screen.press(':', 'merge');
  await screen.shows('Land the work');
  expect(screen.lines.join()).not.toContain('Mute');
});
