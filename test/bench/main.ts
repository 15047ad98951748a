// `npm run bench`: prints each figure beside its limit, and fails if one is over. It needs Linux.
import {spawnSync} from 'node:child_process';
import {setTimeout as delay} from 'node:timers/promises';
import {Fleet} from '../support/fleet.ts';
import {KEY, openCaco, openCockpit, openScreen} from '../support/screen.ts';
import {boardViewMs} from './board-view.ts';
import {fillBoard, timeOfReady, turnDelays} from './board.ts';
import {AGENTS_EACH, largeCluster, NODES} from './cluster.ts';
import {amount, ms, printFigures, ratio} from './figures.ts';
import {FILES, landingTimes, RADAR_AGENTS, radarDelays} from './landing.ts';
import {median, medians, timeOfKey, timeOfStart, usage} from './measure.ts';
import {measurePeers} from './peers.ts';
import {promptDelays, relayTimes} from './prompts.ts';
import {measureLargeData, measureManyAgents} from './scale.ts';
import {END_OF_FRAME, SIZE, spawnMany} from './setting.ts';

const IDLE_AGENTS = 100;
const ROWS = 1000;
const LIMITS = {alone: {cpu: 1, megabytes: 220, list: 4}, inCluster: {cpu: 2, megabytes: 250, list: 5}};

async function measureIdleFleet(fleet, load = `${IDLE_AGENTS} idle agents`, limits = LIMITS.alone) {
  const cockpit = await openCockpit(fleet, SIZE);
  await cockpit.shows('│idle');
  const {daemon} = await fleet.client.call('status', {});
  // In the minute after a burst of work, V8 collects its garbage several times.
  await delay(70_000);
  const {cpuPercent, megabytes} = await usage([daemon.pid, cockpit.pty.pid], 30_000);
  amount(`CPU with ${load}`, cpuPercent, limits.cpu, '%');
  amount(`memory with ${load}`, megabytes, limits.megabytes, ' MB');
  await cockpit.close();
}

async function measureStarts(fleet, load = `${IDLE_AGENTS} agents`, limits = LIMITS.alone) {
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
  const firstFrame = () => timeOfStart(() => openCaco(fleet, [], SIZE), 'agent-0');
  const trials = [() => timeOfRun('-e', ''), () => timeOfRun(fleet.launcher, 'agent', 'list'), firstFrame];
  const [time, list, frame] = await medians(21, trials, {pauseMs: 100});
  ratio(`first frame, ${load}`, frame, {name: 'empty Node', time}, 12);
  ratio(`caco agent list, ${load}`, list, {name: 'empty Node', time}, limits.list);
}

async function measurePrompts(fleet) {
  // The asker takes its place, on the tmux server where keys are pressed.
  await fleet.json(['agent', 'stop', 'agent-99']);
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
  await fleet.json(['agent', 'resume', 'agent-99']);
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
  ratio('key echo in the embedded pane', echo, {name: 'tmux attach', time}, 4);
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
  await measureIdleFleet(fleet, `${NODES} nodes`, LIMITS.inCluster);
  await measureStarts(fleet, `${NODES} nodes`, LIMITS.inCluster);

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
  peers: measurePeers,
  agents: measureManyAgents,
  data: measureLargeData,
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
  process.exitCode = printFigures() ? 0 : 1;
}
