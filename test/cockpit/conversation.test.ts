import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {fleetMaker} from '../support/fleet.ts';
import {dormantAgent, installPiStandIn, spawnHeadless} from '../support/headless.ts';
import {choicesOf} from '../support/inbox.ts';
import {notesOf} from '../support/lookalike.ts';
import {KEY, openCaco, openCockpit, pasted} from '../support/screen.ts';

const makeFleet = fleetMaker();
const newFleet = () => installPiStandIn(makeFleet());

test('an agent with no pane is a conversation: one types, answers, interrupts and runs commands in it', async () => {
  const fleet = newFleet();
  const keeper = await spawnHeadless(fleet, 'pico', 'keeper');
  const screen = await openCockpit(fleet);
  await screen.shows('› Keep watch', 'Done.', 'Enter, to type a message');
  screen.press('f');
  await screen.shows('has no pane to fork');

  screen.press(KEY.enter, 'run: echo it burns; touch lit', KEY.enter);
  await screen.shows('Allow this? echo it burns; touch lit');
  screen.press(KEY.enter);
  await screen.shows('Pick an answer with the arrows first');
  expect(await choicesOf(fleet)).toHaveLength(1);
  screen.press(KEY.down, KEY.enter);
  await screen.shows('● bash echo it burns; touch lit', '│ it burns');
  expect(existsSync(join(keeper.checkout, 'lit'))).toBe(true);

  screen.press('ask: Which colour?|Red|Green', KEY.enter);
  await screen.shows('? Which colour?', 'or type your own');
  screen.press('Deep violet', KEY.enter);
  await screen.shows('│ Deep violet');

  screen.press('hang: Half a thought', KEY.enter);
  await screen.shows(/ {3}Half a thought/, 'Working.');
  screen.press(pasted('Two\nlines'), KEY.enter);
  await screen.shows('Two lines (it is in the middle of a turn)');
  screen.press(KEY.esc);
  await screen.shows('The turn was interrupted.', '› Two');

  screen.press('/caco-help', KEY.enter);
  await screen.shows('/caco-choices-current');
  expect(notesOf(keeper, 'prompt').at(-1)).toMatch(/ Two\nlines$/);

  screen.press('A draft', KEY.leave, 'l');
  await screen.drops('A draft');
  screen.press(KEY.enter);
  await screen.shows('› A draft', 'ctrl+q');
});

test('attached to a dormant agent in a small terminal, a line wakes it', async () => {
  const fleet = newFleet();
  await dormantAgent(fleet, 'keeper');
  const screen = openCaco(fleet, ['agent', 'attach', 'keeper'], {columns: 80, rows: 24});
  await screen.shows('dormant', '› Keep watch', 'A message wakes it');

  screen.press('say: 灯台 is awake', KEY.enter);
  await screen.shows('› Keep watch', / {3}灯台 is awake/, 'A message wakes it');
  await fleet.json(['msg', 'send', 'keeper', '--body', 'say: From afar']);
  await screen.shows(/ {3}From afar/);
  screen.press(KEY.leave);
  expect(await screen.exits()).toMatchObject({exitCode: 0});
});
