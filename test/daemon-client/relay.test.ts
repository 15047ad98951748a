import {once} from 'node:events';
import {mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {createServer, type Server, type ServerResponse} from 'node:http';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {text} from 'node:stream/consumers';
import {fileURLToPath} from 'node:url';
import {execa} from 'execa';
import {socketPath} from '../../daemon-client/locations.ts';

const CACO = fileURLToPath(new URL('../../bin/caco.cjs', import.meta.url));
const QUIET = {exitCode: 0, stdout: '', stderr: ''};
const ALLOWED = '{"ok":true,"data":{"allow":true}}';

const permission = {hook_event_name: 'PermissionRequest', tool_name: 'Bash', tool_input: {command: 'npm test'}};

let folder: string;
let server: Server | undefined;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'caco-relay-'));
  mkdirSync(join(folder, 'run'));
});
afterEach(() => {
  server?.close().closeAllConnections();
  rmSync(folder, {recursive: true, force: true});
});

/** Listens where the daemon would, and gives the bodies that arrive. */
async function listen(reply: (response: ServerResponse) => void): Promise<string[]> {
  const bodies: string[] = [];
  server = createServer(async (request, response) => {
    bodies.push(await text(request));
    reply(response);
  });
  await once(server.listen(socketPath(folder)), 'listening');
  return bodies;
}

async function hook(payload: unknown) {
  const run = {CACO_AGENT_ID: 'agent', CACO_RUN_ID: 'first', CACO_RUN_DIR: join(folder, 'run'), CACO_TOKEN: 'dummy'};
  const env = {HOME: folder, CACOPHONY_DIR: folder, ...run};
  const options = {env, extendEnv: false, input: JSON.stringify(payload), reject: false, timeout: 10_000};
  const {exitCode, stdout, stderr} = await execa(process.execPath, [CACO, 'hook'], options);
  return {exitCode, stdout, stderr};
}

const inRun = (...names: string[]) => readdirSync(join(folder, 'run', ...names)).sort();
const unsent = (event: string): unknown =>
  JSON.parse(readFileSync(join(folder, 'run/unsent', `${event}.json`), 'utf8'));

test('a report that the daemon takes prints nothing and leaves nothing', async () => {
  const bodies = await listen((response) => response.end('{"ok":true,"data":null}'));

  expect(await hook(permission)).toEqual(QUIET);
  expect(bodies.map((body) => JSON.parse(body))).toEqual([{run: 'first', at: expect.any(String), payload: permission}]);
  expect(inRun()).toEqual([]);
});

test('an allow is printed as the decision on a permission request, and on nothing else', async () => {
  await listen((response) => response.write(ALLOWED.slice(0, 20), () => response.end(ALLOWED.slice(20))));

  expect(JSON.parse((await hook(permission)).stdout)).toEqual({
    hookSpecificOutput: {hookEventName: 'PermissionRequest', decision: {behavior: 'allow'}},
  });
  expect(await hook({...permission, hook_event_name: 'PreToolUse'})).toEqual(QUIET);
});

test.each([
  ['is an error', 500, ALLOWED],
  ['is broken off', 200, ALLOWED.slice(0, -1)],
  ['says no', 200, ALLOWED.replace('true}', 'false}')],
])('a reply that %s allows nothing', async (_what, status, body) => {
  await listen((response) => response.writeHead(status).end(body));

  expect(await hook(permission)).toEqual(QUIET);
});

test('with the daemon down, the latest report of each event is left', async () => {
  for (const payload of [{hook_event_name: 'Stop', turn: 1}, permission, {hook_event_name: 'Stop', turn: 2}]) {
    expect(await hook(payload)).toEqual(QUIET);
  }

  expect(inRun()).toEqual(['unsent']);
  expect(inRun('unsent')).toEqual(['PermissionRequest.json', 'Stop.json']);
  expect(unsent('Stop')).toEqual({run: 'first', at: expect.any(String), payload: {hook_event_name: 'Stop', turn: 2}});
});

test('a hung daemon does not hold the agent up', async () => {
  await listen(() => {});

  expect(await hook(permission)).toEqual(QUIET);
  expect(unsent('PermissionRequest')).toMatchObject({payload: permission});
});

test('nor does one whose reply never ends', async () => {
  await listen((response) => {
    const trickle = setInterval(() => response.write(' '), 100);
    response.on('close', () => clearInterval(trickle));
  });

  expect(await hook(permission)).toEqual(QUIET);
});

test("an event's name never becomes a path", async () => {
  await hook({hook_event_name: '../escaped'});

  expect([inRun(), inRun('unsent')]).toEqual([['unsent'], ['other.json']]);
});

test('only so many reports are left, and those are kept up to date', async () => {
  mkdirSync(join(folder, 'run/unsent'));
  for (let index = 0; index < 32; index++) writeFileSync(join(folder, `run/unsent/Event${index}.json`), '{}');
  await hook({hook_event_name: 'Another'});
  await hook({hook_event_name: 'Event7'});

  expect(inRun('unsent')).toHaveLength(32);
  expect(unsent('Event7')).toMatchObject({run: 'first'});
});

test('a run folder that cannot take the report does not break the agent', async () => {
  writeFileSync(join(folder, 'run/unsent'), '');

  expect(await hook(permission)).toEqual(QUIET);
});

test('only the subject of a request is long, and no body reaches 2 MiB', async () => {
  const bodies = await listen((response) => response.end('{"ok":true,"data":null}'));
  const long = '\x01'.repeat(64 * 1024);
  const many = Array<string>(200).fill(long.slice(0, 3000));
  await hook({...permission, tool_input: {command: long}, note: long});
  await hook({...permission, hook_event_name: 'PostToolUse', tool_input: {command: long}});
  await hook({...permission, tool_input: {many}, tool_response: {many}});

  const [asked, done, huge] = bodies.map((body) => JSON.parse(body).payload);
  expect([asked.tool_input.command.length, asked.note.length]).toEqual([long.length, 2000]);
  expect(done.tool_input.command).toHaveLength(2000);
  expect(huge).toMatchObject({hook_event_name: 'PermissionRequest', tool_name: 'Bash'});
  expect(Buffer.byteLength(bodies[2]!)).toBeLessThan(2 * 1024 * 1024);
});
