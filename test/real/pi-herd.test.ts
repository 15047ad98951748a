import {existsSync} from 'node:fs';
import {join} from 'node:path';
import which from 'which';
import {REPORT, saveScriptProfile, WRITES_REPORT} from '../support/delegation.ts';
import {readText} from '../support/files.ts';
import {choicesOf} from '../support/inbox.ts';
import {isAlive} from '../support/processes.ts';
import {profile, saveProfile} from '../support/profiles.ts';
import {KEY, openCockpit, openScreen} from '../support/screen.ts';
import {until} from '../support/until.ts';
import {DELEGATE, GREETING, paneOf, scriptHello, startPi, tool, untilWaiting} from './support/missions.ts';
import {requestsWith, scriptedFleetMaker, textsOf} from './support/scripted-fleet.ts';

const newFleet = scriptedFleetMaker();

const spawn = (name, script, input = {}) =>
  tool('herd_spawn', {definition: 'script', name, task: `# README.md\n${script}`, ...input});

/** pi takes an Enter that comes with the text for part of a paste. */
async function say(screen, text) {
  screen.press(text);
  await screen.shows(new RegExp(`(^|│)${text}`, 'm'));
  screen.press(KEY.enter);
}

async function ownPi(fleet, args = []) {
  const {stdout: extension} = await fleet.run(['pi-extension']);
  const screen = openScreen(fleet, [which.sync('pi'), '-e', extension, ...args]);
  await screen.shows('demo');
  return screen;
}

test('the task card and /herdr show the children, and open a pane or a report; a reload keeps them', async () => {
  const {fleet, model} = await newFleet();
  saveScriptProfile(fleet);
  const steps = [
    spawn('stairs', WRITES_REPORT, {async: false}),
    spawn('rail', 'exit 3', {async: false}),
    tool('herd_spawn', {definition: 'worker', name: 'door', task: 'Paint door.txt'}),
  ];
  model.when('Have it painted', {steps, answer: 'They are at work.'});
  model.when('Paint door.txt', {run: 'echo Painting', answer: 'Never.'});
  await startPi(fleet, 'Have it painted');
  await fleet.untilAgent('door', 'waiting');
  const [first] = textsOf(requestsWith(model, 'Have it painted').at(-1), 'tool');
  expect(JSON.parse(first)).toMatchObject({name: 'stairs', outcome: 'done', result: REPORT});
  expect(textsOf(model.requests[0], 'system', 'developer').join()).toContain('<herd_orchestration>');

  const screen = await openCockpit(fleet, {columns: 180, rows: 50});
  screen.press(':lead', KEY.enter, KEY.enter);
  await screen.shows('Tasks', 'x rail (script) failed', '? door (worker) waits for you');
  await say(screen, '/reload ');
  await screen.shows(/Reloaded/, 'x rail (script) failed');
  await say(screen, '/herdr ');
  await screen.shows(/▸ \? door.*\n.*Archive \(2 tasks\).*\n.*✕ Close all subagents/);
  screen.press(KEY.down, KEY.enter);
  await screen.shows('▸ x rail', '+ stairs (script) done');
  screen.press(KEY.down, KEY.enter);
  await screen.shows('Report of stairs', 'Outcome: done (ok)', '## Remaining work');
  for (const next of ['▸ x rail', '▸ ? door']) {
    screen.press(KEY.esc);
    await screen.shows(next);
  }

  screen.press(KEY.enter);
  await screen.shows('Allow this command?', 'ctrl+q leaves');
}, 180_000);

test("/herdr in a child's pane leads back to its parent, and in the parent closes all after a question", async () => {
  const {fleet, model} = await newFleet();
  saveProfile(fleet, 'painter', profile('permissions: bypass'));
  model.when('Have it painted', {
    ...tool('herd_spawn', {definition: 'painter', name: 'door', task: 'Paint door.txt'}),
    answer: 'It is at work.',
  });
  model.when('Paint door.txt', {run: 'touch waiting; sleep 600', answer: 'Never.'});
  const lead = await startPi(fleet, 'Have it painted');
  await untilWaiting((await fleet.untilAgent('door', 'running')).checkout);
  await paneOf(fleet, lead).shows('⠏ door (painter)');

  const screen = await openCockpit(fleet, {columns: 180, rows: 50});
  screen.press(':door', KEY.enter, KEY.enter);
  await screen.shows('sleep 600', 'ctrl+q leaves');
  await say(screen, '/herdr ');
  await screen.shows('▸ ← Back to the main session');
  screen.press(KEY.enter);
  await screen.shows('It is at work.', 'ctrl+q leaves');

  await say(screen, '/herdr ');
  await screen.shows('✕ Close all subagents');
  screen.press(KEY.down, KEY.enter);
  await screen.shows('Their work is kept', '▸ No');
  screen.press(KEY.down, KEY.enter);
  await screen.shows('Closed 1 subagent');
  expect((await fleet.agent('door')).state).toBe('stopped');
}, 180_000);

test('a pi that Caco did not start joins only when it delegates, attaches to a child, and keeps its own processes', async () => {
  const {fleet, model} = await newFleet();
  saveScriptProfile(fleet);
  model.when('Start a server', {run: 'setsid sleep 600 >/dev/null 2>&1 & echo $! >server', answer: 'It is up.'});
  const steps = [
    spawn('door', 'echo "a child is here"; exec cat'),
    spawn('stairs', `echo grey >stairs.txt; ${WRITES_REPORT}`),
  ];
  model.when('Have it painted', {steps, answer: 'They are at work.'});
  model.when('"outcome":"done"', {...tool('herd_take', {agent: 'stairs'}), answer: 'I have the stairs.'});
  await fleet.json(['daemon', 'stop']);
  const screen = await ownPi(fleet, ['Say nothing']);
  await screen.shows('Nothing is scripted');
  await expect(fleet.client.call('status', {})).rejects.toThrow('not running');

  await say(screen, 'Have it painted');
  await screen.shows('I have the stairs.', '+ stairs (script) done', '⠏ door');
  expect(readText(fleet.repository, 'stairs.txt')).toBe('grey\n');
  await say(screen, '/herdr ');
  await screen.shows('▸ ⠏ door');
  screen.press(KEY.enter);
  await screen.drops('I have the stairs.');
  await screen.shows('a child is here');
  screen.press(KEY.leave);
  await screen.shows('I have the stairs.');

  await say(screen, 'Start a server');
  await screen.shows('It is up.');
  const server = Number(readText(fleet.repository, 'server'));
  fleet.cleanUps.push(() => process.kill(server));
  const {parent} = await fleet.agent('door');
  await screen.close();
  await fleet.untilAgent(parent, 'stopped');
  await fleet.untilAgent('door', 'stopped');
  expect(isAlive(server)).toBe(true);
}, 180_000);

test("its worker outlives it, and `pi --agi` adopts the worker; the operator's repository shows only the work", async () => {
  const {fleet, model} = await newFleet();
  scriptHello(model);
  const first = await ownPi(fleet, [DELEGATE, '--agi']);
  await first.shows('? hello (worker) waits for you');
  await fleet.json(['choices', 'resolve', (await choicesOf(fleet))[0].id, '--option', '1']);
  await untilWaiting(fleet.repository);
  const {parent} = await fleet.agent('hello');
  first.pty.kill('SIGKILL');
  await fleet.untilAgent(parent, 'stopped');
  fleet.write('go', '');
  await fleet.untilAgent('hello', 'completed');

  const second = await ownPi(fleet, ['--agi']);
  await second.shows('I have verified it.');
  const last = model.requests.at(-1);
  expect(textsOf(last, 'tool')).toEqual([GREETING]);
  expect(textsOf(last, 'system', 'developer').join()).toContain('You are an orchestrator');
  await until('the same agent to run', async () => (await fleet.agent(parent)).state === 'running');
  expect(existsSync(join(fleet.repository, '.pi/agi/user-requests.md'))).toBe(true);
  expect(fleet.git(['status', '--porcelain']).split('\n')).toEqual(['?? go', '?? hello.txt', '?? waiting']);
}, 180_000);
