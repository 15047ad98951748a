// `npm run bench`: prints each figure beside its limit, and fails if one is over. It needs Linux.
import {spawnSync} from 'node:child_process';
import {setTimeout as delay} from 'node:timers/promises';
import {Fleet} from '../support/fleet.ts';
import {KEY, openCaco, openCockpit, openScreen} from '../support/screen.ts';
import {boardViewMs} from './board-view.ts';
import {fillBoard, timeOfReady, turnDelays} from './board.ts';
import {AGENTS_EACH, largeCluster, NODES} from './cluster.ts';
import {FILES, landingTimes, RADAR_AGENTS, radarDelays} from './landing.ts';
import {median, medians, timeOfKey, timeUntilWritten, usage} from './measure.ts';
import {promptDelays, relayTimes} from './prompts.ts';

const SIZE = {columns: 200, rows: 50};
const IDLE_AGENTS = 100;
const ROWS = 1000;
const END_OF_FRAME = '\x1b[?2026l';

const figures = [];
const ms = (value) => `${value.toFixed(2)} ms`;

function ratio(what, time, baseline, limit) {
  const [measured, compared] = [
    `${(time / baseline.time).toFixed(1)}x`,
    `${ms(time)}; ${baseline.name} ${ms(baseline.time)}`,
  ];
  figures.push({what, measured, limit: `${limit}x`, compared, isMet: time / baseline.time <= limit});
}

function amount(what, value, limit, unit, compared = '') {
  figures.push({what, measured: value.toFixed(1) + unit, limit: limit + unit, compared, isMet: value < limit});
}

async function spawnMany(fleet, from, to, mode) {
  const order = {command: 'echo idle; exec cat', cwd: fleet.repository, environment: fleet.environment, [mode]: true};
  for (let index = from; index < to; index += 1)
    await fleet.client.call('agent.new', {...order, name: `agent-${index}`});
}

async function measureIdleFleet(fleet, load = `${IDLE_AGENTS} idle agents`) {
  const cockpit = await openCockpit(fleet, SIZE);
  await cockpit.shows('│idle');
  const {daemon} = await fleet.client.call('status', {});
  // In the minute after a burst of work, V8 collects its garbage several times.
  await delay(70_000);
  const {cpuPercent, megabytes} = await usage([daemon.pid, cockpit.pty.pid], 30_000);
  amount(`CPU with ${load}`, cpuPercent, 2, '%');
  amount(`memory with ${load}`, megabytes, 250, ' MB');
  await cockpit.close();
}

async function measureStarts(fleet, load = `${IDLE_AGENTS} agents`) {
  const timeOfRun = (...args) => {
    const start = performance.now();
    const {status} = spawnSync(process.execPath, args, {
      cwd: fleet.repository,
      env: fleet.environment,
      maxBuffer: Infinity,
    });
    if (status !== 0) throw new Error(`node ${args.join(' ')} exited with ${status}`);
    return performance.now() - start;
  };
  const firstFrame = async () => {
    const start = performance.now();
    const screen = openCaco(fleet, [], SIZE);
    const time = await timeUntilWritten(screen, 'agent-0', start);
    await screen.close();
    return time;
  };
  const trials = [() => timeOfRun('-e', ''), () => timeOfRun(fleet.launcher, 'agent', 'list'), firstFrame];
  const [time, list, frame] = await medians(21, trials, {pauseMs: 100});
  ratio(`first frame, ${load}`, frame, {name: 'empty Node', time}, 12);
  ratio(`caco agent list, ${load}`, list, {name: 'empty Node', time}, 5);
}

async function measurePrompts(fleet) {
  const {byHook, byScreen} = await promptDelays(fleet, SIZE);
  amount('slowest prompt, by hook', Math.max(...byHook), 250, ' ms', `median ${median(byHook)} ms`);
  amount('slowest prompt, by screen', Math.max(...byScreen), 2000, ' ms', `median ${median(byScreen)} ms`);

  const asker = await fleet.agent('asker');
  const [time, relay] = await relayTimes(fleet, asker);
  ratio('hook relay', relay, {name: 'empty Node', time}, 2);
  await fleet.json(['daemon', 'stop']);
  const [timeAlone, relayAlone] = await relayTimes(fleet, asker);
  ratio('hook relay, with no daemon', relayAlone, {name: 'empty Node', time: timeAlone}, 2);
  await fleet.json(['agent', 'discard', 'asker']);
}

async function measureKeys(fleet) {
  const {program, args} = await fleet.client.call('agent.terminal', {agent: 'agent-1'});
  const plain = openScreen(fleet, [program, ...args], SIZE);
  const [typing, moving] = [await openCockpit(fleet, SIZE), await openCockpit(fleet, SIZE)];
  typing.press(KEY.enter);
  moving.press('jj');
  await Promise.all([plain.shows('idle'), typing.shows('│idle', 'ctrl+q leaves'), moving.shows(`3 of ${ROWS}`)]);

  const trials = [
    () => timeOfKey(plain, 'Z', 'Z'),
    () => timeOfKey(typing, 'Z', 'Z'),
    // The list scrolls under the cursor, so the bar may stay put. The position in the border always changes.
    () => timeOfKey(moving, 'j', END_OF_FRAME),
  ];
  const [time, echo, move] = await medians(151, trials, {pauseMs: 100});
  ratio('key echo in the embedded pane', echo, {name: 'tmux attach', time}, 5);
  ratio(`cursor move among ${ROWS} rows`, move, {name: 'tmux attach', time}, 10);
}

async function measureFleet(fleet) {
  await fleet.json(['status']);
  await spawnMany(fleet, 0, IDLE_AGENTS, 'sync');
  await measureIdleFleet(fleet);
  await measureStarts(fleet);
  await measurePrompts(fleet);
  fleet.configure(`concurrency: {max_agents: ${IDLE_AGENTS}}`);
  await spawnMany(fleet, IDLE_AGENTS, ROWS, 'async');
  await measureKeys(fleet);
}

async function measureLanding(fleet) {
  const {byHand, byCaco, first} = await landingTimes(fleet);
  ratio(`landing, ${FILES} files`, byCaco, {name: `the first ${ms(first)}; plain git`, time: byHand}, 3);
}

async function measureRadar(fleet) {
  const delays = await radarDelays(fleet, SIZE);
  amount(`slowest conflict, ${RADAR_AGENTS} agents`, Math.max(...delays), 2000, ' ms', `median ${ms(median(delays))}`);
}

async function measureTurns(fleet) {
  const {byMessage, byMove, withClone} = await turnDelays(fleet);
  amount('turn start, after a message', byMessage.median, 100, ' ms', `slowest ${ms(byMessage.slowest)}`);
  amount('turn start, after a move', byMove.median, 100, ' ms', `slowest ${ms(byMove.slowest)}`);
  amount('turn start, with a new clone', withClone.median, 1000, ' ms', `slowest ${ms(withClone.slowest)}`);
}

async function measureBoard(small) {
  const large = new Fleet();
  try {
    await fillBoard(small, 1000);
    await fillBoard(large, 10_000);
    for (const [what, rounds, timeOf] of [
      ['bd ready', 101, timeOfReady],
      ['the Board view', 3, boardViewMs],
    ]) {
      const [time, atScale] = await medians(rounds, [() => timeOf(small), () => timeOf(large)]);
      ratio(`${what}, 10,000 beads`, atScale, {name: '1,000 beads', time}, 2);
    }
  } finally {
    await large.remove();
  }
}

async function measureCluster(fleet) {
  await largeCluster(fleet);
  await measureIdleFleet(fleet, `${NODES} nodes`);
  await measureStarts(fleet, `${NODES} nodes`);

  const {program, args} = await fleet.client.call('agent.terminal', {agent: 'agent-1-on-node-0'});
  const plain = openScreen(fleet, [program, ...args], SIZE);
  const [near, far, moving] = [
    await openCockpit(fleet, SIZE),
    await openCockpit(fleet, SIZE),
    await openCockpit(fleet, SIZE),
  ];
  moving.press('jj');
  await Promise.all([plain.shows('idle'), moving.shows(`3 of ${NODES * AGENTS_EACH}`)]);
  for (const [screen, name] of [
    [near, 'agent-0-on-node-0'],
    [far, 'agent-0-on-node-1'],
  ]) {
    screen.press('/', name, KEY.enter);
    await screen.shows(`─ ${name}`, '│idle');
    screen.press(KEY.enter);
    await screen.shows('ctrl+q leaves');
  }

  const trials = [
    ...[plain, near, far].map((screen) => () => timeOfKey(screen, 'Z', 'Z')),
    () => timeOfKey(moving, 'j', END_OF_FRAME),
  ];
  const [time, local, remote, move] = await medians(91, trials, {pauseMs: 50});
  ratio('key echo from another node', remote, {name: 'local echo', time: local}, 3);
  ratio(`key echo, ${NODES} nodes`, local, {name: 'tmux attach', time}, 5);
  ratio(`cursor move, ${NODES} nodes`, move, {name: 'tmux attach', time}, 10);
}

const parts = {
  fleet: measureFleet,
  landing: measureLanding,
  radar: measureRadar,
  turns: measureTurns,
  board: measureBoard,
  cluster: measureCluster,
};
const wanted = process.argv.slice(2).filter((word) => word in parts);
try {
  for (const name of wanted.length > 0 ? wanted : Object.keys(parts)) {
    const fleet = new Fleet();
    await parts[name](fleet).finally(() => fleet.remove());
  }
} finally {
  for (const {what, measured, limit, compared, isMet} of figures) {
    console.log(
      `${isMet ? 'ok  ' : 'OVER'} ${what.padEnd(32)}${measured.padStart(9)}  limit ${limit.padEnd(7)} ${compared}`,
    );
  }
}
process.exitCode = figures.every(({isMet}) => isMet) ? 0 : 1;
