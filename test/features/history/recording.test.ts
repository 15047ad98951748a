import {execFileSync} from 'node:child_process';
import {readFileSync, statSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {runToEnd, sessionOf, typeLine} from '../../support/agents.ts';
import {installClaude} from '../../support/claude-stand-in.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {
  castOf,
  OBEYS,
  parseCast,
  recordedBytes,
  recordedFiles,
  spawnTalker,
  untilRecorded,
} from '../../support/history.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

const recorders = (fleet) =>
  execFileSync('ps', ['-Aww', '-o', 'args='], {encoding: 'utf8'})
    .split('\n')
    .filter((line) => line.includes(fleet.folder) && line.includes('recorder.pl'));

test('a terminal is recorded from its first byte, with its sizes and times, also while no daemon runs', async () => {
  const fleet = newFleet({stateName: `it's #{a} ##[b] 100%d, é;`});
  const agent = await fleet.spawn('keeper', OBEYS);
  await untilRecorded(agent, 'ready');
  expect(recorders(fleet)).toHaveLength(1);
  await fleet.killDaemon();

  fleet.tmux('resize-window', '-t', `=${sessionOf(agent)}:`, '-x', '90', '-y', '20');
  const askedAt = Date.now();
  typeLine(
    fleet,
    agent,
    String.raw`until [ "$(stty size)" = '20 90' ]; do sleep 0.02; done; printf 'alone \033[31m\346\227'`,
  );
  await untilRecorded(agent, 'alone');
  const seenAt = Date.now();
  typeLine(fleet, agent, String.raw`printf '\245\033]52;c;aGk=\007\033[6n\033[?1000;25l done\n'`);
  await untilRecorded(agent, 'done');

  await fleet.json(['agent', 'stop', 'keeper']);
  await until('the recorder to end', () => recorders(fleet).length === 0);
  await fleet.json(['agent', 'resume', 'keeper']);
  await until('a second part', () => recordedBytes(agent).split('ready').length === 3);

  const {header, events, output, source} = await castOf(fleet, agent);
  expect(source).toBe('terminal');
  expect(header).toMatchObject({version: 2, title: 'keeper', idle_time_limit: 2, duration: events.at(-1)[0]});
  expect(output).toMatch(/^ready\r\nalone \x1b\[31m日\x1b\[\?25l done\r\n.*\x1bcready\r\n$/s);
  expect(events.filter(([, code]) => code !== 'o').map(([, ...rest]) => rest)).toEqual([
    ['r', '90x20'],
    ['m', 'run 2'],
    ['r', `${header.width}x${header.height}`],
  ]);
  const {frames} = await fleet.client.call('agent.recording', {agent: 'keeper'});
  const {at} = frames.find(({data}) => atob(data).includes('alone'));
  expect([askedAt, at, seenAt + 1].toSorted()).toEqual([askedAt, at, seenAt + 1]);
  expect(events.find(([, , data]) => data.includes('alone'))[0]).toBe((at - frames[0].at) / 1000);

  expect((await castOf(fleet, agent, ['--run', '2'])).output).toBe('ready\r\n');
  expect(await fleet.refusal(['agent', 'replay', 'keeper', '--run', '3'])).toMatchObject({code: 'recording_not_found'});
  expect(await fleet.refusal(['agent', 'replay', 'keeper'])).toMatchObject({code: 'terminal_required'});

  const file = join(fleet.repository, 'keeper.cast');
  const exporting = ['agent', 'replay', 'keeper', '--export', 'keeper.cast'];
  writeFileSync(file, 'mine');
  expect(await fleet.refusal(exporting)).toMatchObject({message: `${file} exists`});
  expect(readFileSync(file, 'utf8')).toBe('mine');
  expect((await fleet.run([...exporting, '--force'])).stdout).toContain(`of its terminal to ${file}`);
  expect(parseCast(readFileSync(file, 'utf8')).events).toEqual(events);
  expect(parseCast((await fleet.run(['agent', 'replay', 'keeper', '--export', '-'])).stdout).events).toEqual(events);
});

test('a secret that an agent prints never reaches the disk, even in two halves', async () => {
  const fleet = newFleet();
  fleet.write(join(fleet.stateFolder, 'secrets/lamp'), 'paraffin-and-wick\n');
  fleet.configure('{env: {LAMP: {file: secrets/lamp}}, projects: [{name: other, env: {BOAT_KEY: under-the-mat}}]}');
  const agent = await fleet.spawn('keeper', OBEYS, ['--env', 'DOOR_KEY=open-sesame-42']);
  typeLine(fleet, agent, `echo "$LAMP $CACO_TOKEN"; printf 'first open-ses'`);
  await untilRecorded(agent, 'first');
  typeLine(fleet, agent, `echo ame-42 second open-ses under-the-mat last`);
  await untilRecorded(agent, 'last');

  const hidden = (length) => '*'.repeat(length);
  const {output} = await castOf(fleet, agent);
  expect(output).toContain(`${hidden(17)} ${hidden(43)}\r\nfirst ${hidden(14)} second open-ses *** last`);
  expect(recordedBytes(agent)).not.toMatch(/paraffin|sesame/);
  expect(recordedFiles(agent).map((file) => statSync(file).mode & 0o777)).toEqual([0o600]);
});

test('a recording keeps its end within the limit over many runs, survives damage, and is pruned', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {recording: {max_mb: 1}}');
  const agent = await runToEnd(fleet, 'flood', 'seq 250000');
  await fleet.json(['agent', 'resume', 'flood']);
  await fleet.untilAgent('flood', 'completed');
  await until('the recorder to end', () => recorders(fleet).length === 0);

  expect(recordedBytes(agent).length).toBeLessThanOrEqual(1024 * 1024);
  const {output, lacks_start: lacksStart} = await castOf(fleet, agent);
  const numbers = output.trim().split('\r\n').slice(1).map(Number);
  expect(lacksStart).toBe(true);
  expect(numbers.length).toBeGreaterThan(80_000);
  expect(numbers.filter((number, index) => number !== 250_001 - numbers.length + index)).toEqual([]);

  writeFileSync(recordedFiles(agent)[1], 'not a recording, and long enough for a header');
  expect((await castOf(fleet, agent)).output).toMatch(/250000\r\n$/);

  await fleet.json(['prune', 'run']);
  expect(recordedFiles(agent)).toEqual([]);
  expect(await fleet.refusal(['agent', 'replay', 'flood'])).toMatchObject({code: 'recording_not_found'});
});

test('with recording off nothing is written, and a transcript is played in its place', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {recording: {max_mb: 0}}');
  installClaude(fleet);
  const silent = await runToEnd(fleet, 'silent', 'echo hello');
  const talker = await spawnTalker(fleet, 'talker', 'Keep watch', [
    ['user', 'Is it lit?'],
    ['assistant', 'Yes \x1b]52;c;aGk=\x07 with sk-ant-0123456789abcdefghij'],
  ]);

  expect([...recordedFiles(silent), ...recordedFiles(talker), ...recorders(fleet)]).toEqual([]);
  expect((await fleet.refusal(['agent', 'replay', 'silent'])).message).toContain('agents.recording.max_mb is 0');
  const {source, output} = await castOf(fleet, talker);
  expect(source).toBe('transcript');
  expect(output).toMatch(/❯ Is it lit\?.*Yes �]52;c;aGk=� with \*\*\*/s);
});
