import {existsSync} from 'node:fs';
import {Client} from '@modelcontextprotocol/sdk/client/index.js';
import {StdioClientTransport} from '@modelcontextprotocol/sdk/client/stdio.js';
import {commands} from '../../../daemon-client/catalog/index.ts';
import {untilResult} from '../../support/agents.ts';
import {actingAs, commandParent, SHOWS_TOKEN} from '../../support/delegation.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {untilMessage} from '../../support/inbox.ts';
import {asAgent, configureProject, editIn, SHARES_TOKEN} from '../../support/landing.ts';
import {installLookalike, spawnLookalike} from '../../support/lookalike.ts';
import {profile, saveProfile} from '../../support/profiles.ts';

const newFleet = fleetMaker();

/** Starts `caco mcp` under the SDK's client. `call` resolves to the envelope of a tool's result. */
async function connect(fleet, variables = {}) {
  const client = new Client({name: 'test', version: '1.0.0'});
  const faults = [];
  client.onerror = (error) => faults.push(error);
  const env = {...fleet.environment, ...variables};
  const program = {command: process.execPath, args: [fleet.launcher, 'mcp'], cwd: fleet.repository, env};
  await client.connect(new StdioClientTransport(program));
  fleet.cleanUps.push(() => client.close());

  async function call(name, input = {}, options = {}) {
    const {content, isError} = await client.callTool({name, arguments: input}, undefined, options);
    const envelope = JSON.parse(content[0].text);
    expect({isError, faults}).toEqual({isError: !envelope.ok, faults: []});
    return envelope;
  }
  const {tools} = await client.listTools();
  return {client, call, tools: Object.fromEntries(tools.map((tool) => [tool.name, tool]))};
}

async function connectAsAgent(fleet) {
  const keeper = await fleet.spawn('keeper', SHARES_TOKEN);
  return {keeper, ...(await connect(fleet, (await asAgent(fleet, keeper)).env))};
}

/** For orchestrators and children. */
const FOR_SOME = /^(agi_|wait_for_agent|agent_result|agent_ask)/;

const inputsOf = (tool) => Object.keys(tool.inputSchema.properties);

test("the operator has a tool for each of the daemon's commands, and the first call starts the daemon", async () => {
  const fleet = newFleet();
  const {client, call, tools} = await connect(fleet, {LAMP: 'paraffin'});

  const ofDaemon = commands.filter(({operation}) => operation.route).map(({name}) => name.replace(/[.-]/g, '_'));
  expect(Object.keys(tools)).toEqual(ofDaemon);
  expect(tools.agent_list.annotations).toEqual({readOnlyHint: true});
  expect(tools.msg_send.annotations).toEqual({readOnlyHint: false, destructiveHint: false});
  expect(tools.agent_discard.annotations).toEqual({readOnlyHint: false, destructiveHint: true});
  expect(tools.agent_status_set.inputSchema.required).toEqual(['agent', 'text']);
  expect(inputsOf(tools.agent_status)).toEqual(['agent', 'project']);
  expect(inputsOf(tools.agent_diagnose)).toContain('screen_text');
  expect(inputsOf(tools.feed)).not.toContain('follow');

  for (const [name, input, message] of [
    ['agent_status_set', {agent: 'keeper'}, 'text is required'],
    ['agent_new', {name: '-rf'}, expect.stringContaining('name must start with a letter')],
    ['agent_new', {environment: {}}, 'agent_new has no input named environment'],
    ['agent_complete', {agent: 'keeper', comit: true}, 'agent_complete has no input named comit'],
  ]) {
    expect((await call(name, input)).error).toMatchObject({code: 'invalid_request', message});
  }
  await expect(client.callTool({name: 'daemon_exit'})).rejects.toThrow('Caco has no tool named daemon_exit');
  expect(existsSync(fleet.stateFolder)).toBe(false);

  const {data} = await call('agent_new', {name: 'lamp one', command: 'echo "burns $LAMP"; exec cat', model: null});
  expect(data).toMatchObject({project: 'lighthouse', state: 'running'});
  await fleet.untilOutput(data.id, 'burns paraffin');

  await fleet.spawn('lamp two');
  await fleet.killDaemon();
  expect((await call('agent_stop', {agent: 'lamp'})).error).toEqual({
    code: 'agent_ambiguous',
    message: expect.stringContaining('lamp'),
    guidance: expect.any(String),
    retryable: false,
    candidates: [expect.objectContaining({name: 'lamp one'}), expect.objectContaining({name: 'lamp two'})],
  });
});

test('an agent has only its own tools, acts as itself, and never starts the daemon', async () => {
  const fleet = newFleet();
  const mate = await fleet.spawn('mate');
  const {keeper, client, call, tools} = await connectAsAgent(fleet);

  const allowed = commands.filter(({operation}) => operation.route && operation.callers !== 'operator');
  const names = allowed.map(({name}) => name.replace(/[.-]/g, '_')).filter((name) => !FOR_SOME.test(name));
  expect(Object.keys(tools)).toEqual(names.filter((name) => !/^(bd_(?!create)|role_|stand_|driven_)/.test(name)));
  expect(inputsOf(tools.agent_status_set)).toEqual(['text', 'activity']);
  expect(tools.msg_send.inputSchema.required).toEqual(['body']);
  // Some clients put the whole list in every request to the model.
  expect(JSON.stringify(tools).length).toBeLessThan(20_000);

  await call('bd_create', {title: 'The first bead'});
  const withBoard = (await client.listTools()).tools;
  expect(withBoard.map(({name}) => name)).toEqual(names);
  expect(JSON.stringify(withBoard).length - JSON.stringify(tools).length).toBeLessThan(10_000);

  expect((await call('agent_status_set', {text: 'Trimming'})).data).toMatchObject({id: keeper.id, note: 'Trimming'});
  await call('msg_send', {agent: 'mate', body: 'Ahoy, 灯台'});
  expect((await untilMessage(fleet, mate, {body: 'Ahoy, 灯台'})).from).toContain('keeper');
  for (const name of ['agent_stop', 'agent_discard']) {
    expect((await call(name, {agent: 'mate'})).error).toMatchObject({code: 'forbidden', guidance: 'Ask the operator.'});
  }
  expect((await fleet.agent('mate')).state).toBe('running');

  await fleet.killDaemon();
  expect((await call('status')).error).toMatchObject({code: 'daemon_not_running', retryable: true});

  const duringRestart = call('agent_status_set', {text: 'Polishing'});
  await fleet.json(['daemon', 'start']);
  expect((await duringRestart).data).toMatchObject({note: 'Polishing'});

  await fleet.json(['agent', 'stop', 'keeper']);
  expect((await call('status')).error).toMatchObject({code: 'unauthorized'});
});

test('the tools and the guidance for delegating are offered only to those that may use them', async () => {
  const fleet = newFleet();
  async function offeredTo(agent) {
    const {client, tools, call} = await connect(fleet, agent.env);
    const names = Object.keys(tools).filter((name) => FOR_SOME.test(name) || /^(herd_spawn|agent_complete)/.test(name));
    return {names, isGuided: client.getInstructions().includes('herd_spawn'), call};
  }
  const lead = await offeredTo(await commandParent(fleet, ['--orchestrate']));
  expect(lead.isGuided).toBe(true);
  expect(lead.names.sort()).toEqual([
    ...['agent_complete', 'agi_archive', 'agi_context', 'agi_control', 'agi_delegate', 'agi_note', 'agi_sleep'],
    ...['agi_steer', 'agi_worker', 'agi_workers', 'herd_spawn', 'wait_for_agent'],
  ]);

  const order = {definition: 'script', task: `# a.md\n${SHOWS_TOKEN}`, keepAlive: true, timeoutMs: 600_000};
  const {data} = await lead.call('herd_spawn', order);
  expect(data).toMatchObject({delegation: {keep_alive: true}});
  expect(data).not.toHaveProperty('goal');
  const child = await offeredTo(await actingAs(fleet, await fleet.agent(data.id)));
  expect(child).toMatchObject({names: ['agent_result', 'agent_ask'], isGuided: false});

  saveProfile(fleet, 'loner', profile('disallowedTools: mcp__caco__herd_*'));
  const script = `echo "$CACO_PROFILE_NO_HERD" >"$CACO_RESULT_DIR/no-herd"; ${SHOWS_TOKEN}`;
  const loner = await actingAs(fleet, await fleet.spawn('loner', script, ['--profile', 'loner']));
  expect(
    await offeredTo({env: {...loner.env, CACO_PROFILE_NO_HERD: await untilResult(loner, 'no-herd')}}),
  ).toMatchObject({names: ['agent_complete'], isGuided: false});
});

test('an agent is told which files are not committed and why its work was rejected, and then lands', async () => {
  const fleet = newFleet();
  configureProject(fleet, {integration: {approval: 'auto', check: 'grep lit lamp.txt || ! echo "It is dark"'}});
  const {keeper, call} = await connectAsAgent(fleet);

  editIn(fleet, keeper, {'lamp.txt': 'out\n'});
  expect((await call('agent_reintegrate')).error).toMatchObject({code: 'checkout_dirty', files: ['lamp.txt']});
  expect((await call('agent_reintegrate', {commit: true, wait: true})).error).toMatchObject({
    code: 'landing_rejected',
    landing: {cause: 'check_failed'},
    log: expect.stringMatching(/^It is dark$/m),
  });

  editIn(fleet, keeper, {'lamp.txt': 'lit\n'});
  const {data} = await call('agent_reintegrate', {commit: true, wait: true});
  expect(data).toMatchObject({status: 'landed', asked_by: 'agent', commit: fleet.git(['rev-parse', 'main'])});
});

test("a wait ends within a client's usual minute, and a longer one is kept alive by progress", async () => {
  const fleet = newFleet();
  await spawnLookalike(installLookalike(fleet), 'asker', 'run: make');
  const {call, tools} = await connect(fleet);
  const waits = Object.values(tools).flatMap(({inputSchema}) => inputSchema.properties.wait_secs?.default ?? []);
  expect(Math.max(...waits)).toBe(45);

  const patience = {timeout: 8000, resetTimeoutOnProgress: true, onprogress: () => undefined};
  const waiting = call('msg_send', {agent: 'asker', body: 'Ahoy', wait: true, wait_secs: 9}, patience);
  expect((await call('status')).ok).toBe(true);
  expect((await waiting).error).toMatchObject({code: 'message_unconfirmed', receipt: {status: 'queued'}});
});

test('it prints nothing but protocol, gets past a broken line, and ends with its input once it has answered', async () => {
  const request = {jsonrpc: '2.0', id: 7, method: 'tools/call', params: {name: 'agent_list'}};
  const input = `not JSON\n${JSON.stringify(request)}\n`;
  const {stdout, stderr, exitCode} = await newFleet().run(['mcp', '--json'], {input});

  expect(JSON.parse(stdout)).toMatchObject({id: 7, result: {content: [{text: '{"ok":true,"data":[]}'}]}});
  expect({stderr, exitCode}).toEqual({stderr: expect.stringMatching(/^caco mcp: .*JSON/), exitCode: 0});
});

test('an agent whose client hides the token does not become the operator', async () => {
  const {stdout, stderr, exitCode} = await newFleet().run(['mcp'], {env: {CACO_AGENT_ID: 'keeper'}, input: ''});

  expect({stdout, exitCode}).toEqual({stdout: '', exitCode: 1});
  expect(stderr).toContain('without CACO_TOKEN');
});
