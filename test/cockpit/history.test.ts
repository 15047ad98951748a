import {mkdirSync, rmSync, writeFileSync} from 'node:fs';
import {agentFile, runToEnd, sessionOf} from '../support/agents.ts';
import {installClaude} from '../support/claude-stand-in.ts';
import {fleetMaker} from '../support/fleet.ts';
import {spawnTalker, untilRecorded} from '../support/history.ts';
import {KEY, openCaco, openCockpit} from '../support/screen.ts';

const newFleet = fleetMaker();

/** Replaces an agent's recording with these `[seconds, text, columns, rows]`, since a real one would take that long. */
function rerecord(agent, frames) {
  const folder = agentFile(agent, 'runs/recording');
  const pack = ([seconds, text, columns = 60, rows = 10]) => {
    const header = Buffer.alloc(16);
    header.writeDoubleBE(Date.UTC(2026, 0, 1) + 1000 * seconds);
    header.writeUInt16BE(columns, 8);
    header.writeUInt16BE(rows, 10);
    header.writeUInt32BE(Buffer.byteLength(text), 12);
    return [header, Buffer.from(text)];
  };
  rmSync(folder, {recursive: true});
  mkdirSync(folder);
  writeFileSync(`${folder}/000000001-000000001`, Buffer.concat(frames.flatMap(pack)));
}

test('the cockpit replays what a program showed before it cleared its screen, and only as cells', async () => {
  const fleet = newFleet();
  const paints = String.raw`printf '\033[?1049h\033[32mgreen lamp\033[0m\033]52;c;aGk=\007\033]2;mine\007'`;
  const agent = await fleet.spawn('keeper', `${paints}; read -r _; printf '\\033[?1049lgoodbye\\n'`);
  await untilRecorded(agent, 'green lamp');
  fleet.tmux('send-keys', '-t', `=${sessionOf(agent)}:`, 'Enter');
  await fleet.untilAgent('keeper', 'completed');

  const screen = await openCockpit(fleet);
  await screen.shows('goodbye');
  screen.press('P');
  await screen.shows('Replay of keeper', 'goodbye', '■ ended', 'space pause');
  expect(screen.has('green lamp')).toBe(false);
  screen.press('g');
  const {x, y} = await screen.locate('green lamp');
  expect([x, y, screen.cell(x, y).getFgColor()]).toEqual([0, 1, 2]);
  expect(screen.output).not.toMatch(/aGk=|mine/);

  screen.press('q');
  await screen.shows('● live');
});

test('`agent replay` pauses, seeks, changes speed, skips idle time and looks around a larger screen', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper', 'echo ready; exec cat');
  await untilRecorded(agent, 'ready');
  const size = () => fleet.tmux('display', '-p', '-t', `=${sessionOf(agent)}:`, '#{pane_width} #{session_attached}');
  const before = size();
  rerecord(agent, [
    [0, 'dusk'],
    [600, '\r\x1b[Kmidnight'],
    [3600, '\r\x1b[Ktop\x1b[40;1Hdawn\x1b[40;96Heast', 100, 40],
  ]);

  const screen = openCaco(fleet, ['agent', 'replay', 'keeper', '--idle-secs', '0'], {columns: 80, rows: 24});
  await screen.shows('dusk', '► playing', '/ 60:00', 'idle kept', 'run 1 · 60x10');
  screen.press(' ', 'g', ']', KEY.right, KEY.right, KEY.left);
  await screen.shows('‖ paused', '1:05 / 60:00', 'dusk');
  screen.press('5');
  await screen.shows('30:00 / 60:00', 'midnight');
  screen.press(',');
  await screen.shows('0:00 / 60:00', 'dusk');
  screen.press('.', 'i', '++');
  await screen.shows('0:02 / 0:04', 'midnight', 'idle skipped', '4x');
  screen.press(' ');
  await screen.shows('■ ended', 'dawn', '100x40 · hjkl shows more');
  expect([screen.has('top'), screen.has('east')]).toEqual([false, false]);
  screen.press('lll');
  await screen.shows('east');
  screen.press('hhh', 'k'.repeat(19));
  await screen.shows('top');
  await screen.click('━');
  await screen.shows('dusk', '60x10');

  expect(size()).toBe(before);
  screen.press('q');
  expect(await screen.exits()).toMatchObject({exitCode: 0});
  expect(screen.terminal.buffer.active.type).toBe('normal');
});

test('the palette searches, and a hit leads to its agent and its place', async () => {
  const fleet = newFleet();
  installClaude(fleet);
  await runToEnd(fleet, 'ancient', 'echo an old beacon; echo went dark; seq 2500');
  await runToEnd(fleet, 'counter', 'seq 100 200; echo beacon; seq 300 400; echo beacon; seq 500 600');
  await fleet.json(['agent', 'discard', 'counter']);
  await spawnTalker(fleet, 'talker', 'Keep watch', [['assistant', 'I climbed up.\nThe beacon is lit.']]);

  const screen = await openCockpit(fleet);
  screen.press(':', 'beacon');
  await screen.click('Search goals, logs and transcripts for “beacon”');
  await screen.shows(/talker +assistant +The beacon is lit/, /ancient +log +an old beacon/, '4 hits in 3 agents');
  screen.press(KEY.enter);
  await screen.shows('talker: assistant', 'I climbed up.');

  screen.press(KEY.esc, '\x06', KEY.down, KEY.down, KEY.enter);
  await screen.shows('─ counter ─', /│200 .*\n.*│beacon .*\n.*│300 /, 'n next');

  screen.press(KEY.esc, '\x06', KEY.down, KEY.enter);
  await screen.shows('ancient: log', 'went dark');

  screen.press(KEY.esc, '\x06', ' fire', KEY.enter);
  await screen.shows('Nothing matches.');
});
