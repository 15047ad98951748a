import {existsSync, readFileSync, renameSync} from 'node:fs';
import {join} from 'node:path';
import which from 'which';
import {agentFile, sessionOf, typeLine} from '../support/agents.ts';
import {fleetMaker} from '../support/fleet.ts';
import {choicesOf, untilChoices} from '../support/inbox.ts';
import {isAlive} from '../support/processes.ts';
import {until} from '../support/until.ts';
import {prepareHome} from './support/home.ts';
import {startScriptedModel, TOKENS_PER_REPLY} from './support/scripted-model.ts';

const makeFleet = fleetMaker();

const WITHOUT_EXTENSION = `shift 2; exec ${which.sync('pi')} "$@"`;
const SLOW_EXTENSION = `export default (pi) => pi.on('session_start', () => new Promise((done) => setTimeout(done, 1000)));`;

let model;
let home;
beforeAll(async () => {
  model = await startScriptedModel();
  home = prepareHome(model);
});
afterAll(async () => {
  await model.stop();
  home.remove();
});

async function start(type, goal, flags = []) {
  const fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
  const agent = await fleet.json(['agent', 'new', '--type', type, '--name', 'keeper', '--goal', goal, ...flags]);
  return {fleet, agent};
}

const send = (fleet, body) => fleet.json(['msg', 'send', 'keeper', '--body', body, '--wait', '--wait-secs', '40']);
const untilIdle = (fleet) => fleet.untilAgent('keeper', ({activity}) => activity === 'idle');
const said = (role) => model.requests.at(-1).messages.flatMap((message) => (message.role === role ? message.text : []));

test('an on-demand agent remembers across two wakes, with no process between them', async () => {
  model.when('The password is', {answer: 'I will remember it.'});
  model.when('The lamp is', {answer: 'That too.'});
  model.when('What do you know', {answer: 'All of it.'});
  const {fleet, agent} = await start('pi-on-demand', '/The password is swordfish');

  for (const [index, next] of ['The lamp is green', 'What do you know?', undefined].entries()) {
    expect(await fleet.untilAgent('keeper', 'dormant')).toMatchObject({pid: null, session_id: agent.session_id});
    const pids = ['alive', 'ready'].map((file) => Number(readFileSync(agentFile(agent, `runs/${index + 1}/${file}`))));
    expect(pids.map(isAlive)).toEqual([false, false]);
    if (next) expect(await send(fleet, next)).toMatchObject({status: 'accepted'});
  }

  expect(said('user')).toEqual([
    '/The password is swordfish',
    expect.stringContaining('The lamp is green'),
    expect.stringContaining('What do you know?'),
  ]);
  expect(said('assistant')).toEqual(['I will remember it.', 'That too.']);
  const {entries} = await fleet.json(['agent', 'conversation', 'keeper']);
  expect(entries.map(({text}) => text)).toEqual([
    ...['/The password is swordfish', 'I will remember it.', 'The lamp is green', 'That too.'],
    ...['What do you know?', 'All of it.'],
  ]);
  await fleet.untilAgent('keeper', ({usage}) => usage?.output_tokens === 3 * TOKENS_PER_REPLY.output);
});

test('pico is allowed, denied, answered and interrupted, by a daemon that did not start it', async () => {
  model.when('Light the lamp', {run: 'touch lit; echo it burns', answer: 'It is lit.'});
  model.when('Sound the horn', {run: ['touch sounded', 'touch sounded'], answer: 'It stays quiet.'});
  model.when('Pick a colour', {ask: {question: 'Which colour?', options: ['Red', 'Green']}, answer: 'Noted.'});
  model.when('Keep watch', {run: 'sleep 600', answer: 'Never said.'});
  const {fleet, agent} = await start('pico', 'Light the lamp');
  async function answer(question, ...how) {
    const [choice] = await untilChoices(fleet);
    expect(choice.question).toBe(question);
    await fleet.json(['choices', 'resolve', choice.id, ...how]);
  }

  await untilChoices(fleet);
  await fleet.killDaemon();
  await fleet.json(['daemon', 'start']);
  await answer('touch lit; echo it burns', '--option', '1');
  expect(await fleet.untilOutput('keeper', 'It is lit.')).toContain('● bash touch lit; echo it burns\n    it burns');
  expect(existsSync(join(agent.checkout, 'lit'))).toBe(true);

  await send(fleet, 'Sound the horn');
  await answer('touch sounded', '--option', '2');
  await answer('touch sounded', '--option', '2');
  await fleet.untilOutput('keeper', 'It stays quiet.');
  expect(existsSync(join(agent.checkout, 'sounded'))).toBe(false);

  for (const [how, expected] of [
    [['--option', '2'], 'Green'],
    [['--text', 'Deep violet'], 'Deep violet'],
  ]) {
    await send(fleet, 'Pick a colour');
    await answer('Which colour?', ...how);
    await untilIdle(fleet);
    expect(said('tool').at(-1)).toBe(expected);
  }

  await send(fleet, 'Keep watch');
  await untilChoices(fleet);
  await fleet.json(['agent', 'interrupt', 'keeper']);
  await untilIdle(fleet);
  expect(await choicesOf(fleet)).toEqual([]);

  await send(fleet, 'Keep watch');
  await answer('sleep 600', '--option', '1');
  await fleet.json(['agent', 'interrupt', 'keeper']);
  expect(await untilIdle(fleet)).toMatchObject({pid: agent.pid, state: 'running'});
  expect(await fleet.untilOutput('keeper', 'The turn was interrupted.')).not.toContain('Never said.');
});

test('a refused key fails an agent with no pane, and is not shown', async () => {
  model.when('Open the door', {fail: 401, answer: ''});
  const fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
  await fleet.json(['agent', 'new', '--type', 'pi-daemon', '--name', 'keeper', '--goal', 'Open the door', '--async']);

  expect(await fleet.untilAgent('keeper', 'failed')).toMatchObject({failure_cause: 'provider_credentials_invalid'});
  expect(await fleet.untilOutput('keeper', 'Incorrect API key')).not.toContain('dummy0123456789');
});

test.each(['pi', 'pico'])('%s runs commands and records heartbeats with no model turn', async (type) => {
  model.when('Stand by', {answer: 'Standing by.'});
  const {fleet, agent} = await start(type, 'Stand by');
  await untilIdle(fleet);
  const requests = model.requests.length;
  async function slash(text, shown) {
    if (type === 'pico') await fleet.json(['agent', 'slash', 'keeper', text]);
    else typeLine(fleet, agent, `${text} `);
    await fleet.untilOutput('keeper', shown);
  }

  await slash('/caco-help', '/caco-choices-current');
  await slash('/caco-agent-status', agent.branch);
  await slash('/inbox', type === 'pico' ? 'from the operator to keeper' : 'No messages.');
  await slash('/caco-choices-current', 'Nothing waits for an answer.');
  await slash('/loop 2h Check the lamp', 'sends every');
  expect(await fleet.json(['loop', 'list'])).toMatchObject([{agent_id: agent.id, interval_secs: 7200}]);
  await slash('/loop stop', 'has ended');

  fleet.configure('agents: {heartbeat: {enabled: true, interval_secs: 1}}');
  const outcome = async () => JSON.stringify(await fleet.json(['heartbeat', 'status', '--agent', 'keeper']));
  await until('the receipt', async () => (await outcome()).includes('and recorded it'), outcome);
  expect(model.requests).toHaveLength(requests);

  expect(await send(fleet, 'Stand by again')).toMatchObject({reason: 'its CLI took it as a prompt'});
  await until('the next request', () => model.requests.length > requests);
  expect(said('user')).toEqual(['Stand by', expect.stringContaining('Stand by again')]);
});

test("a first turn has Caco's tools, however long another extension takes to start", async () => {
  model.when('Stand by', {answer: 'Standing by.'});
  const fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
  const extension = fleet.write(join(fleet.folder, 'slow.js'), SLOW_EXTENSION);
  const earlier = model.requests.length;
  await fleet.json(['agent', 'new', '--type', 'pico', '--name', 'keeper', '--goal', 'Stand by', '--', '-e', extension]);

  const request = await until('the first request', () => model.requests[earlier]);
  expect(request.tools).toContain('mcp__caco__agent_complete');
});

test('CACO_PI_HEARTBEAT_PROMPT makes a heartbeat a turn, and an agent with no pane lands its own work', async () => {
  model.when('Stand by', {answer: 'Standing by.'});
  model.when('Write up the log', {
    steps: [
      {write: {file: 'log.txt', content: 'Calm\n'}},
      {call: {name: 'mcp__caco__agent_complete', input: {commit: true}}},
    ],
    answer: 'It is handed in.',
  });
  const {fleet} = await start('pico-on-demand', 'Stand by', ['--env', 'CACO_PI_HEARTBEAT_PROMPT=Write up the log']);
  await fleet.untilAgent('keeper', 'dormant');
  fleet.configure(`agents: {heartbeat: {enabled: true, interval_secs: 2}}`);
  await fleet.untilAgent('keeper', ({state}) => state !== 'dormant');
  await until('the heartbeat', () => said('user').at(-1).includes('[caco-heartbeat '));
  await fleet.json(['heartbeat', 'off']);

  await fleet.untilAgent('keeper', ({state, landing}) => state === 'dormant' && landing);
  await fleet.json(['choices', 'resolve', (await untilChoices(fleet))[0].id, '--option', '1']);
  await fleet.untilAgent('keeper', 'completed');
  expect(fleet.git(['show', 'main:log.txt'])).toBe('Calm');
});

test('pi-paratenic takes a message past a draft, and has it typed once its extension does not take it', async () => {
  model.when('Stand by', {answer: 'Standing by.'});
  const {fleet, agent} = await start('pi-paratenic', 'Stand by');
  const press = (...keys) => fleet.tmux('send-keys', '-t', `=${sessionOf(agent)}:`, ...keys);
  async function deliver(body) {
    await untilIdle(fleet);
    expect(await send(fleet, body)).toMatchObject({status: 'accepted'});
    await until(`the model to read "${body}"`, () => said('user').at(-1).includes(body));
  }

  await untilIdle(fleet);
  press('Half a draft');
  await fleet.untilOutput('keeper', 'Half a draft');
  await deliver('Stand by, one');
  press('C-u');

  // The extension watches the folder that was moved, and never hears of the one that takes its place.
  await untilIdle(fleet);
  renameSync(agentFile(agent, 'runs/1/messages'), agentFile(agent, 'runs/1/moved'));
  await deliver('Stand by, two');

  fleet.installScript('pi', WITHOUT_EXTENSION);
  await fleet.json(['agent', 'stop', 'keeper']);
  await fleet.json(['agent', 'resume', 'keeper', '--env', `PATH=${fleet.bin}:${home.environment.PATH}`]);
  await deliver('Stand by, three');

  const messages = said('user').filter((text) => text.startsWith('[caco-message '));
  expect(messages.map((text) => text.trim().split(', ').at(-1))).toEqual(['one', 'two', 'three']);
});
