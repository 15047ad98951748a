import {appendFileSync, writeFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {historyOf, readAgentFile} from '../support/agents.ts';
import {readText} from '../support/files.ts';
import {fleetMaker} from '../support/fleet.ts';
import {choicesOf, messagesOf, untilMessage} from '../support/inbox.ts';
import {prepareHome} from './support/home.ts';
import {startScriptedModel} from './support/scripted-model.ts';
import {withToolNamespaces} from './support/tool-namespaces.ts';
import {trustFolder} from './support/trust-folder.ts';

const makeFleet = fleetMaker();

const OWN_SERVER = {command: process.execPath, args: [resolve('test/real/support/own-server.js')]};

/** Claude Code gets the user's own server by the operator's arguments, and the others by the user's config. */
const ARGS = {
  claude: ['--mcp-config', JSON.stringify({mcpServers: {own: OWN_SERVER}}), '--allowedTools', 'mcp__own'],
  codex: ['--sandbox', 'workspace-write'],
  pi: [],
};

let model;
let front;
let home;
beforeAll(async () => {
  model = await startScriptedModel();
  front = await withToolNamespaces(model.url);
  home = prepareHome(front);
  const own = Object.entries({...OWN_SERVER, default_tools_approval_mode: 'approve'});
  const toml = own.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`).join('');
  appendFileSync(join(home.path, '.codex/config.toml'), `[mcp_servers.own]\n${toml}`);
  const forPi = {mcpServers: {own: {...OWN_SERVER, exposure: 'direct'}}};
  writeFileSync(join(home.path, '.pi/agent/mcp.json'), JSON.stringify(forPi));
});
afterAll(async () => {
  front.stop();
  await model.stop();
  home.remove();
});

const caco = (tool, input = {}) => ({call: {name: `mcp__caco__${tool}`, input}});
const toolResults = () => model.requests.at(-1).messages.flatMap(({role, text}) => (role === 'tool' ? text : []));

async function newFleet() {
  const fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
  fleet.configure('projects: [{name: lighthouse, integration: {approval: auto}}]');
  await fleet.json(['project', 'add', '.', '--trust']);
  return fleet;
}

async function start(fleet, type, goal) {
  const flags = [`--type=${type}`, '--name=keeper', `--goal=${goal}`];
  const agent = await fleet.json(['agent', 'new', ...flags, '--', ...ARGS[type]]);
  if (type === 'claude') await trustFolder(fleet);
  return agent;
}

const promptsOf = async (fleet) => (await choicesOf(fleet, {all: true})).filter(({kind}) => kind !== 'trust');

describe.each(['claude', 'codex', 'pi'])('%s', (type) => {
  test("calls Caco's tools unasked, beside the user's own, and again after a restart of the daemon", async () => {
    const greet = caco('msg_send', {agent: 'mate', body: 'Ahoy'});
    const steps = [caco('agent_status_set', {text: 'Trimming'}), greet, {call: {name: 'mcp__own__tide', input: {}}}];
    model.when('Trim the wick', {steps, answer: 'It is trimmed.'});
    model.when('Polish the lens', {...caco('agent_status_set', {text: 'Polishing'}), answer: 'It shines.'});
    const fleet = await newFleet();
    const mate = await fleet.spawn('mate');
    const keeper = await start(fleet, type, 'Trim the wick');

    await fleet.untilOutput('keeper', 'It is trimmed.');
    expect(toolResults()).toEqual(['"note":"Trimming"', '"body":"Ahoy"', 'High water'].map(expect.stringContaining));
    expect(await untilMessage(fleet, mate, {body: 'Ahoy'})).toMatchObject({from: expect.stringContaining('keeper')});

    await fleet.json(['daemon', 'restart']);
    await fleet.json(['msg', 'send', 'keeper', '--body', 'Polish the lens']);
    await fleet.untilAgent('keeper', ({note}) => note === 'Polishing');

    expect(await promptsOf(fleet)).toEqual([]);
    expect(fleet.git(['status', '--porcelain', '--ignored'], keeper.checkout)).toBe('');
    const [, token] = /CACO_TOKEN='?([\w-]{20,})/.exec(readAgentFile(keeper, 'runs/1/env.sh'));
    expect(readAgentFile(keeper, 'runs/1/program.sh')).not.toContain(token);
  });

  test('completes through MCP, is handed a conflict, resolves it and lands', async () => {
    const paint = (colour) => ({write: {file: 'door.txt', content: `${colour}\n`}});
    // Claude Code writes over only what it has read.
    const read = type === 'claude' ? [{call: {name: 'Read', input: {file_path: 'door.txt'}}}] : [];
    const resolving = [caco('agent_rebase'), ...read, paint('red and blue'), caco('agent_rebase', {continue: true})];
    model.when('Paint the door', {...paint('red'), answer: 'It is painted.'});
    model.when('Hand it in', {...caco('agent_complete', {commit: true}), answer: 'It is handed in.'});
    model.when('did not land', {steps: [...resolving, caco('agent_complete')], answer: 'It is resolved.'});
    const fleet = await newFleet();
    const keeper = await start(fleet, type, 'Paint the door');
    await fleet.untilOutput('keeper', 'It is painted.');

    fleet.commit({'door.txt': 'blue\n'});
    const blue = fleet.git(['rev-parse', 'main']);
    await fleet.json(['msg', 'send', 'keeper', '--body', 'Hand it in']);
    const {landing} = await fleet.untilAgent('keeper', 'completed');

    expect(landing).toMatchObject({status: 'landed', asked_by: 'agent', attempt: 2});
    expect(fleet.git(['rev-list', `${blue}..main`])).toBe(landing.commit);
    expect(fleet.git(['show', 'main:door.txt'])).toBe('red and blue');
    expect(await historyOf(fleet, keeper)).toContain('recovering');
    expect((await messagesOf(fleet, keeper)).at(-1)).toMatchObject({
      status: 'accepted',
      body: expect.stringMatching(/did not land.*door\.txt/s),
    });
    expect(toolResults()).toContainEqual(expect.stringContaining('"status":"conflict"'));
    expect(await promptsOf(fleet)).toEqual([]);
  });
});

test("Codex's sandbox stops the `caco` command, and not the tool", async () => {
  const shell = {call: {name: 'exec_command', input: {cmd: '"$CACOPHONY_DIR/bin/caco" agent status set Shell --json'}}};
  model.when('Try both', {steps: [shell, caco('agent_status_set', {text: 'Tool'})], answer: 'Both are tried.'});
  const fleet = await newFleet();
  await start(fleet, 'codex', 'Try both');

  await fleet.untilOutput('keeper', 'Both are tried.');
  expect(toolResults()).toEqual(['A sandbox keeps', '"note":"Tool"'].map(expect.stringContaining));
});

test('Codex has the tools in its first turn, even if the server is slow to start', async () => {
  model.when('Trim it early', {...caco('agent_status_set', {text: 'Early'}), answer: 'It is tried.'});
  const fleet = await newFleet();
  const shim = join(fleet.stateFolder, 'bin/caco');
  writeFileSync(shim, readText(shim).replace('\n', '\n[ "$1" != mcp ] || sleep 5\n'));
  await start(fleet, 'codex', 'Trim it early');

  await fleet.untilOutput('keeper', 'It is tried.');
  expect(toolResults()).toEqual([expect.stringContaining('"note":"Early"')]);
});
