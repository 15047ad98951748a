import {once} from 'node:events';
import {existsSync, readFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {join} from 'node:path';
import {fleetMaker} from '../support/fleet.ts';
import {choicesOf, newsOf} from '../support/inbox.ts';
import {until} from '../support/until.ts';
import {prepareHome} from './support/home.ts';
import {startScriptedModel} from './support/scripted-model.ts';
import {withToolNamespaces} from './support/tool-namespaces.ts';

const makeFleet = fleetMaker();

let model;
let front;
beforeEach(async () => {
  model = await startScriptedModel();
  front = await withToolNamespaces(model.url);
});
afterEach(async () => {
  front.stop();
  await model.stop();
});

const BYPASS = '---\nname: free\npermissions: bypass\n---\n';
const CAREFUL = '---\nname: careful\ndisallowedTools: Bash(rm *)\n---\n';

/** A project whose roles are all driven. The first owns the queue `todo`, from which a bead may go to `built`. */
async function newTeam(roles, {turns = {}, provider = front} = {}) {
  const home = prepareHome(provider);
  const fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
  fleet.lastCleanUps.push(home.remove);
  Object.values(roles)[0].queues = ['todo'];
  const board = {default_queue: 'todo', queues: {todo: {moves: {built: []}}, built: {}}};
  fleet.write(join(fleet.stateFolder, 'profiles/free.md'), BYPASS);
  fleet.write(join(fleet.stateFolder, 'profiles/careful.md'), CAREFUL);
  // The governor would hold a retry for half a minute.
  const governor = {enabled: false};
  fleet.configure(JSON.stringify({governor, projects: [{name: 'lighthouse', board, roles, turns}]}));
  await fleet.json(['project', 'add', '.', '--trust']);
  return fleet;
}

const send = (fleet, role, body) => fleet.client.call('role.send', {project: 'lighthouse', role, body});
const turnsOf = (fleet, role) => fleet.client.call('role.turns', {project: 'lighthouse', role});
const logOf = async (fleet, role) => (await fleet.client.call('role.log', {project: 'lighthouse', role})).text;

const storyOf = async (fleet, role) =>
  `${(await fleet.run(['feed'])).stdout}\n${await logOf(fleet, role).catch(String)}`;

/** Resolves to the role's turns, once so many of them are over. */
function untilTurns(fleet, role, amount) {
  const find = async () => {
    const turns = (await turnsOf(fleet, role)).filter(({ended_at: endedAt}) => endedAt);
    return turns.length >= amount && turns;
  };
  return until(`${amount} turns of ${role}`, find, () => storyOf(fleet, role));
}

function untilAsked(fleet, question) {
  const find = async () => (await choicesOf(fleet)).find((choice) => choice.question === question);
  return until(question, find, async () => JSON.stringify(await choicesOf(fleet, {all: true})));
}

const lastRequest = () => model.requests.at(-1).messages;
const said = (role) => lastRequest().flatMap((message) => (message.role === role ? message.text : []));

describe.each(['claude', 'codex', 'pi'])('%s', (type) => {
  test('takes two turns in one conversation, asks through the inbox, and moves its bead with a tool of Caco', async () => {
    const roles = {builder: {type, profile: 'careful', instructions: 'Mind the gulls.'}};
    const fleet = await newTeam(roles, {turns: {retry_secs: [0]}});
    const steps = ['touch allowed', 'touch denied', 'git push --force origin main', 'rm allowed'].map((run) => ({run}));
    model.when('Trim the wick', {steps, answer: 'Half of it is trimmed.'});
    const bead = await fleet.json(['bd', 'create', '--title', 'Trim the wick']);
    const move = {name: 'mcp__caco__bd_move', input: {bead: bead.id, queue: 'built', commit: true}};
    model.when('did not finish its work', {steps: [{call: move}], answer: 'It is trimmed.'});

    // The turn and its request both outlive the daemon.
    await untilAsked(fleet, 'touch allowed');
    await fleet.killDaemon();
    await fleet.json(['daemon', 'start']);
    await fleet.json(['choices', 'resolve', (await untilAsked(fleet, 'touch allowed')).id, '--option', '1']);
    await fleet.json(['choices', 'resolve', (await untilAsked(fleet, 'touch denied')).id, '--option', '2']);

    const turns = await untilTurns(fleet, 'builder', 2);
    expect(turns.map(({status}) => status)).toEqual(['stalled', 'done']);
    expect(await fleet.json(['bd', 'show', bead.id])).toMatchObject({queue: 'built'});
    expect(said('assistant')).toContain('Half of it is trimmed.');
    expect(said('tool')[2]).toContain("Caco's deny list refused this");
    expect(JSON.stringify(lastRequest())).toContain('Mind the gulls.');

    const agent = await fleet.untilAgent(turns[0].agent_id, 'dormant');
    expect(['allowed', 'denied'].map((name) => existsSync(join(agent.checkout, name)))).toEqual([true, false]);
    expect((await fleet.run(['agent', 'conversation', agent.id])).stdout).toMatch(
      /› .*Trim the wick.*● \w+ touch allowed.*✗ \w+ touch denied.*Half of it.*› .*● \S*bd_move.*It is trimmed\./s,
    );
    expect(await choicesOf(fleet)).toEqual([]);
  });
});

test('Gemini CLI takes two turns in one conversation', async () => {
  const fleet = await newTeam({builder: {type: 'gemini', profile: 'free'}});
  model.when('Count the steps', {run: 'echo $((100 + 12))', answer: 'There are many.'});
  model.when('Count again', {answer: 'As many as before.'});
  await send(fleet, 'builder', 'Count the steps');
  await untilTurns(fleet, 'builder', 1);
  expect(await logOf(fleet, 'builder')).toMatch(/● run_shell_command echo.*\n +112\nThere are many\./);

  await send(fleet, 'builder', 'Count again');
  expect((await untilTurns(fleet, 'builder', 2)).map(({status}) => status)).toEqual(['done', 'done']);
  expect(said('assistant')).toContain('There are many.');
});

test("Codex loses an earlier turn's full access once its role has, and its config stays as it was", async () => {
  const fleet = await newTeam({builder: {type: 'codex', profile: 'free'}});
  const config = () => readFileSync(join(fleet.environment.HOME, '.codex/config.toml'), 'utf8');
  const before = config();
  await send(fleet, 'builder', 'Good morning');
  await untilTurns(fleet, 'builder', 1);

  fleet.write(join(fleet.stateFolder, 'profiles/free.md'), BYPASS.replace('bypass', 'default'));
  model.when('Open the door', {run: 'touch door', answer: 'It is open.'});
  await send(fleet, 'builder', 'Open the door');
  await untilAsked(fleet, 'touch door');
  expect(said('user').join()).toContain('Good morning');

  await fleet.json(['agent', 'interrupt', 'builder']);
  expect((await untilTurns(fleet, 'builder', 2))[1].detail).toBe('the turn was interrupted');
  expect(config()).toBe(before);
});

test('an idle team makes no model request, however often its backlog is checked', async () => {
  const roles = Object.fromEntries(['claude', 'codex', 'pi', 'gemini'].map((type) => [type, {type}]));
  // Its tries are at least a second apart, so four of them span several checks.
  const clock = {type: 'command', command: 'exit 75'};
  const turns = {backlog_secs: 1, rate_limit_secs: 1, rate_limit_max_secs: 1};
  const fleet = await newTeam({...roles, clock}, {turns});
  await fleet.json(['launch']);
  await send(fleet, 'claude', 'Good morning');
  await untilTurns(fleet, 'claude', 1);
  const requests = model.requests.length;

  await send(fleet, 'clock', 'Tick');
  await untilTurns(fleet, 'clock', 4);
  expect(model.requests).toHaveLength(requests);
  expect((await newsOf(fleet, 'turn.started')).filter((text) => !text.startsWith('clock'))).toHaveLength(1);
});

test.each(['claude', 'codex', 'pi'])('a refused key ends the turns of %s at once', async (type) => {
  const fleet = await newTeam({builder: {type, env: {CLAUDE_CODE_MAX_RETRIES: 10}}}, {turns: {retry_secs: [0]}});
  model.when('Good morning', {fail: 401, answer: ''});
  await send(fleet, 'builder', 'Good morning');

  await fleet.untilAgent('builder', 'failed');
  expect(await turnsOf(fleet, 'builder')).toMatchObject([{status: 'auth_failed'}]);
  expect(await newsOf(fleet, 'turn.escalated')).toHaveLength(1);
  expect(JSON.stringify([await fleet.json(['feed']), await logOf(fleet, 'builder')])).not.toContain('sk-dummy');
});

test('a rate limit is waited out, and the same message is given again', async () => {
  const fleet = await newTeam({builder: {type: 'claude'}}, {turns: {rate_limit_secs: 1}});
  model.when('Good morning', {fail: 429, answer: ''});
  await send(fleet, 'builder', 'Good morning');
  expect((await untilTurns(fleet, 'builder', 1))[0].status).toBe('rate_limited');

  model.when('Good morning', {answer: 'And to you.'});
  const isDone = async () => (await turnsOf(fleet, 'builder')).at(-1).status === 'done';
  await until('a turn that goes well', isDone, () => storyOf(fleet, 'builder'));
  expect(await logOf(fleet, 'builder')).toContain('And to you.');
  expect(await newsOf(fleet, 'turn.escalated')).toEqual([]);
});

test('doctor checks the tools that roles use, and only `--probe` asks a model and finds an expired key', async () => {
  let requests = 0;
  const server = createServer((_request, reply) => {
    requests++;
    const error = {type: 'authentication_error', code: 401, message: 'The API key has expired.'};
    reply.writeHead(401, {'content-type': 'application/json'}).end(JSON.stringify({error}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const types = ['claude', 'codex', 'pi', 'gemini'];
  const roles = Object.fromEntries(types.map((type) => [type, {type}]));
  const fleet = await newTeam(roles, {provider: {url: `http://127.0.0.1:${server.address().port}`}});
  fleet.lastCleanUps.push(() => server.close().closeAllConnections());
  const driven = (checks) => checks.filter(({name}) => name.startsWith('driven'));

  const passed = types.map((type) => ({name: `driven ${type}`, status: 'ok'}));
  expect(driven(await fleet.json(['doctor']))).toMatchObject(passed);
  expect(requests).toBe(0);

  const {checks} = await fleet.refusal(['doctor', '--probe']);
  const fixes = ['claude auth login', 'codex login', 'pi auth login', 'GEMINI_API_KEY'];
  expect(driven(checks).map(({fix}) => fix)).toEqual(fixes.map(expect.stringContaining));
}, 180_000);
