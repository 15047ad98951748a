import {execFileSync} from 'node:child_process';
import {existsSync, readFileSync, writeFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {execa} from 'execa';
import {readAgentFile} from '../support/agents.ts';
import {fleetMaker} from '../support/fleet.ts';
import {choicesOf} from '../support/inbox.ts';
import {filesThatMatch, profile, saveProfile} from '../support/profiles.ts';
import {until} from '../support/until.ts';
import {prepareHome} from './support/home.ts';
import {startHttpServer} from './support/http-server.ts';
import {recorded} from './support/recorder.ts';
import {startScriptedModel} from './support/scripted-model.ts';
import {withToolNamespaces} from './support/tool-namespaces.ts';
import {trustFolder} from './support/trust-folder.ts';

const makeFleet = fleetMaker();

/** It is too long for one row of a dialog. */
const KEY = `otter-$lides-${'down-the-bank-'.repeat(8)}again`;
const NOTES = '"$CACO_RESULT_DIR/notes"';

const FRONTMATTER = `models: {claude: claude-opus-4-6, codex: gpt-5.4, pi: scripted/deep}
thinking: low
disallowedTools: Write, Bash(rm *)
mcpServers:
  tides:
    command: ${process.execPath}
    args: [${resolve('test/real/support/profile-server.js')}]
    env: {PORT_KEY: '\${TIDES_KEY}'}
hooks:
  on_start: echo started >>${NOTES}
  before_tool: {matcher: Bash, command: 'if grep -q curl; then echo Stay offline; exit 1; fi'}
  after_tool: {matcher: 'Bash|mcp__tides__.*', command: 'echo "used $CACO_TOOL" >>${NOTES}'}
  on_complete: echo completed >>${NOTES}`;

/** What the profile's model and thinking come to in each CLI's request. */
const REQUESTS = {
  claude: {model: 'claude-opus-4-6', output_config: {effort: 'low'}},
  codex: {model: 'gpt-5.4', reasoning: {effort: 'low'}},
  pi: {model: 'deep', reasoning_effort: 'low'},
  pico: {model: 'deep', reasoning_effort: 'low'},
};

let model;
let fronts;
let home;
beforeAll(async () => {
  model = await startScriptedModel();
  const namespaces = await withToolNamespaces(model.url);
  fronts = {namespaces, recorder: await recorded(namespaces.url)};
  home = prepareHome(fronts.recorder);
  const file = join(home.path, '.pi/agent/models.json');
  const models = JSON.parse(readFileSync(file, 'utf8'));
  models.providers.scripted.models.push({id: 'deep', reasoning: true});
  writeFileSync(file, JSON.stringify(models));
});
afterAll(async () => {
  for (const front of Object.values(fronts)) front.stop();
  await model.stop();
  home.remove();
});

const toolResults = () => model.requests.at(-1).messages.flatMap(({role, text}) => (role === 'tool' ? text : []));
const lastRequest = () => fronts.recorder.requests.findLast(({body}) => body.tools?.length > 0);

async function newFleet() {
  const fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
  fleet.write(join(fleet.stateFolder, 'secrets/key'), `${KEY}\n`);
  const key = '{file: secrets/key}';
  fleet.configure(`env: {TIDES_KEY: ${key}, ANTHROPIC_AUTH_TOKEN: ${key}, SCRIPTED_MODEL_KEY: ${key}}`);
  await fleet.json(['project', 'add', '.', '--trust']);
  return fleet;
}

async function start(fleet, type, goal) {
  const agent = await fleet.json([
    'agent',
    'new',
    '--type',
    type,
    '--profile',
    'scout',
    '--name',
    'keeper',
    '--goal',
    goal,
  ]);
  if (type === 'claude') await trustFolder(fleet);
  return agent;
}

/** Allows whatever the agent asks until it has said this, and resolves to what it asked. */
async function allowUntil(fleet, answer) {
  const asked = [];
  const logs = async () => (await fleet.client.call('agent.logs', {agent: 'keeper'})).text;
  async function isDone() {
    for (const {id, question} of await choicesOf(fleet)) {
      asked.push(question);
      await fleet.run(['choices', 'resolve', id, '--option', '1']);
    }
    return (await logs()).includes(answer);
  }
  await until(answer, isDone, logs);
  return asked.join('\n');
}

describe.each(['claude', 'codex', 'pi', 'pico'])('%s', (type) => {
  test("has one profile's prompt, model, thinking, tools, MCP server and hooks, and its new prompt on resume", async () => {
    const steps = [
      {write: {file: 'door.txt', content: 'red\n'}},
      {run: 'cd . && rm README.md'},
      {run: 'curl --version'},
      {run: `echo The lamp is lit; true '${KEY}'`},
      {call: {name: 'mcp__tides__tide', input: {}}},
    ];
    model.when('Survey the coast', {steps, answer: 'It is surveyed.'});
    model.when('[caco-resume]', {answer: 'I am back.'});
    const fleet = await newFleet();
    saveProfile(fleet, 'scout', profile(FRONTMATTER, 'Speak as a lighthouse keeper.'));
    const agent = await start(fleet, type, 'Survey the coast');

    const asked = await allowUntil(fleet, 'It is surveyed.');
    expect(asked).toContain("echo The lamp is lit; true '***'");
    expect(asked).not.toMatch(/door|rm README|curl/);
    expect(toolResults()).toEqual([
      expect.stringMatching(/does not allow the tool Write|No such tool|not found/),
      expect.stringMatching(/does not allow Bash\(rm \*\)|denied/),
      ...['Stay offline', 'The lamp is lit', `High water at ${KEY}`].map(expect.stringContaining),
    ]);
    expect(fleet.git(['status', '--porcelain', '--ignored'], agent.checkout)).toBe('');
    expect(lastRequest().body).toMatchObject(REQUESTS[type]);
    expect(JSON.stringify(lastRequest().body)).toContain('Speak as a lighthouse keeper.');
    if (!type.startsWith('pi')) expect(lastRequest().headers.authorization).toBe(`Bearer ${KEY}`);
    expect(execFileSync('ps', ['-A', '-ww', '-o', 'args='], {encoding: 'utf8'})).not.toContain(KEY);
    expect((await fleet.agent('keeper')).warnings).toEqual([]);

    await fleet.json(['agent', 'stop', 'keeper']);
    saveProfile(fleet, 'scout', profile(FRONTMATTER, 'Speak as a harbour pilot.'));
    await fleet.json(['agent', 'resume', 'keeper']);
    await fleet.untilOutput('keeper', 'I am back.');
    expect(JSON.stringify(lastRequest().body)).toMatch(/(?=.*Speak as a harbour pilot)(?=.*It is surveyed)/);

    await fleet.json(['agent', 'complete', 'keeper', '--mode', 'none', '--wait']);
    await fleet.untilAgent('keeper', 'completed');
    // The numbered files of a recording keep a key that was drawn in pieces.
    expect(filesThatMatch(fleet.stateFolder, /otter|the-bank/).filter((name) => !/^\d+-\d+$/.test(name))).toEqual([
      'key',
    ]);
    expect(readAgentFile(agent, 'result/notes')).toBe(
      'started\nused Bash\nused mcp__tides__tide\nstarted\ncompleted\n',
    );
  });
});

describe.each(['claude', 'codex', 'pi'])('%s', (type) => {
  test("keeps to the tools and the hook of a file written for Claude Code, and still has Caco's tools", async () => {
    const steps = [
      {run: 'git log --oneline'},
      {run: 'git log >door.txt'},
      {run: 'git log --all'},
      {write: {file: 'door.txt', content: 'red\n'}},
      {call: {name: 'mcp__caco__agent_status_set', input: {text: 'Reading'}}},
    ];
    model.when('Read the log', {steps, answer: 'It is read.'});
    const fleet = await newFleet();
    const hook = `{type: command, command: 'if grep -q -e --all; then echo Not all of it >&2; exit 2; fi'}`;
    const hooks = `hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks: [${hook}]`;
    fleet.commit({
      '.claude/agents/scout.md': profile(`name: scout\ntools: Read, Grep, Bash(git log *)\n${hooks}`, 'Read.'),
    });
    const agent = await start(fleet, type, 'Read the log');

    await allowUntil(fleet, 'It is read.');
    expect(toolResults()).toEqual([
      ...['A change', 'allows only these commands', 'Not all of it'].map(expect.stringContaining),
      expect.stringMatching(/profile (does not allow|allows only)|No such tool|not found/),
      expect.stringContaining('"note":"Reading"'),
    ]);
    expect(existsSync(join(agent.checkout, 'door.txt'))).toBe(false);
  });
});

describe.each(['claude', 'codex', 'pi'])('%s', (type) => {
  test('can read and search with only `Read, Grep, Glob`, and reaches a server by its URL and header', async () => {
    const search = {
      claude: {name: 'Grep', input: {pattern: 'Light', output_mode: 'content'}},
      codex: {name: 'exec_command', input: {cmd: 'grep Light README.md'}},
      pi: {name: 'read', input: {path: 'README.md'}},
    };
    const steps = [{call: search[type]}, {run: 'touch door.txt'}, {call: {name: 'mcp__tides__tide', input: {}}}];
    model.when('Find the name', {steps, answer: 'It is found.'});
    const fleet = await newFleet();
    const server = await startHttpServer();
    fleet.cleanUps.push(server.stop);
    const servers = `mcpServers:\n  - tides: {url: '${server.url}', headers: {X-Key: '\${TIDES_KEY}'}}`;
    saveProfile(fleet, 'scout', profile(`tools: Read, Grep, Glob\n${servers}`));
    const agent = await start(fleet, type, 'Find the name');

    await allowUntil(fleet, 'It is found.');
    expect(toolResults()).toEqual([
      expect.stringContaining('# Lighthouse'),
      expect.stringMatching(/allows only these commands|No such tool|not found/),
      expect.stringContaining(`Low water at ${KEY}`),
    ]);
    expect(existsSync(join(agent.checkout, 'door.txt'))).toBe(false);
    const offered = lastRequest().body.tools.map((tool) => tool.name ?? tool.function?.name);
    if (type === 'pi') expect(offered).toEqual(expect.arrayContaining(['grep', 'find', 'ls']));
    expect(execFileSync('ps', ['-A', '-ww', '-o', 'args='], {encoding: 'utf8'})).not.toContain(KEY);
  });
});

test('Gemini CLI is not offered a tool that the profile refuses', async () => {
  model.when('Look around', {answer: 'I have looked.'});
  const fleet = await newFleet();
  saveProfile(fleet, 'scout', profile('disallowedTools: Write, WebFetch\npermissionMode: acceptEdits'));
  await start(fleet, 'gemini', 'Look around');

  await fleet.untilOutput('keeper', 'I have looked.');
  const offered = lastRequest().body.tools.flatMap((tool) => tool.functionDeclarations.map(({name}) => name));
  expect(offered.filter((name) => ['write_file', 'web_fetch', 'replace'].includes(name))).toEqual(['replace']);
});

test.each([
  ['claude', 'default', 'off'],
  ['claude', 'plan', 'xhigh'],
  ['claude', 'dontAsk', 'max'],
  ['codex', 'plan', 'off'],
  ['codex', 'auto', 'max'],
  ['codex', 'dontAsk', 'minimal'],
  ['pi', 'default', 'max'],
])('%s starts in the mode %s, with thinking at %s', async (type, mode, thinking) => {
  model.when('Say ready', {answer: 'I am ready.'});
  const fleet = await newFleet();
  saveProfile(fleet, 'scout', profile(`permissionMode: ${mode}\nthinking: ${thinking}`));
  await start(fleet, type, 'Say ready');
  expect(await fleet.untilOutput('keeper', 'I am ready.')).not.toMatch(/invalid|unknown/i);
});

test('each agent file that Claude Code loads is a profile too, though it is not YAML', async () => {
  const written = {
    colon: 'description: Use it when: lost',
    examples: 'description: Finds.\\n\\n<example>\\nuser: "Go"\\n</example>',
    star: 'description: Finds\ntools: *',
    hint: 'description: Finds\nwhen_to_use: When: lost',
    tabs: 'description: Finds\ntools:\n\t- Read',
    typed: 'description: Finds\ntype: developer\nhooks:\n  notification: echo hi',
    twice: 'description: Finds\ncolor: red\ncolor: blue\nmodel: opus\nmodel: sonnet',
    mode: 'description: Finds\npermissionMode: sometimes',
    listed: 'description: Finds\nmodel: [opus]',
  };
  const fleet = await newFleet();
  for (const [name, text] of Object.entries(written)) {
    fleet.write(`.claude/agents/${name}.md`, profile(`name: ${name}\n${text}`, 'Look.'));
  }

  const options = {cwd: fleet.repository, env: home.environment, extendEnv: false, input: ''};
  const {stdout} = await execa('claude', ['-p', 'Say hello', '--output-format=stream-json', '--verbose'], options);
  const {agents} = stdout
    .split('\n')
    .map(JSON.parse)
    .find(({subtype}) => subtype === 'init');
  expect(agents).toEqual(expect.arrayContaining(Object.keys(written)));
  expect((await fleet.json(['profile', 'validate'])).files).toHaveLength(Object.keys(written).length);
});
