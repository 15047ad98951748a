import {runToEnd} from '../support/agents.ts';
import {fleetMaker} from '../support/fleet.ts';
import {KEY, openCockpit} from '../support/screen.ts';
import {cacoItem, itemOf, replyOf, script, suggested, tally, withModel} from '../support/suggest.ts';
import {until} from '../support/until.ts';

const newFleet = fleetMaker();
const SMALL = {columns: 80, rows: 24};
const CLEAR_LINE = '\x15';

test('the operator reads a set, and only what is chosen, confirmed and allowed runs', async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  await fleet.spawn('keeper', 'echo the lamp is lit; exec cat');
  model.reply(
    replyOf(
      cacoItem('agent logs keeper', {name: 'Read keeper', reason: 'It has been quiet.'}),
      cacoItem('agent stop keeper', {name: 'Stop keeper'}),
      script('git push --force origin main', {name: 'Force it'}),
      cacoItem('agent levitate keeper', {name: 'Lift keeper'}),
    ),
  );
  const screen = await openCockpit(fleet, SMALL);
  screen.press('5');
  await screen.shows('Suggest (2)', /Read keeper +ready ││ It has been quiet\./, '$ caco agent logs keeper');

  // Keys that are typed ahead choose an item that nobody has read.
  screen.press('j', 'k', '1', '5', KEY.enter);
  await screen.shows('It has only just come up', '❯ Cancel');
  screen.press(KEY.enter);
  await screen.drops('❯ Cancel');
  const age = () => Number(/from smart · (\d+)s ago/.exec(screen.text)?.[1]);
  const ageAtFirst = age();
  await screen.until('time to read it', () => age() > ageAtFirst + 1);
  // An order starts the daemon, as a command does.
  await fleet.killDaemon();
  await screen.shows('daemon away');
  screen.press(KEY.enter);
  await screen.shows(/Read keeper +succeeded/, 'the lamp is lit');
  screen.press(KEY.enter);
  await screen.shows('it has run, and runs only once');

  screen.press('j', 'j');
  await screen.shows(/Force it +denied/, 'Denied: `git push');
  screen.press(KEY.enter);
  await screen.shows(/It cannot run: denied: .* force push/);
  screen.press('j', KEY.enter);
  await screen.shows(/Lift keeper +invalid/, 'Invalid: ', /It cannot run: invalid: .*levitate/);

  await fleet.json(['agent', 'pause', 'keeper']);
  screen.press('k', 'k');
  await screen.shows(/Stop keeper +changed/, 'Changed: keeper was running');
  screen.press(KEY.enter);
  await screen.shows('Run “Stop keeper”?', 'is now paused', 'It is destructive', '❯ Cancel');
  expect(await fleet.agent('keeper')).toMatchObject({state: 'paused'});
  screen.press('y');
  await screen.shows(/Stop keeper +succeeded/);
  expect(await fleet.agent('keeper')).toMatchObject({state: 'stopped'});
  const {suggestions} = await fleet.json(['suggest', 'show']);
  expect(suggestions.map(({run_count: runs}) => runs)).toEqual([1, 1, 0, 0]);
});

test('an item is dismissed, copied and edited, and its run is watched, typed into and cancelled', async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  const original = tally(fleet);
  const set = await suggested(fleet, model, [
    script('true', {name: 'Needless'}),
    script(original.note, {name: 'Greet'}),
  ]);
  const screen = await openCockpit(fleet);
  screen.press('5');
  await screen.shows('Suggest (2)', '$ true');

  screen.press('d');
  await screen.shows(/Needless +dismissed/, /▌○ Greet/, 'Suggest (1)', 'z undo');
  screen.press('z');
  await screen.shows(/▌○ Needless +ready/);
  screen.press('j', 'c');
  await screen.shows('Copied the command');
  expect(screen.output).toContain(`]52;c;${btoa(original.note)}`);

  screen.press('e', CLEAR_LINE, 'echo "$((6 * 7)) names?"; read name; echo "hello $name"; exec cat', KEY.enter);
  await screen.shows('Run “Edited: Greet”?');
  screen.press('y');
  await screen.shows(/Edited: Greet +running/, '42 names?', 'enter types into it');
  screen.press(KEY.enter, 'q5x', KEY.enter);
  await screen.shows('hello q5x', 'leaves the run');

  screen.press(KEY.leave, 'x');
  await screen.shows('❯ Let it run');
  screen.press('y');
  await screen.shows(/Edited: Greet +cancelled/, 'Output · cancelled', 'hello q5x');
  expect(await itemOf(fleet, set, 3)).toMatchObject({last_run_status: 'cancelled', run_count: 1});
  expect(original.count()).toBe(0);
});

test('a dismissal is undone also before the daemon has confirmed it', async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  const set = await suggested(fleet, model, [script('true', {name: 'Wanted'}), script('false', {name: 'Other'})]);
  const screen = await openCockpit(fleet);
  screen.press('5');
  await screen.shows('Suggest (2)', '$ true');

  // The copy shows that the cursor had moved on, so it is the undo that brings it back.
  screen.press('d', 'z', 'c');
  await screen.shows('Copied the command', /▌○ Wanted +ready/);
  expect(screen.output).toContain(`]52;c;${btoa('false')}`);
  expect(await itemOf(fleet, set, 1)).toMatchObject({dismissed: false});
});

test("control sequences from a model or a run never reach the operator's terminal", async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  const title = '\x1b]0;owned\x07';
  const item = script("printf '\\033]0;owned\\007%s\\n' $((6 * 7)) # a\u200bb", {name: `Odd${title}`, reason: title});
  await suggested(fleet, model, [item]);
  const screen = await openCockpit(fleet);
  screen.press('5');
  await screen.shows('Odd', 'a<U+200B>b');
  screen.press(KEY.enter);
  await screen.shows('Run “Odd');
  screen.press('y');
  await screen.shows('succeeded', '│ 42');
  expect(screen.output).not.toContain('\x1b]0;');
});

test('a failing model shows its error, Esc cancels an ask, and an earlier set can be reopened', async () => {
  const fleet = newFleet();
  const model = await withModel(fleet);
  model.reply({status: 401}, {fault: 'hang'}, replyOf(script('true', {name: 'First idea'})));
  const screen = await openCockpit(fleet, SMALL);
  screen.press('5');
  await screen.shows('Could not get suggestions', 'HTTP 401', 'DEMO_KEY');

  screen.press('r');
  await screen.shows('Asking smart…', 'esc cancels');
  await until('the model to be asked', () => model.requests.length === 2);
  screen.press(KEY.esc);
  await screen.shows('No suggestions yet');
  await until('the request to be dropped', () => model.requests[1].isClosed);

  screen.press('r');
  await screen.shows(/First idea +ready/);
  model.reply({status: 401}, replyOf(script('true', {name: 'Second idea'})));
  screen.press('p', 'the lamps', KEY.enter);
  await screen.shows('No new set', 'HTTP 401', /First idea +ready/);
  screen.press('r');
  await screen.shows(/Second idea +ready/, '“the lamps”');
  expect(model.requests.at(-1).prompt).toContain('the lamps');

  screen.press('b');
  await screen.shows('Sets of suggestions', 'First idea', 'enter open');
  screen.press('First', KEY.enter);
  await screen.shows(/First idea +ready/, 'there is a newer set');
  screen.press('>');
  await screen.shows(/Second idea +ready/);
  expect(model.requests).toHaveLength(5);
});

test('with no model, rules say so, and an empty list fills when there is something to do', async () => {
  const fleet = newFleet();
  const screen = await openCockpit(fleet, SMALL);
  screen.press('5');
  await screen.shows('from rules', 'To ask a model', 'Nothing to suggest');

  await runToEnd(fleet, 'scribe', 'echo note >notes.md');
  await screen.shows(/Land scribe +ready/, 'from rules');
  screen.press(KEY.enter);
  await screen.shows('It lands work on the target branch', '❯ Cancel');
  screen.press('y');
  await screen.shows(/Land scribe +succeeded/, /scribe landed [\da-f]{7} on main/, 'the fleet has moved on');
  expect(fleet.git(['show', 'main:notes.md'])).toBe('note');
});
