import {untilResult} from '../support/agents.ts';
import {fleetMaker} from '../support/fleet.ts';
import {choicesOf, messagesOf, untilChoices} from '../support/inbox.ts';
import {
  idleLookalike,
  installLookalike,
  notesOf,
  pressIn,
  setProvider,
  spawnLookalike,
  untilNotes,
} from '../support/lookalike.ts';
import {KEY, openCockpit, pasted} from '../support/screen.ts';

const makeFleet = fleetMaker();
const newFleet = () => installLookalike(makeFleet());
const SMALL = {columns: 80, rows: 24};

async function askers(fleet, goals) {
  const agents = [];
  for (const [name, goal] of Object.entries(goals)) {
    agents.push(await spawnLookalike(fleet, name, goal));
    await untilChoices(fleet, agents.length);
  }
  return agents;
}

test('identical prompts are one row and one answer, and `y` answers for one agent alone', async () => {
  const fleet = newFleet();
  const [one, two, three, odd] = await askers(fleet, {
    one: 'run: npm test',
    two: 'run: npm test',
    three: 'run: npm test',
    odd: 'run: rm -r src',
  });
  const screen = await openCockpit(fleet, SMALL);
  await screen.shows('Inbox (4)', 'NEEDS YOU', 'y answer');

  screen.press('y');
  await screen.shows('only for 1 agent', 'npm test', '❯ Allow');
  screen.press(KEY.down, KEY.enter);
  await screen.shows('Answered one: Deny', 'NEEDS YOU');

  screen.press('2');
  await screen.shows(/2 agents +npm test/, /odd +rm -r src/, 'one answer for 2 agents: two, three');
  screen.press(KEY.enter);
  await screen.shows('Answered 2 agents: Allow', 'Inbox (1)');
  expect([one, two, three, odd].map((agent) => notesOf(agent, 'ran').length)).toEqual([0, 1, 1, 0]);
});

test("commands that ask in the same words are told apart by what led up to it, and Enter gives the prompt's default", async () => {
  const fleet = newFleet();
  const ask = (what) =>
    `echo "About to drop ${what}"; printf 'Continue? [y/N] '; read a; echo "$a" >"$CACO_RESULT_DIR/a"; cat`;
  const agents = [];
  for (const what of ['production', 'staging', 'staging']) {
    agents.push(await fleet.spawn(`dropper-${agents.length}`, ask(what)));
    await untilChoices(fleet, agents.length);
  }
  const screen = await openCockpit(fleet);

  screen.press('2');
  await screen.shows(/dropper-0 +Continue/, /2 agents +Continue/, 'About to drop production', '❯ No');
  screen.press(KEY.enter);
  expect(await untilResult(agents[0], 'a')).toBe('n');
  await screen.shows('Inbox (2)', 'About to drop staging');
});

test('a question is answered in words that outlast Esc, and a rule is made, seen and revoked', async () => {
  const fleet = newFleet();
  const [curious] = await askers(fleet, {curious: 'choose: Which store?|SQLite|Postgres', tester: 'run: npm test'});
  const screen = await openCockpit(fleet);

  screen.press('2', KEY.down, KEY.down, KEY.enter, 'Flat');
  await screen.shows('Flat');
  screen.press(KEY.esc);
  await screen.drops('Flat');
  screen.press(KEY.enter, ' files', KEY.enter);
  expect(await untilNotes(curious, 'answer')).toEqual(['Flat files']);
  await screen.shows('Inbox (1)');
  screen.press('1', '2');
  await screen.click('Always allow');
  await screen.shows(/always allowed +npm test/, '❯ Keep it');

  screen.press('1', '2', KEY.down);
  await screen.shows('❯ Revoke it');
  await askers(fleet, {latecomer: 'run: rm -r src'});
  await screen.shows('latecomer', '❯ Revoke it');
  screen.press(KEY.enter);
  await screen.shows('Agents will ask before they run `npm test`', '❯ Allow');
  expect(await fleet.json(['choices', 'rules'])).toEqual([]);
});

test('a command that is longer than the screen must be read to its end before it is allowed', async () => {
  const fleet = newFleet();
  const command = [...Array.from({length: 14}, (_, line) => `echo ${line}`), 'rm -r src'].join('\n');
  const [agent] = await askers(fleet, {wordy: `run: ${command}`});
  const screen = await openCockpit(fleet, SMALL);

  screen.press('2');
  await screen.shows(/↓ \d+ more lines/);
  screen.press(KEY.enter);
  await screen.shows('Read to the end', 'rm -r src');
  expect(await choicesOf(fleet)).toHaveLength(1);

  screen.press(KEY.enter);
  expect(await untilNotes(agent, 'ran')).toEqual([command]);
});

test('a prompt rings the bell and shows in the title, unless its agent is muted, and leaves when answered in the pane', async () => {
  const fleet = newFleet();
  const agent = await idleLookalike(fleet, 'asker');
  const screen = await openCockpit(fleet);
  const ask = () => fleet.json(['msg', 'send', 'asker', '--body', 'run: ls']);
  const answerInPane = async () => {
    await screen.shows('Inbox (1)', 'Do you want to proceed');
    pressIn(fleet, agent, 'Enter');
    await screen.drops('Inbox (1)');
  };

  screen.press('M');
  await screen.shows('asker is muted');
  await ask();
  await answerInPane();
  expect(screen.output).not.toMatch(/\x07|\x1b\]2;/);

  screen.press('M');
  await screen.shows('asker is unmuted');
  await ask();
  await answerInPane();
  await screen.until('the title to be put back', () =>
    /\x1b\[22;2t\x1b\]2;\(1\) Caco\x1b\\[^]*\x1b\[23;2t/.test(screen.output),
  );
  expect(screen.output.match(/\x07/g)).toHaveLength(1);
});

test("F15: control sequences in a prompt never reach the operator's terminal", async () => {
  const fleet = newFleet();
  fleet.configure('notify: {bell: false}');
  const hostile = 'A\x1b]52;c;c3RvbGVu\x07\x1b]0;hijacked\x07\x1bP$qm\x1b\\\x9b2J\u202eend';
  await fleet.spawn('hostile', 'caco choices ask --question "$CACO_GOAL" --option "$CACO_GOAL"; cat', [
    '--goal',
    hostile,
  ]);
  await untilChoices(fleet);
  const screen = await openCockpit(fleet);

  screen.press('2');
  await screen.shows(/❯ A�\]52/);
  screen.press(KEY.enter);
  await screen.shows('Answered hostile');
  screen.press('1', 'i');
  await screen.shows('answer: The answer to');
  const listed = await fleet.run(['choices', 'list', '--all']);
  for (const output of [screen.output, listed.stdout])
    expect(output).not.toMatch(/\x1b\][05]|\x1bP|[\x80-\x9f\u202e\x07]/);
});

test('`m` sends several lines and keeps a draft, `H` switches the heartbeat, and Health shows both', async () => {
  const fleet = newFleet();
  fleet.configure('prices: [{model: demo-1, input: 1000, output: 5000}]');
  const agent = await idleLookalike(fleet, 'keeper');
  const screen = await openCockpit(fleet, {columns: 180, rows: 50});

  screen.press('m', pasted('Trim the wick\nand fill'), KEY.esc);
  screen.press('m', ' the lamp', KEY.enter, 'H', 'i');
  await screen.shows(
    /diagnosis +healthy/,
    /heartbeat +on, by the agent setting/,
    'accepted: its CLI took it',
    /next step +none: remediation is off/,
  );
  expect(await messagesOf(fleet, agent)).toMatchObject([{body: 'Trim the wick\nand fill the lamp'}]);

  screen.press('+');
  await screen.shows('2k tokens today · $3.00', /2k +1k +\$3\.00 +on/);
  screen.press('$');
  await screen.shows('Cost in the last 30 days', /lighthouse +2k +200 +0 +\$3\.00/);
});

test('a rate limit shows in the header and on the row, which is not taken for idle', async () => {
  const fleet = newFleet();
  setProvider(fleet, 429);
  await spawnLookalike(fleet, 'throttled');
  const screen = await openCockpit(fleet);

  await screen.shows('claude limited', 'HELD UP', /! throttled +limited/);
  screen.press(':', 'watchdog', KEY.enter);
  await screen.shows('the next agent tries it from');
});
