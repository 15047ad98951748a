import {readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {runtimes} from '../../src/platform/runtimes/index.ts';
import {prepareWorkbench, type RunningCli, type Workbench} from './support/workbench.ts';

const clis = [
  {type: 'claude', subcommand: 'doctor', dialog: 'Do you want to proceed?', question: 'permission to run `touch made`'},
  {type: 'codex', subcommand: 'doctor', dialog: 'Yes, proceed', question: 'permission to run `touch made`'},
  {type: 'pi', subcommand: 'list', dialog: '→ Yes', question: 'Allow touch made?'},
] as const;

/** Claude Code's `.claude.json` is left out: it is the state that every start rewrites. */
const USER_CONFIG = ['.gitconfig', '.claude/settings.json', '.codex/config.toml', '.pi/agent/settings.json'];

const numberedLines = (count: number) => Array.from({length: count}, (_, index) => `Line ${index + 1} of the text.`);

describe.each(clis)('$type', ({type, subcommand, dialog, question}) => {
  const runtime = runtimes[type];
  let bench: Workbench;

  const userConfig = () => USER_CONFIG.map((name) => readFileSync(join(bench.home.path, name), 'utf8'));
  const sentAs = (...roles: string[]) =>
    (bench.model.requests.at(-1)?.messages ?? []).filter(({role}) => roles.includes(role)).map(({text}) => text);

  async function approve(cli: RunningCli): Promise<void> {
    await cli.pane.shows(dialog);
    await cli.pane.answer('Enter');
    await cli.becomes('idle');
  }

  beforeAll(async () => {
    bench = await prepareWorkbench(runtime);
    if (type !== 'claude') return;
    // Only a person can tell Claude Code to trust a folder.
    const {pane, becomes} = await bench.launch({prompt: 'Hello'});
    await pane.shows('Yes, I trust this folder');
    await pane.answer('Down');
    await pane.answer('Enter');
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
    ['has several lines and scripts', 'Grüße, 世界 👩‍🚀\n\n\t"quoted" \'twice\' `$HOME` \\n\nשלום'],
    ['is 64 KB long', numberedLines(3200).join('\n').slice(0, 65_535).concat('!')],
  ])('a first prompt that %s arrives whole, as text', async (_what, prompt) => {
    const earlier = bench.model.requests.length;
    const cli = await bench.launch({prompt});
    await cli.becomes('idle');

    expect(bench.model.requests).toHaveLength(earlier + 1);
    expect(sentAs('user').at(-1)?.slice(-prompt.length)).toBe(prompt);
  });

  test('the instructions reach the system prompt', async () => {
    const instructions = '- Sign as "Ada", in `C:\\dir`.\n- Répondez en 日本語.';
    const cli = await bench.launch({prompt: 'Hello', instructions});
    await cli.becomes('idle');

    expect(sentAs('system', 'developer').join('\n')).toContain(instructions);
  });

  test('a turn is reported as working, asking and idle', async () => {
    bench.model.when('Make a file', {run: 'touch made', answer: 'Made.'});
    const cli = await bench.launch({prompt: 'Make a file'});

    expect(await cli.becomes('asking')).toMatchObject({question});
    await approve(cli);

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

    const second = await bench.launch({prompt: '--carry on', conversation});
    await second.becomes('idle');
    expect(sentAs('user').join('\n')).toMatch(/Remember the lighthouse.*--carry on$/s);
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
    const before = userConfig();
    const cli = await bench.launch({prompt: 'Hello', instructions: 'Be brief.'});
    await cli.becomes('idle');
    await bench.quit();

    expect(bench.git('status', '--porcelain', '--ignored')).toBe('');
    expect(userConfig()).toEqual(before);
    expect(userConfig().join('\n')).not.toMatch(/hook|trust/);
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
