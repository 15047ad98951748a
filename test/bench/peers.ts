import {randomBytes} from 'node:crypto';
import {setTimeout as delay} from 'node:timers/promises';
import {KEY, openCaco, openCockpit, openScreen} from '../support/screen.ts';
import {enterSession, prepareCcmanager} from './ccmanager.ts';
import {ratio} from './figures.ts';
import {medians, timeOfKey, timeOfStart} from './measure.ts';
import {END_OF_FRAME, SIZE, spawnMany} from './setting.ts';

const AGENTS = 20;
const SCROLLED_LINES = 150;
const LINES_A_SECOND = 30;

export async function measurePeers(fleet) {
  await fleet.json(['status']);
  await spawnMany(fleet, 0, AGENTS, 'sync');
  await measureScrolling(fleet);

  const ccmanager = prepareCcmanager(fleet, AGENTS);
  if (!ccmanager) return console.log('ccmanager is not on the PATH, so it is left out.');
  const starts = [ccmanager.open, () => openCaco(fleet, [], SIZE)];
  const [time, frame] = await medians(
    21,
    starts.map((open) => () => timeOfStart(open, 'agent-0')),
    {pauseMs: 100},
  );
  ratio('first frame, beside ccmanager', frame, {name: 'ccmanager', time}, 1);
  await measureEcho(fleet, ccmanager);
  await measureCursor(fleet, ccmanager);
}

async function measureEcho(fleet, ccmanager) {
  const screens = [await ccmanager.openWithSessions(), await openCockpit(fleet, SIZE)];
  await enterSession(screens[0]);
  screens[1].press(KEY.enter);
  await screens[1].shows('│idle', 'ctrl+q leaves');
  const trials = screens.map((screen) => () => timeOfKey(screen, 'Z', 'Z'));
  const [time, echo] = await medians(91, trials, {pauseMs: 100});
  ratio('key echo, beside ccmanager', echo, {name: 'ccmanager', time}, 1 / 3);
  for (const screen of screens) await screen.close();
}

async function measureCursor(fleet, ccmanager) {
  const [theirs, ours] = [await ccmanager.openWithSessions(), await openCockpit(fleet, SIZE)];
  const keyOf = (round) => (Math.floor(round / 10) % 2 === 0 ? KEY.down : KEY.up);
  const trials = [
    (round) => timeOfKey(theirs, keyOf(round), '❯'),
    (round) => timeOfKey(ours, keyOf(round), END_OF_FRAME),
  ];
  const [time, move] = await medians(91, trials, {pauseMs: 100});
  ratio('cursor move, beside ccmanager', move, {name: 'ccmanager', time}, 1 / 10);
}

async function measureScrolling(fleet) {
  await fleet.spawn('scroller', 'stty -echo; echo idle; exec cat');
  const {program, args} = await fleet.client.call('agent.terminal', {agent: 'scroller'});
  const plain = openScreen(fleet, [program, ...args], SIZE);
  await plain.shows('idle');
  const baseline = {name: 'tmux attach', time: await bytesOfScrolling(plain)};

  for (const [what, hasMargins, limit] of [
    ['a scrolling pane', true, 3],
    ['a scrolling pane, with no side margins', false, undefined],
  ]) {
    const screen = await openCockpit(fleet, {...SIZE, hasMargins});
    screen.press('G');
    await screen.shows('─ scroller');
    screen.press(KEY.enter);
    await screen.shows('ctrl+q leaves');
    ratio(what, await bytesOfScrolling(screen), baseline, limit, (bytes) => `${bytes.toFixed(0)} bytes a line`);
  }
  await fleet.json(['agent', 'discard', 'scroller']);
}

/** The lines come one at a time, which costs most, and none is like another. */
async function bytesOfScrolling(screen) {
  async function scroll(lines) {
    let line;
    for (let left = lines; left > 0; left -= 1) {
      line = randomBytes(32).toString('hex');
      screen.press(line, KEY.enter);
      await delay(1000 / LINES_A_SECOND);
    }
    await screen.shows(line);
  }

  await scroll(SIZE.rows);
  const before = Buffer.byteLength(screen.output);
  await scroll(SCROLLED_LINES);
  const bytes = Buffer.byteLength(screen.output) - before;
  await screen.close();
  return bytes / SCROLLED_LINES;
}
