import {execFileSync} from 'node:child_process';
import {join} from 'node:path';
import {fleetMaker} from '../support/fleet.ts';
import {spawnKeyRecorder} from '../support/key-recorder.ts';
import {KEY, openCaco, openCockpit, openScreen, pasted} from '../support/screen.ts';

const newFleet = fleetMaker();

const SHIFT_ENTER = '\x1b[13;2u';
const CTRL_Q = ['\x11', '\x1b[113;5u', '\x1b[27;5;113~'];

test('A1: Shift+Enter reaches the agent as itself, embedded and attached', async () => {
  const fleet = newFleet();
  const agent = await spawnKeyRecorder(fleet, 'keys');
  const screen = await openCockpit(fleet);

  screen.press(KEY.enter, SHIFT_ENTER, 'embedded', KEY.leave, 'a', '\x1b[27;2;13~', 'attached');
  expect(await agent.upTo('attached')).toBe(`${SHIFT_ENTER}embedded${SHIFT_ENTER}attached`);

  for (const flags of [[], ['--raw']]) {
    const attached = openCaco(fleet, ['agent', 'attach', 'keys', ...flags]);
    await attached.shows('keys listens');
    attached.press(SHIFT_ENTER, `shell${flags.length}`);
    expect(await agent.upTo(`shell${flags.length}`)).toContain(`${SHIFT_ENTER}shell${flags.length}`);
  }
});

test('A2: inside an outer tmux, each form of Ctrl+Q leaves each agent for the cockpit', async () => {
  const fleet = newFleet();
  const names = ['first', 'second', 'third'];
  const agents = [];
  for (const name of names) agents.push(await spawnKeyRecorder(fleet, name));
  const outer = ['tmux', '-u', '-S', join(fleet.folder, 'outer.sock'), '-f', '/dev/null'];
  const screen = openScreen(fleet, [...outer, 'new-session', 'caco', ';', 'set', 'destroy-unattached', 'on']);
  await screen.shows('● live');

  for (const way of [KEY.enter, 'a']) {
    for (const [index, name] of names.entries()) {
      screen.press('g', 'j'.repeat(index), way);
      await screen.shows(`${name} listens`, 'ctrl+q leaves');
      screen.press(CTRL_Q[index]);
      await screen.drops('ctrl+q leaves');
      await screen.shows('● live', 'n new', `${index + 1} of 3`);
    }
  }
  expect(agents.map((agent) => agent.received())).toEqual(['', '', '']);
});

test.each(CTRL_Q)('A2: %j leaves a pane in a plain terminal too', async (leave) => {
  const fleet = newFleet();
  const agent = await spawnKeyRecorder(fleet, 'keys');
  const screen = await openCockpit(fleet);
  screen.press('a', 'in');
  await agent.upTo('in');
  screen.press(leave, '6');
  await screen.shows('─ Feed ');
  expect(agent.received()).toBe('in');
});

test("every key but the two that leave is the agent's", async () => {
  const fleet = newFleet();
  const agent = await spawnKeyRecorder(fleet, 'keys');
  const screen = await openCockpit(fleet);

  screen.press(KEY.enter, '\x1b');
  await agent.upTo('\x1b');
  const keys = ['\x03', '\x02', '\x1a', KEY.shiftTab, KEY.up, '\x1bb', 'qxX?:', '日本語', KEY.enter];
  screen.press(...keys, '\x1b[99;5u', 'end');
  expect(await agent.upTo('end')).toBe(`\x1b${keys.join('')}\x03end`);
});

test('keys that are typed far ahead reach the agent that they were meant for', async () => {
  const fleet = newFleet();
  const agents = [await spawnKeyRecorder(fleet, 'first'), await spawnKeyRecorder(fleet, 'second')];
  const screen = await openCockpit(fleet);

  screen.press(KEY.enter, 'one', KEY.esc, KEY.leave, 'j', KEY.enter, 'two', KEY.leave, 'q');
  expect([await agents[0].upTo('\x1b'), await agents[1].upTo('two')]).toEqual(['one\x1b', 'two']);
  expect(await screen.exits()).toMatchObject({exitCode: 0});
});

test('a long paste arrives whole and bracketed, and a paste outside a pane presses no keys', async () => {
  const fleet = newFleet();
  const agent = await spawnKeyRecorder(fleet, 'keys', '\\033[?2004h');
  const screen = await openCockpit(fleet);
  await screen.shows('keys listens');

  const text = 'a line of naïve 日本語\r'.repeat(2500);
  screen.press(pasted('Xyq'), KEY.enter, pasted(`\x11${text}`), 'end');
  expect(await agent.upTo('end')).toBe(`${pasted(text)}end`);
});

test('the mouse goes to a program that asks for it, at its own coordinates', async () => {
  const fleet = newFleet();
  const agent = await spawnKeyRecorder(fleet, 'keys', '\\033[?1000h\\033[?1006h');
  const screen = await openCockpit(fleet);
  screen.press(KEY.enter, 'x');
  await agent.upTo('x');

  await screen.click('listens');
  expect(await agent.upTo('m')).toBe('x\x1b[<0;6;1M\x1b[<0;6;1m');
});

test("the pane keeps the agent's colours and cursor, and follows the terminal's size", async () => {
  const fleet = newFleet();
  const colors = String.raw`printf '\033[1;31mred \033[0;38;2;1;2;3mexact\033[0m\n'`;
  await fleet.spawn('paint', `${colors}; while read -r line; do echo "size $(stty size)"; done`);
  const screen = await openCockpit(fleet, {env: {COLORTERM: 'truecolor'}});

  const {x, y} = await screen.locate('red exact');
  expect([screen.cell(x, y).getFgColor(), Boolean(screen.cell(x, y).isBold())]).toEqual([1, true]);
  expect(screen.cell(x + 4, y).getFgColor()).toBe(0x010203);

  screen.press(KEY.enter, 'abc');
  await screen.shows('│abc');
  expect(screen.terminal.buffer.active).toMatchObject({cursorX: x + 3, cursorY: y + 1});

  screen.resize(80, 24);
  await screen.until('the frame to shrink', () => screen.lines[1].endsWith('╮') && screen.lines[21].endsWith('╯'));
  // tmux tells a program of its new size a moment after it has redrawn.
  const terminals = fleet.tmux('list-panes', '-a', '-F', '#{pane_tty}').trim().split('\n');
  const hasShrunk = (terminal) => execFileSync('stty', ['-F', terminal, 'size']).includes('18 78');
  await screen.until('the pane to shrink', () => terminals.some(hasShrunk));
  screen.press(KEY.enter);
  await screen.shows('size 18 78');
});

test('words typed at an agent that has just ended are not taken for commands', async () => {
  const fleet = newFleet();
  await fleet.spawn('brief', 'read -r line; echo "last words: $line"');
  const screen = await openCockpit(fleet);
  screen.press(KEY.enter, 'bye', KEY.enter);
  await screen.shows('ENDED', 'last words: bye');

  screen.press('Xyrq');
  await screen.shows('brief is completed, and has no terminal');
  screen.press(KEY.esc);
  await screen.shows('r resume');
  expect((await fleet.agent('brief')).state).toBe('completed');
});

test('an agent that dies on the screen, having asked for focus events, takes no other with it', async () => {
  const fleet = newFleet();
  await fleet.spawn('doomed', String.raw`printf '\033[?1004hlistening'; exec cat`);
  const bystander = await fleet.spawn('bystander', 'echo unharmed; exec cat');
  const screen = await openCockpit(fleet);
  await screen.shows('listening');

  process.kill((await fleet.agent('doomed')).pid, 'SIGKILL');
  expect((await fleet.untilAgent('doomed', 'failed')).last_output).toContain('listening');
  screen.press('/', 'bystander', KEY.enter);
  await screen.shows('unharmed');
  expect(await fleet.agent('bystander')).toMatchObject({state: 'running', pid: bystander.pid});
});

test('scrollback finds an old line, and copies a selection', async () => {
  const fleet = newFleet();
  await fleet.spawn('counter', 'seq -f "line %g" 500; exec cat');
  const screen = await openCockpit(fleet);
  await screen.shows('line 500');

  screen.press('v/LINE 123', KEY.enter, 'vj');
  await screen.shows('line 123', 'line 124', 'scrollback · esc leaves');
  screen.press('y');
  await screen.shows('Copied 2 lines', 'line 500');
  expect(screen.output).toContain(`\x1b]52;c;${btoa('line 123\nline 124')}\x07`);

  const place = await screen.locate('line 499');
  screen.mouse(64, place);
  await screen.shows('scrollback · esc leaves', 'line 497');
  await screen.drops('line 500');
  screen.mouse(65, place);
  await screen.drops('scrollback · esc leaves');
});
