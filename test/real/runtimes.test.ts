import {mkdirSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {readScreen} from '../../src/platform/screens/read-screen.ts';
import {runtimes} from '../../src/platform/runtimes/index.ts';
import {until} from '../support/until.ts';
import {prepareWorkbench, type RunningCli, type Workbench} from './support/workbench.ts';

const clis = [
  {type: 'claude', subcommand: 'doctor', trust: 'Yes, I trust'},
  {type: 'codex', subcommand: 'doctor', trust: 'Trust and continue'},
  {type: 'pi', subcommand: 'list', trust: 'Trust'},
] as const;

/** Claude Code's `.claude.json` is left out: it is the state that every start rewrites. */
const USER_CONFIG = ['.gitconfig', '.claude/settings.json', '.codex/config.toml', '.pi/agent/settings.json'];

const CLAUDE_REMINDERS = /^<system-reminder>.*<\/system-reminder>\n/s;

const numberedLines = (count: number) => Array.from({length: count}, (_, index) => `Line ${index + 1} of the text.`);

describe.each(clis)('$type', ({type, subcommand, trust}) => {
  const runtime = runtimes[type];
  let bench: Workbench;
  let configAtFirst: string[];

  const userConfig = () => USER_CONFIG.map((name) => readFileSync(join(bench.home.path, name), 'utf8'));
  const sentAs = (...roles: string[]) =>
    (bench.model.requests.at(-1)?.messages ?? []).filter(({role}) => roles.includes(role)).map(({text}) => text);

  async function approve(cli: RunningCli): Promise<void> {
    await cli.pane.choose('Yes');
    await cli.becomes('idle');
  }

  beforeAll(async () => {
    bench = await prepareWorkbench(runtime);
    configAtFirst = userConfig();
    if (type !== 'claude') return;
    // Only a person can tell Claude Code to trust a folder.
    const {pane, becomes} = await bench.launch({prompt: 'Hello'});
    await pane.choose(trust);
    await becomes('idle');
  });
  afterAll(() => bench.remove());

  test.each([
    ['starts with a dash', '--version of what?'],
    ['is a lone dash', '-'],
    ['starts with a slash', '/help me out'],
    ['starts with an exclamation mark', '!touch escaped'],
    ['starts with an at sign', '@nobody should read this'],
    ['names a subcommand', subcommand],
    ['nearly names a subcommand', `${subcommand}s`],
    ['is a word for leaving', 'exit'],
    ['has several lines and scripts', 'Grüße, 世界 👩‍🚀\n\n\t"quoted" \'twice\' `$HOME` \\n\nשלום'],
    ['is 64 KB long', numberedLines(3200).join('\n').slice(0, 65_535).concat('!')],
  ])('a first prompt that %s arrives once and whole, as text', async (_what, prompt) => {
    const earlier = bench.model.requests.length;
    const cli = await bench.launch({prompt});
    await cli.becomes('idle');

    expect(bench.model.requests).toHaveLength(earlier + 1);
    const typed = sentAs('user').at(-1)?.replace(CLAUDE_REMINDERS, '');
    expect([prompt, `Task: ${prompt}`]).toContain(typed);
    expect(sentAs('user').filter((text) => text.endsWith(prompt))).toHaveLength(1);
  });

  test('the instructions reach the system prompt', async () => {
    const instructions = '- Sign as "Ada", in `C:\\dir`.\n- Répondez en 日本語.';
    const cli = await bench.launch({prompt: 'Hello', instructions});
    await cli.becomes('idle');

    expect(sentAs('system', 'developer').join('\n')).toContain(instructions);
  });

  test("the model is the profile's, unless the operator's arguments name another", async () => {
    const name = (model: string) => (type === 'pi' ? `scripted/${model}` : model);
    const first = await bench.launch({prompt: 'Hello', model: name('of-profile')});
    await first.becomes('idle');
    expect(bench.model.requests.at(-1)?.model).toBe('of-profile');

    const args = ['--model', name('of-operator')];
    const second = await bench.launch({prompt: 'Hello', model: name('of-profile'), args});
    await second.becomes('idle');
    expect(bench.model.requests.at(-1)?.model).toBe('of-operator');
  });

  test('a turn is reported as working, asking and idle', async () => {
    bench.model.when('Make a file', {run: 'touch made', answer: 'Made.'});
    const cli = await bench.launch({prompt: 'Make a file'});

    expect(await cli.becomes('asking')).toMatchObject({question: 'permission to run `touch made`'});
    await until('a dialog', () => readScreen(type, {text: cli.pane.screen()}).dialog?.summary, cli.pane.screen);
    await approve(cli);

    expect(readScreen(type, {text: cli.pane.screen()}).dialog?.summary).toBeUndefined();
    expect(cli.activities()).toEqual(['working', 'asking', 'working', 'idle']);
    expect(cli.conversation()).toMatchObject(cli.plan.conversation ?? {id: expect.any(String)});
    rmSync(join(bench.checkout, 'made'));
  });

  test('a conversation can be reopened until its transcript is deleted', async () => {
    const where = {checkout: bench.checkout, environment: bench.home.environment};
    const first = await bench.launch({prompt: 'Remember the lighthouse'});
    await first.becomes('idle');
    await first.pane.shows('Nothing is scripted');
    const conversation = first.conversation();
    await bench.quit();
    expect(await runtime.canReopen(conversation, where)).toBe(true);
    expect(await runtime.canReopen({id: conversation.id}, where)).toBe(true);

    const notice = '[caco-resume] Your session was resumed.';
    const second = await bench.launch({prompt: notice, conversation});
    await second.becomes('idle');
    expect(sentAs('user').at(-1)).toContain(notice);
    expect(sentAs('user').slice(0, -1).join('\n')).toContain('Remember the lighthouse');
    expect(second.conversation()).toEqual(conversation);

    await bench.quit();
    rmSync(conversation.transcript!);
    expect(await runtime.canReopen(conversation, where)).toBe(false);
  });

  test('tmux keeps what scrolls off the screen', async () => {
    bench.model.when('Say a lot', {answer: numberedLines(60).join('\n\n')});
    const {pane} = await bench.launch({prompt: 'Say a lot'});
    await pane.shows('Line 60 of');

    expect(pane.usesAlternateScreen()).toBe(false);
    expect(pane.scrollback()).toContain('Line 1 of');
  });

  test("a launch leaves nothing in the checkout or in the user's config", async () => {
    const cli = await bench.launch({prompt: 'Hello', instructions: 'Be brief.'});
    await cli.becomes('idle');
    await bench.quit();

    expect(bench.git('status', '--porcelain', '--ignored')).toBe('');
    expect(userConfig()).toEqual(configAtFirst);
  });

  test('every variable by which it marks its children is known', async () => {
    const file = join(bench.home.path, 'variables');
    bench.model.when('List the variables', {run: `env > ${file}`, answer: 'Listed.'});
    const cli = await bench.launch({prompt: 'List the variables'});
    await approve(cli);

    const given = {...bench.home.environment, ...cli.plan.environment};
    const marks = readFileSync(file, 'utf8').match(/^(AI_|CLAUDE|CODEX|PI_)\w*/gm) ?? [];
    const added = marks.filter((name) => !(name in given));
    expect(added).not.toEqual([]);
    expect(added.filter((name) => !runtime.childMarkers.includes(name))).toEqual([]);
  });
});

describe.each(clis)('$type in a folder that is not trusted', ({type, trust}) => {
  const runtime = runtimes[type];
  let bench: Workbench;

  async function launchUntilAsked(columns?: number): Promise<{cli: RunningCli; question: string}> {
    const cli = await bench.launch({prompt: 'Mind the gap', trusted: false}, columns);
    const question = await until(
      'a dialog',
      () => readScreen(type, {text: cli.pane.screen()}).dialog?.summary,
      cli.pane.screen,
    );
    return {cli, question};
  }

  beforeEach(async () => {
    bench = await prepareWorkbench(runtime);
    // pi asks only about a folder that has something for it to load.
    mkdirSync(join(bench.checkout, '.pi/extensions'), {recursive: true});
  });
  afterEach(() => bench.remove());

  test.each([40, 53, 80, 200])('the dialog is recognised at %i columns', async (columns) => {
    const {question} = await launchUntilAsked(columns);

    expect(question).toBe('whether to trust this folder');
  });

  test('the first prompt waits until the dialog is answered', async () => {
    const {cli} = await launchUntilAsked();
    expect(cli.activities()).toEqual([]);
    expect(bench.model.requests).toEqual([]);

    await cli.pane.choose(trust);
    await cli.becomes('idle');

    expect(bench.model.requests).toHaveLength(1);
    expect(bench.model.requests[0]?.messages).toContainEqual({
      role: 'user',
      text: expect.stringMatching(/Mind the gap$/),
    });
    expect(readScreen(type, {text: cli.pane.screen()}).dialog?.summary).toBeUndefined();
  });
});
