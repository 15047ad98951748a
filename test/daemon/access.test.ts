import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {operations, routeOf} from '../../daemon-client/catalog/index.ts';
import {statesOf, untilResult} from '../support/agents.ts';
import {SHOWS_TOKEN} from '../support/delegation.ts';
import {filesBelow} from '../support/files.ts';
import {fleetMaker} from '../support/fleet.ts';
import {operatorToken, send} from '../support/http.ts';

const newFleet = fleetMaker();

/** The least that each operation needs besides its path, so that it is not refused as malformed instead. */
const BODIES = {
  'review.looked': {version: '0'.repeat(40)},
  'review.comment': {path: 'README.md', line: 1, body: 'Why?'},
  'decision-point.rewind': {decision_point_id: 'turn-1'},
  'compare.start': {goal: 'Go', type: ['claude,pi']},
  'profile.show': {profile: 'worker'},
  'landing.move': {position: 1},
  'agent.status.set': {text: 'hello'},
  'agent.report': {run: 'any', at: '2030-01-01T00:00:00Z', payload: {}},
  'agent.join': {pid: 2, session_id: 'any'},
  'agent.slash': {text: '/caco-help'},
  'msg.broadcast': {body: 'hello'},
  'choices.ask': {question: 'Why?'},
  'git.clone': {into: 'copy'},
  'project.add': {repository: '.'},
  'project.move': {path: '.'},
  'suggest.edit': {script: 'true'},
  'suggest.check': {script: 'true'},
  'agi.edit': {file: 'goal', text: 'Go'},
  'agi.request': {text: 'Go'},
  'agi.note': {text: 'Going'},
  'agi.delegate': {name: 'hello', prompt: 'Go'},
  'agi.steer': {text: 'Go'},
  'agi.control': {action: 'stop'},
  'agi.sleep': {until: 'tick'},
  'agent.result': {text: 'Done'},
  'agent.ask': {question: 'Why?'},
  'agent.point': {to: 'any'},
  'cluster.join': {code: 'any'},
  backup: {into: 'any'},
  'node.forget': {node: 'any'},
  'compute.destroy': {machine: 'any'},
  'agent.import-artifacts': {manifest: 'any'},
  'bd.assign': {agent: 'neighbour'},
  'bd.import': {text: '- [ ] Trim the wick'},
};
const PATH_PARTS = {agent: 'neighbour', project: 'lighthouse', bead: 'bd-abc123', name: 'hello'};
const QUERIES = {'decision-point.diff': '?decision_point_id=turn-1'};

test("F17: an agent's token reads the fleet, changes only that agent, and ends with its run", async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper', SHOWS_TOKEN);
  await fleet.spawn('neighbour');
  const token = await untilResult(agent, 'token');

  for (const [name, operation] of operations.filter(([, {route, callers}]) => route && callers !== 'anyone')) {
    const route =
      operation.route.replace(/:(agent|project|bead|name)\b/g, (_, part) => PATH_PARTS[part]) + (QUERIES[name] ?? '');
    const body = routeOf(operation).method === 'POST' ? BODIES[name] : undefined;
    expect({name, ...(await send(fleet, route, {token, body}))}).toMatchObject({name, error: {code: 'forbidden'}});
  }
  const inside = {env: {CACO_TOKEN: token, CACO_AGENT_ID: agent.id}};
  expect(await fleet.refusal(['down'], inside)).toMatchObject({code: 'forbidden'});
  expect(await fleet.json(['agent', 'status'], inside)).toMatchObject({id: agent.id});
  expect(await send(fleet, 'GET /agents/neighbour', {token})).toMatchObject({status: 200});
  expect(await send(fleet, 'POST /agents/keeper/pause', {token})).toMatchObject({status: 403});
  expect(await statesOf(fleet)).toEqual({keeper: 'running', neighbour: 'running'});

  expect(await fleet.json(['agent', 'stop'], inside)).toMatchObject({id: agent.id, state: 'stopped'});
  for (const dead of [token, '', 'guess']) {
    expect(await send(fleet, 'GET /status', {token: dead})).toMatchObject({status: 401, error: {code: 'unauthorized'}});
  }
  await fleet.killDaemon();
  expect(await fleet.refusal(['status'], inside)).toMatchObject({code: 'daemon_not_running'});
});

test('F17: an oversized or malformed request, or a dangerous name, is refused before any effect', async () => {
  const fleet = newFleet();
  await fleet.json(['daemon', 'start']);
  const order = {command: 'true', cwd: fleet.repository};
  const malformed = [
    ...['{"command":', '[]', 'null', {...order, goal: 7}, {...order, colour: 'red'}, {...order, goal: 'a\0b'}],
    ...['../escape', '-rf', 'a;b', 'a\x1b[2J', ''].map((name) => ({...order, name})),
    ...[{project: '../escape'}, {base: '--upload-pack=x'}, {env: {'A;B': 'x'}}].map((part) => ({...order, ...part})),
  ];
  for (const body of malformed) {
    const reply = await send(fleet, 'POST /agents', {body});
    expect({body, ...reply}).toMatchObject({body, status: 400, error: {code: 'invalid_request'}});
  }

  const body = {...order, goal: 'x'.repeat(2 * 1024 * 1024)};
  for (const [route, options, code] of [
    ['POST /agents', {body}, 'request_too_large'],
    ['POST /agents', {body, headers: {'transfer-encoding': 'chunked'}}, 'request_too_large'],
    ['POST /agents', {body: order, headers: {'x-request-id': 'a b'}}, 'invalid_request'],
    ['POST /agents', {body: {...order, node: 'elsewhere'}}, 'node_not_found'],
    ['GET /feed?limit=many', {}, 'invalid_request'],
    ['GET /agents/..%2F..%2Foperator.token/logs', {}, 'agent_not_found'],
    ['GET /agents/%E0%A4', {}, 'route_not_found'],
    ['PUT /agents', {}, 'route_not_found'],
  ]) {
    expect({route, ...(await send(fleet, route, options))}).toMatchObject({route, error: {code}});
  }
  expect(await fleet.json(['status'])).toMatchObject({projects: 0});
  expect(existsSync(join(fleet.stateFolder, 'agents'))).toBe(false);
});

test('F17: no key or token is in a log, the store or the record of an agent', async () => {
  const fleet = newFleet({environment: {API_KEY: 'secret-from-the-shell'}});
  const agent = await fleet.spawn('keeper', SHOWS_TOKEN, ['--env', 'OTHER_KEY=secret-from-a-flag']);
  const token = await untilResult(agent, 'token');
  await fleet.refusal(['agent', 'new', '--type', 'claude', '--goal', 'Fail, and log its surroundings']);
  await fleet.json(['down']);

  const files = Object.entries(filesBelow(fleet.stateFolder));
  const holding = (secret) => files.filter(([, text]) => text.includes(secret)).map(([path]) => path.split('/').at(-1));
  expect(holding('secret-from-')).toEqual(['environment.json', 'environment.json']);
  expect(holding(token)).toEqual(['token']);
  expect(holding(operatorToken(fleet))).toEqual(['operator.token']);
  expect(holding('agent_start_failed').sort()).toEqual(['caco.db', 'daemon.log']);
});

test("F17: the password in a remote's URL is shown nowhere", async () => {
  const fleet = newFleet();
  const remote = 'https://keeper:hunter2@git.invalid/';
  fleet.git(['config', '--global', `url.${fleet.folder}/.insteadOf`, remote]);

  const printed = [];
  for (const command of [`project add ${remote}lighthouse`, `project add ${remote}missing`, 'project list', 'feed']) {
    printed.push((await fleet.run([...command.split(' '), '--json'])).stdout);
  }
  expect(printed[0]).toContain('https://***@git.invalid/lighthouse');
  expect([...printed, ...Object.values(filesBelow(join(fleet.stateFolder, 'logs')))].join()).not.toContain('hunter2');
});
