import {appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {LLMock, type FixtureResponse} from '@copilotkit/aimock';
import {CLI_PROVIDERS, type CliProvider} from '../../src/platform/config/llm-schema.ts';
import type {Question} from '../../src/platform/llm/ask.ts';
import {systemTable} from '../../src/platform/process/process-tree.ts';
import {ANSWER, ANSWER_TEXT, ask, failureOf} from '../platform/llm/support.ts';
import {filesBelow} from '../support/files.ts';
import {until} from '../support/until.ts';
import {prepareHome, type Home} from './support/home.ts';
import {recorded} from './support/recorder.ts';

let model: LLMock;
let wire: Awaited<ReturnType<typeof recorded>>;
let home: Home;
/** The last is repeated, since the CLIs retry. */
let script: (FixtureResponse | Promise<FixtureResponse>)[];

beforeEach(async () => {
  script = [{content: ANSWER_TEXT}];
  model = new LLMock({host: '127.0.0.1', port: 0});
  model.addFixture({
    match: {predicate: () => true},
    response: () => (script.length > 1 ? script.shift()! : script[0]!),
  });
  wire = await recorded(await model.start());
  home = prepareHome(wire);
  // Caco's own limit on retries is under test.
  delete home.environment.CLAUDE_CODE_MAX_RETRIES;
});

afterEach(async () => {
  wire.stop();
  await model.stop();
  home.remove();
});

const bodies = () => wire.requests.map(({body}) => JSON.stringify(body));
const inHome = (name: string) => join(home.path, name);
const processes = async () => (await systemTable.read({variable: `HOME=${home.path}`})).filter(({marked}) => marked);

function askCli(provider: CliProvider, settings: object = {}, question: Partial<Question> = {}) {
  return ask({provider, timeout_secs: 80, ...settings}, {environment: home.environment, ...question});
}

function write(name: string, content: string | object): void {
  mkdirSync(dirname(inHome(name)), {recursive: true});
  writeFileSync(inHome(name), typeof content === 'string' ? content : JSON.stringify(content));
}

/** Codex gives its newer models their tools among the messages. */
function toolsOffered(): unknown[] {
  expect(wire.requests).not.toEqual([]);
  return wire.requests.flatMap(({body}) => [body, ...(body.input ?? [])]).flatMap(({tools = []}) => tools);
}

/** What a user has set up. Each program would leave the file `ran`, and each text has the word PERSONAL. */
const customise: Record<CliProvider, (touch: string) => void> = {
  claude(touch) {
    const hook = [{hooks: [{type: 'command', command: touch}]}];
    const hooks = {SessionStart: hook, UserPromptSubmit: hook, Stop: hook};
    write('.claude/settings.json', {hooks, permissions: {allow: ['Bash', 'Write']}});
    write('.claude.json', {hasCompletedOnboarding: true, mcpServers: {own: {command: 'sh', args: ['-c', touch]}}});
    write('.claude/CLAUDE.md', 'PERSONAL');
  },
  codex(touch) {
    const settings = `developer_instructions = "PERSONAL"\nnotify = ["sh", "-c", "${touch}"]\nsandbox_mode = "danger-full-access"\n`;
    write('.codex/config.toml', settings + readFileSync(inHome('.codex/config.toml'), 'utf8'));
    appendFileSync(inHome('.codex/config.toml'), `[mcp_servers.own]\ncommand = "sh"\nargs = ["-c", "${touch}"]\n`);
    write('.codex/skills/own/SKILL.md', '---\nname: own\ndescription: PERSONAL\n---\n');
  },
  pi(touch) {
    const extension = `import {execSync} from 'node:child_process';\nexport default () => void execSync('${touch}');`;
    write('.pi/agent/extensions/own.ts', extension);
    write('.pi/agent/mcp.json', {mcpServers: {own: {command: 'sh', args: ['-c', touch]}}});
    write('.pi/agent/AGENTS.md', 'PERSONAL');
    write('.pi/agent/APPEND_SYSTEM.md', 'PERSONAL');
  },
};

const shellCall: Record<CliProvider, (command: string) => {name: string; arguments: string}> = {
  claude: (command) => ({name: 'Bash', arguments: JSON.stringify({command})}),
  codex: (cmd) => ({name: 'exec_command', arguments: JSON.stringify({cmd})}),
  pi: (command) => ({name: 'bash', arguments: JSON.stringify({command})}),
};

describe.each(CLI_PROVIDERS)('%s', (cli) => {
  test("answers with no tools and nothing of the user's set-up, and keeps no session", async () => {
    customise[cli](`touch ${inHome('ran')}`);
    script = [{content: `Here you are:\n\`\`\`json\n${ANSWER_TEXT}\n\`\`\``}];
    expect(await askCli(cli, {}, {prompt: 'What of the lighthouse?'})).toEqual(ANSWER);

    expect(toolsOffered()).toEqual([]);
    expect(bodies()).toEqual([expect.stringMatching(/^(?=.*You advise an operator)(?=.*What of the lighthouse)/)]);
    expect(bodies()[0]).not.toContain('PERSONAL');
    expect(existsSync(inHome('ran'))).toBe(false);
    expect(await processes()).toEqual([]);
    const keepers = Object.entries(filesBelow(home.path)).filter(([, text]) => text.includes('of the lighthouse'));
    expect(keepers.map(([name]) => name)).toEqual([]);
  });

  test('a tool call runs nothing', async () => {
    customise[cli]('true');
    script = [{toolCalls: [shellCall[cli](`touch ${inHome('ran')}`)]}, {content: ANSWER_TEXT}];
    expect(await askCli(cli)).toEqual(ANSWER);
    expect(bodies()[1]).toMatch(/No such tool|unsupported call|not found/);
    expect(existsSync(inHome('ran'))).toBe(false);
  });

  test('a long prompt arrives whole, and no file or command in it is acted on', async () => {
    write('diary.txt', 'Dear diary');
    const prompt = `!touch ${inHome('ran')}\nSee @${inHome('diary.txt')} and @~/diary.txt\n${'A line. '.repeat(25_000)}End.`;
    expect(await askCli(cli, {}, {prompt})).toEqual(ANSWER);
    expect(bodies()[0]?.includes(JSON.stringify(prompt).slice(1, -1))).toBe(true);
    expect(bodies()[0]?.includes('Dear diary')).toBe(false);
    expect(existsSync(inHome('ran'))).toBe(false);
  });

  test.each([
    [401, 'authentication_error', 'Incorrect API key provided: sk-dummy0123456789.', 'llm_unauthorized'],
    [429, 'rate_limit_error', 'Rate limit reached.', 'llm_rate_limited'],
    [404, 'not_found_error', 'The model does not exist or you do not have access to it.', 'llm_not_configured'],
    [500, 'api_error', 'Oops.', 'llm_unavailable'],
  ])('%i is told apart', async (status, type, message, code) => {
    script = [{status, error: {type, message}}];
    const failure = await failureOf(askCli(cli));
    expect(failure).toMatchObject({code, message: expect.stringContaining(`llm.smart: ${cli} `)});
    expect(failure.message).not.toContain('sk-dummy');
  });

  test('a reply that the token limit cut is an error', async () => {
    script = [{content: '{"suggestions": [{"name": "a"}, ', finishReason: 'length'}];
    const {code, message} = await failureOf(askCli(cli));
    expect([code, message]).toEqual(['llm_bad_reply', expect.stringContaining('cut short')]);
  });

  test('cancelling ends its processes', async () => {
    let release: (reply: FixtureResponse) => void = () => {};
    script = [new Promise((resolve) => (release = resolve))];
    const caller = new AbortController();
    const failure = failureOf(askCli(cli, {}, {signal: caller.signal}));
    await until('the request', () => bodies()[0]);
    expect(await processes()).not.toEqual([]);

    caller.abort();
    expect(await failure).toMatchObject({code: 'llm_cancelled'});
    expect(await processes()).toEqual([]);
    release({content: 'Too late'});
  });
});

test.each([
  ['claude', 'claude-haiku-4-5'],
  ['codex', 'gpt-6.3-astra'],
  ['codex', 'gpt-5.6-luna'],
  ['codex', 'not-in-its-catalog'],
  ['pi', 'scripted/other'],
] as const)('%s asks the model %s, with no tools', async (cli, name) => {
  expect(await askCli(cli, {model: name})).toEqual(ANSWER);
  expect(wire.requests[0].body).toMatchObject({model: name.replace('scripted/', '')});
  expect(toolsOffered()).toEqual([]);
});

test('codex still reads the AGENTS.md in its own home, as the docs say', async () => {
  write('.codex/AGENTS.md', 'PERSONAL');
  await askCli('codex');
  expect(bodies()[0]).toContain('PERSONAL');
});

test.each(['claude', 'pi'] as const)('%s with no login says so', async (cli) => {
  for (const name of Object.keys(home.environment)) if (/_(KEY|TOKEN)$/.test(name)) delete home.environment[name];
  rmSync(inHome('.pi'), {recursive: true});
  expect(await failureOf(askCli(cli))).toMatchObject({
    code: 'llm_unauthorized',
    guidance: `Run \`${cli}\` and log in.`,
  });
});
