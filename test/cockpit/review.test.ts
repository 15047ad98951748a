import {fleetMaker} from '../support/fleet.ts';
import {messagesOf} from '../support/inbox.ts';
import {editIn} from '../support/landing.ts';
import {KEY, openCockpit, pasted} from '../support/screen.ts';
import {until} from '../support/until.ts';

const newFleet = fleetMaker();

const lamp = (watts) => `const lens = 'fresnel';\nconst watts = ${watts};\nconst period = 10;\n`;
const commentsOf = (fleet, {id}) => fleet.client.call('review.list', {agent: id});
const newPaths = async (fleet, {id}) =>
  (await fleet.client.call('agent.diff', {agent: id, new: true})).files.map(({path}) => path);

async function playTurn(fleet, agent, files) {
  const turns = async () => (await fleet.client.call('agent.checkpoints', {agent: agent.id})).length;
  const before = await turns();
  await fleet.client.call('agent.status.set', {agent: agent.id, text: 'At it', activity: 'working'});
  editIn(fleet, agent, files);
  await fleet.client.call('agent.status.set', {agent: agent.id, text: 'Done', activity: 'idle'});
  await until('the turn to have a checkpoint', async () => (await turns()) > before);
}

test('an operator comments on lines, marks files as seen and sends the review, at 80x24', async () => {
  const fleet = newFleet();
  fleet.commit({'lamp.js': lamp(40)});
  const agent = await fleet.spawn('keeper');
  editIn(fleet, agent, {'lamp.js': lamp(60), 'notes.txt': 'Polish the lens\n'});
  const screen = await openCockpit(fleet, {columns: 80, rows: 24});

  screen.press('d');
  await screen.shows('Whole diff · 2 files changed +2 -1 · 0/2 seen', 'enter review');
  screen.press(KEY.enter, 'x');
  await screen.shows('Move to a comment to delete it');
  screen.press('}jjc');
  await screen.shows('Comment on lamp.js:2 (removed)', '> const watts = 40;');
  screen.press('Why not 40?', KEY.enter);
  await screen.shows(/- const watts = 40;.*\n.*┃ Why not 40\?/);
  screen.press('jjcToo', KEY.esc, 'c bright', KEY.enter);
  await screen.shows(/\+ const watts = 60;.*\n.*┃ Too bright/, 'C send 2 comments');
  expect(await commentsOf(fleet, agent)).toMatchObject([
    {path: 'lamp.js', line: 2, side: 'old', quote: 'const watts = 40;'},
    {path: 'lamp.js', line: 2, side: 'new', quote: 'const watts = 60;', body: 'Too bright'},
  ]);

  screen.press('kx');
  await screen.shows('Delete this comment?', '❯ Cancel');
  screen.press('y');
  await screen.drops('Why not 40?');
  screen.press(' ');
  await screen.shows('1/2 seen', '✓ lamp.js seen', /▌─ notes.txt/, 'lamp.js:2  const watts = 60;');
  expect(screen.has('fresnel')).toBe(false);

  // The diff stands still under the cursor, and a comment quotes the line that was shown.
  editIn(fleet, agent, {'lamp.js': lamp(75), 'notes.txt': 'Oil the gears\n'});
  await screen.shows('changed since: R refreshes', '+ Polish the lens');
  screen.press('jcWith what?', KEY.enter);
  await screen.shows('┃ With what?');
  screen.press('jc Soap?', KEY.enter);
  await screen.shows('┃ With what? Soap?');
  await screen.shows('C send 2 comments');
  screen.press('R');
  await screen.shows('0/2 seen', '+ Oil the gears', 'notes.txt:1  Polish the lens');

  screen.press('C');
  await screen.shows('Send 2 comments to keeper?');
  screen.press('m', 'Nearly there', KEY.enter);
  await screen.shows('keeper has 2 comments in its queue');
  await screen.drops('┃');
  const [{body}, ...others] = await messagesOf(fleet, agent);
  expect(body).toMatch(/Nearly there[^]*watts = 60;\nToo bright[^]*Polish the lens\nWith what\? Soap\?/);
  expect(others).toEqual([]);
});

test('the diff shows one turn or what is new, and only a diff that was opened counts as looked at', async () => {
  const fleet = newFleet();
  const [first, second] = [await fleet.spawn('first'), await fleet.spawn('second')];
  await playTurn(fleet, first, {'one.txt': 'one\n'});
  await playTurn(fleet, first, {});
  await playTurn(fleet, first, {'three.txt': 'three\n'});
  await playTurn(fleet, second, {'passed.txt': 'passed\n'});
  const screen = await openCockpit(fleet);

  screen.press('d');
  await screen.shows('Whole diff · 2 files changed');
  screen.press('t');
  await screen.shows('New since you looked · 2 files changed');
  screen.press('t');
  await screen.shows('Turn 3 of 3 · 1 file changed', '+ three');
  screen.press('<');
  await screen.shows('Turn 1 of 3 · 1 file changed', '+ one');
  screen.press('<');
  await screen.shows('No earlier turn of first has changed anything');
  expect(await newPaths(fleet, first)).toEqual(['one.txt', 'three.txt']);

  screen.press('j');
  await screen.shows('Whole diff', '+ passed');
  screen.press('k', 't');
  await screen.shows('Nothing has changed since you last looked');
  editIn(fleet, first, {'four.txt': 'four\n'});
  await screen.shows('New since you looked · 1 file changed', '+ four');

  screen.press(KEY.enter, 'q');
  await screen.exits();
  expect([await newPaths(fleet, first), await newPaths(fleet, second)]).toEqual([[], ['passed.txt']]);
});

test('side by side, binary, renamed and huge files read well, and F15: comments and names stay text', async () => {
  const fleet = newFleet();
  const hostile = 'z\x1b]0;hijacked\x07\x9b2J\u202e.txt';
  fleet.commit({'lamp.js': lamp(40), 'icon.png': Buffer.alloc(100), 'old.txt': 'The same words\n'});
  const agent = await fleet.spawn('keeper');
  fleet.git(['mv', 'old.txt', 'new.txt'], agent.checkout);
  const huge = Array.from({length: 3000}, (_, index) => `row ${index + 1}\n`).join('');
  editIn(fleet, agent, {'huge.csv': huge, 'icon.png': Buffer.alloc(2048), 'lamp.js': lamp(60), [hostile]: hostile});
  await fleet.client.call('review.comment', {agent: agent.id, path: hostile, line: 1, body: `Rename ${hostile}`});
  const screen = await openCockpit(fleet, {columns: 200, rows: 50});

  screen.press('d');
  await screen.shows('a huge file, not loaded: 3000 changed lines', 'a binary file, 100 B → 2.0 KiB');
  await screen.shows('old.txt → new.txt', 'renamed, and not changed', '┃ Rename z');
  await screen.click('const watts = 60;');
  screen.press('h', 'c', pasted(`Keep ${hostile}`), KEY.enter);
  await screen.shows(/- const watts = 40; +│ +2 \+ const watts = 60;.*\n.*┃ Keep z/);
  expect((await commentsOf(fleet, agent))[0]).toMatchObject({path: 'lamp.js', side: 'old', line: 2});

  screen.press('gjc', 'Too large', KEY.enter);
  await screen.shows(/icon.png:1 +\(a binary file\).*\n.*┃ Too large/);
  screen.press('}j');
  await screen.shows('enter load');
  screen.press(KEY.enter);
  await screen.shows('+ row 1');
  screen.press('/row 2999', KEY.enter, KEY.esc, 'c');
  await screen.shows('Comment on huge.csv:2999');
  screen.press(KEY.esc, 'C');
  await screen.shows('Send 3 comments');
  expect(screen.output).not.toMatch(/\x1b\][05]|\x1bP|[\x80-\x9f\u202e\x07]/);
});
