import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import {historyOf} from '../support/agents.ts';
import {runtimeFile} from '../support/delegation.ts';
import {readText} from '../support/files.ts';
import {choicesOf} from '../support/inbox.ts';
import {isAlive} from '../support/processes.ts';
import {until} from '../support/until.ts';
import {
  DELEGATE,
  GREETING,
  INSTRUCTION,
  paneOf,
  scriptHello,
  startPi,
  STEER,
  tool,
  untilWaiting,
} from './support/missions.ts';
import {requestsWith, scriptedFleetMaker, textsOf} from './support/scripted-fleet.ts';

const newFleet = scriptedFleetMaker();

const isIdle = ({activity}) => activity === 'idle';

async function killBoth(fleet) {
  const {pid} = await fleet.agent('lead');
  await fleet.killDaemon();
  process.kill(pid, 'SIGKILL');
  await until('the orchestrator to die', () => !isAlive(pid));
}

describe.each([false, true])('with the orchestrator and the daemon killed: %s', (isKilled) => {
  async function delegated() {
    const {fleet, model} = await newFleet();
    scriptHello(model);
    const lead = await startPi(fleet, DELEGATE, ['--orchestrate']);
    await untilWaiting(lead.checkout);
    return {fleet, model, lead};
  }

  /** The worker ends its turn, which it does unwatched if the others are killed. */
  async function finish({fleet, model, lead}, lastToolResult) {
    if (isKilled) await killBoth(fleet);
    fleet.write(join(lead.checkout, 'go'), '');
    await until('the worker to go on', () => model.requests.some(lastToolResult));
    await fleet.json(['daemon', 'start']);
    await fleet.untilOutput('lead', 'I have verified it.');

    const last = requestsWith(model, 'Worker hello is done').at(-1);
    expect(textsOf(last, 'tool').at(-1)).toBe(GREETING);
    expect(textsOf(last, 'user').filter((text) => text.includes('Worker hello is done'))).toHaveLength(1);
    expect(textsOf(last, 'assistant')).not.toContain('The turn went on.');
    const worker = await fleet.untilAgent('hello', 'completed');
    expect((await historyOf(fleet, worker)).filter((kind) => kind === 'starting')).toHaveLength(1);
    expect(worker.model).toBe('scripted/demo');
    return last;
  }

  test('hello: a worker writes the file, and the orchestrator is woken once and verifies it', async () => {
    const scene = await delegated();
    const isWorkers = (request) => textsOf(request, 'user')[0].startsWith('Create hello.txt');
    await finish(scene, (request) => isWorkers(request) && textsOf(request, 'tool').length === 2);

    expect(await scene.fleet.json(['agi', 'worker', 'lead', '--name=hello'])).toMatchObject({report: 'It is written.'});
    expect(readText(runtimeFile(scene.lead, 'hello', 'trace.log'))).toMatch(/^3 tool write: .*hello\.txt/m);
    expect(scene.model.requests.find(isWorkers).tools.filter((name) => /agi_|herd_|wait_for/.test(name))).toEqual([]);
  }, 180_000);

  test('steering: the instruction is acknowledged in the middle of the turn, and is carried out', async () => {
    const scene = await delegated();
    const {fleet, model, lead} = scene;
    if (isKilled) await killBoth(fleet);
    await fleet.json(['daemon', 'start']);
    await fleet.untilAgent(
      'lead',
      ({run_id: run, activity}) => (run !== lead.run_id) === isKilled && activity === 'idle',
    );
    await fleet.json(['msg', 'send', 'lead', '--body', STEER]);
    await fleet.untilOutput('lead', 'It is steered.');
    const receipt = JSON.parse(textsOf(requestsWith(model, STEER).at(-1), 'tool').at(-1));
    expect(receipt).toMatchObject({name: 'hello', text: INSTRUCTION, acknowledged: true});

    await finish(scene, (request) => textsOf(request, 'tool').at(-1)?.includes('steered.txt'));
    expect(readText(lead.checkout, 'steered.txt')).toBe('steering delivered');
    expect(readdirSync(runtimeFile(lead, 'hello', 'control/steer-ack'))).toEqual([`${receipt.id}.json`]);
  }, 180_000);
});

test('the commands switch the mode and edit the files, which the model is shown once, with no old wake', async () => {
  const {fleet, model} = await newFleet();
  model.when('Stand by', {answer: 'Standing by.'});
  model.when('Nap', {...tool('agi_sleep', {until: 'timer', seconds: 1, note: 'the kettle'}), answer: 'Not asleep.'});
  model.when('the kettle', {...tool('agi_note', {text: 'Tea is made'}), answer: 'Awake.'});
  model.when('Once more', {answer: 'Here again.'});
  model.when('And now', {answer: 'Plain again.'});
  const lead = await startPi(fleet, 'Stand by');
  const pane = paneOf(fleet, lead);
  await pane.shows('Standing by.');
  expect(model.requests[0].tools).toContain('herd_spawn');
  expect(model.requests[0].tools).not.toContain('agi_delegate');

  pane.press('/agi ', 'Enter');
  await pane.shows(/Caco v[\d.]+: AGI mode enabled/, 'AGI on');
  for (const [file, text] of [
    ['goal', 'Light the tower'],
    ['memory', 'The keeper likes tea'],
  ]) {
    pane.press(`/agi-${file} `, 'Enter');
    await pane.shows(`The ${file} of this mission`);
    pane.press(text, 'Enter');
    await pane.shows(`Saved the ${file}`);
  }
  pane.press('/agi-status ', 'Enter');
  await pane.shows('AGI mode is on', 'goal.md: 1 line, plan.md: empty');

  pane.press('Nap', 'Enter');
  await pane.shows('Awake.', 'Tea is made');
  pane.press('Once more', 'Enter');
  await pane.shows('Here again.');
  const said = textsOf(model.requests.at(-1), 'system', 'developer', 'user').join('\n');
  expect([said.split('Light the tower').length, said.split('The keeper likes tea').length]).toEqual([2, 2]);
  expect(said).not.toContain('Your timer is due');
  expect(readText(lead.checkout, '.pi/agi/user-requests.md')).toMatch(
    /Stand by\n\n## .*\n\nNap\n\n## .*\n\nOnce more\n\n$/,
  );

  pane.press('C-M-g');
  await pane.shows('AGI mode disabled');
  pane.press('And now', 'Enter');
  await pane.shows('Plain again.');
  expect(model.requests.at(-1).tools).not.toContain('agi_delegate');
}, 180_000);

test('the inspector follows a worker, Esc asks with Yes first, and a stopped run stays so through a crash', async () => {
  const {fleet, model} = await newFleet();
  scriptHello(model);
  const lead = await startPi(fleet, DELEGATE, ['--', '--agi']);
  const pane = paneOf(fleet, lead);
  await untilWaiting(lead.checkout);
  await pane.shows('⠏ hello (worker)', /AGI waits for worker hello, next wake \d\d:/);
  await fleet.untilAgent('lead', isIdle);

  pane.press('C-M-w');
  await pane.shows('▸ ⠏ hello');
  pane.press('Enter');
  await pane.shows('Worker hello', /\d tool bash: .*touch waiting/, 'It is running');
  await fleet.client.call('agent.status.set', {agent: 'hello', text: 'On the ninth step'});
  await pane.shows(/\d note: On the ninth step/);
  expect([(await fleet.agent('lead')).activity, await choicesOf(fleet)]).toEqual(['idle', []]);
  for (const next of ['Enter picks', 'AGI waits']) {
    pane.press('Escape');
    await pane.shows(next);
  }
  await pane.drops('Enter picks');

  pane.press('Escape');
  await pane.shows('Interrupt the entire AGI run', '▸ Yes');
  pane.press('Down', 'Enter');
  await pane.drops('Interrupt the entire');
  expect((await fleet.agent('hello')).state).toBe('running');
  pane.press('/agi-stop ', 'Enter');
  await pane.shows('▸ Yes');
  pane.press('Enter');
  await pane.shows('AGI stopped');
  await fleet.untilAgent('hello', 'stopped');

  await killBoth(fleet);
  await fleet.json(['daemon', 'start']);
  await fleet.untilAgent('lead', ({run_id: run, activity}) => run !== lead.run_id && activity === 'idle');
  expect((await fleet.agent('lead')).mission).toMatchObject({status: 'stopped', worker: null});
}, 180_000);

test("a stop from outside ends pi's turn, and PI_AGI_DISABLE leaves out the commands", async () => {
  const {fleet, model} = await newFleet();
  model.when('Keep busy', {run: 'touch waiting; sleep 600', answer: 'Done.'});
  const lead = await startPi(fleet, 'Keep busy', ['--orchestrate']);
  await untilWaiting(lead.checkout);
  await fleet.json(['agi', 'stop', 'lead']);
  await fleet.untilAgent('lead', isIdle);

  await fleet.json(['agent', 'stop', 'lead']);
  await fleet.json(['agent', 'resume', 'lead', '--env', 'PI_AGI_DISABLE=1']);
  await fleet.json(['agent', 'slash', 'lead', '/agi-status']);
  await paneOf(fleet, lead).shows('/agi-status is no command');
}, 180_000);
