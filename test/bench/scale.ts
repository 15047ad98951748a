import {join} from 'node:path';
import {DatabaseSync} from '@photostructure/sqlite';
import {Fleet} from '../support/fleet.ts';
import {KEY, openCaco, openCockpit} from '../support/screen.ts';
import {ratio} from './figures.ts';
import {medians, peakMegabytes, timeOf, timeOfKey, timeOfStart} from './measure.ts';
import {END_OF_FRAME, fillRepository, SIZE, spawnMany} from './setting.ts';

/** Ten times the work may take ten times as long, and this much more for noise. */
const LINEAR = 12;
const megabytes = (value) => `${value.toFixed(0)} MB`;

export async function measureManyAgents(large) {
  await withFleets(1, async (small) => {
    for (const fleet of [small, large]) await fleet.json(['status']);
    await spawnMany(small, 0, 10, 'sync');
    const first = await timeOf(() => spawnMany(large, 0, 100, 'sync'));
    const rest = await timeOf(() => spawnMany(large, 100, 1000, 'sync'));
    ratio('starting 1,000 agents', first + rest, {name: '100', time: first}, LINEAR);

    const trials = [...(await keyTrials(small)), ...(await keyTrials(large))];
    const [echo, move, echoAmongMany, moveAmongMany] = await medians(151, trials, {pauseMs: 50});
    ratio('key echo, 1,000 live agents', echoAmongMany, {name: '10', time: echo}, 2);
    ratio('cursor move, 1,000 live agents', moveAmongMany, {name: '10', time: move}, 2);
    for (const fleet of [small, large]) for (const close of fleet.cleanUps.splice(0)) await close();
    const timeOfStop = (fleet) => timeOf(() => fleet.client.call('fleet.stop', {}));
    ratio('stopping 1,000 agents', await timeOfStop(large), {name: '10', time: await timeOfStop(small)}, 10 * LINEAR);
    ratio(
      'daemon memory, 1,000 live agents',
      await daemonPeak(large),
      {name: '10', time: await daemonPeak(small)},
      100,
      megabytes,
    );
  });
}

async function keyTrials(fleet) {
  const [typing, moving] = [await openCockpit(fleet, SIZE), await openCockpit(fleet, SIZE)];
  typing.press(KEY.enter);
  moving.press('j');
  await Promise.all([typing.shows('│idle', 'ctrl+q leaves'), moving.shows('2 of 10')]);
  return [
    () => timeOfKey(typing, 'Z', 'Z'),
    (round) => timeOfKey(moving, Math.floor(round / 8) % 2 === 0 ? 'j' : 'k', END_OF_FRAME),
  ];
}

export async function measureLargeData() {
  await compare('a million events', '100,000', [100_000, 1_000_000], withEvents, {
    'daemon start': (fleet) => fleet.json(['daemon', 'stop']).then(() => timeOf(() => fleet.json(['daemon', 'start']))),
    'caco feed': (fleet) => timeOf(() => fleet.json(['feed'])),
    'first frame': (fleet) => timeOfStart(() => openCaco(fleet, [], SIZE), 'keeper'),
  });
  await compare('100,000 files', '10,000', [10_000, 100_000], withFiles, {
    spawn: (fleet, round) => timeOf(() => fleet.spawn(`agent-${round}`)),
    'caco agent diff': (fleet) => timeOf(() => fleet.json(['agent', 'diff', 'keeper'])),
  });
  await compare('a 50 MB diff', '5 MB', [5, 50], withDiff, {
    'the whole patch': (fleet) => timeOf(() => fleet.json(['agent', 'diff', 'keeper', '--max-diff-bytes=67108864'])),
    'the Diff tab': timeOfDiffTab,
  });
}

/** Times each trial in a small fleet and a large one, and then compares what their daemons have needed. */
function compare(largeName, name, sizes, fill, trials) {
  return withFleets(2, async (small, large) => {
    await fill(small, sizes[0]);
    await fill(large, sizes[1]);
    for (const [what, trial] of Object.entries(trials)) {
      const [time, atScale] = await medians(
        3,
        [small, large].map((fleet) => (round) => trial(fleet, round)),
      );
      ratio(`${what}, ${largeName}`, atScale, {name, time}, LINEAR);
    }
    ratio(`daemon memory, ${largeName}`, await daemonPeak(large), {name, time: await daemonPeak(small)}, 10, megabytes);
  });
}

async function withFleets(count, work) {
  const fleets = Array.from({length: count}, () => new Fleet());
  try {
    await work(...fleets);
  } finally {
    for (const fleet of fleets) await fleet.remove();
  }
}

async function daemonPeak(fleet) {
  return peakMegabytes((await fleet.client.call('status', {})).daemon.pid);
}

async function withEvents(fleet, events) {
  await fleet.spawn('keeper');
  await fleet.json(['daemon', 'stop']);
  const database = new DatabaseSync(join(fleet.stateFolder, 'caco.db'));
  database.exec(`WITH RECURSIVE numbers(number) AS (VALUES (1) UNION ALL SELECT number + 1 FROM numbers LIMIT ${events})
    INSERT INTO feed (at, node, kind, agent_id, project, text)
    SELECT at, node, kind, agent_id, project, text || number FROM (SELECT * FROM feed ORDER BY seq DESC LIMIT 1), numbers`);
  database.close();
}

async function withFiles(fleet, files) {
  fillRepository(fleet, files);
  const {checkout} = await fleet.spawn('keeper');
  fleet.write(join(checkout, 'src/1/1.txt'), 'changed\n');
}

/** Each file has 100 KB, in 1,000 lines. */
async function withDiff(fleet, size) {
  const {checkout} = await fleet.spawn('keeper');
  for (let file = 0; file < size * 10; file += 1) {
    const lines = Array.from({length: 1000}, (_, line) => `line ${line} of file ${file} `.padEnd(99, '.'));
    fleet.write(join(checkout, `log/${file}.txt`), `${lines.join('\n')}\n`);
  }
}

async function timeOfDiffTab(fleet) {
  const screen = await openCockpit(fleet, SIZE);
  const time = await timeOfKey(screen, 'd', 'log/0.txt');
  await screen.close();
  return time;
}
