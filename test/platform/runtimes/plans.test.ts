import {readdirSync, readFileSync} from 'node:fs';
import {runtimes, type RuntimeType} from '../../../src/platform/runtimes/index.ts';
import type {Launch} from '../../../src/platform/runtimes/runtime.ts';
import {scratchForEachTest, valuesOf} from './support.ts';

const scratch = scratchForEachTest();
const plan = (type: RuntimeType, choices?: Partial<Launch>) => runtimes[type].plan(scratch.launch(choices));
const argvOf = async (type: RuntimeType, choices?: Partial<Launch>) => (await plan(type, choices)).argv;

describe.each(['claude', 'codex', 'pi'] as const)('%s', (type) => {
  test("the operator's arguments come after Caco's, and the prompt last", async () => {
    const argv = await argvOf(type, {args: ['--verbose', 'x'], prompt: '--version of what?'});

    expect(argv[0]).toBe(type);
    expect(argv.slice(-4)).toEqual(['--verbose', 'x', '--', '--version of what?']);
  });

  test.each(['/clear it', '!ls -l', '@a file', '\n /clear it'])(
    'a prompt of %j gets a word in front',
    async (prompt) => {
      expect((await argvOf(type, {prompt})).at(-1)).toBe(`Task: ${prompt}`);
    },
  );

  test('a blank prompt is not passed', async () => {
    expect((await argvOf(type, {prompt: ' \n', args: ['--verbose']})).at(-1)).toBe('--verbose');
  });

  test('arguments that would replace the goal are refused', async () => {
    await expect(plan(type, {args: ['--', 'other']})).rejects.toThrow('would replace the goal');
  });

  test.each([undefined, {id: 'one'}])(
    'approvals and sandbox stay on, with a conversation of %j',
    async (conversation) => {
      const argv = await argvOf(type, {trusted: true, conversation});

      const besidesOwnTools = argv.filter((word) => !word.startsWith('mcp_servers.caco='));
      expect(besidesOwnTools.join(' ')).not.toMatch(/danger|bypass|yolo|permission-mode|sandbox|approval/i);
    },
  );

  test('nothing is written in the checkout or the home folder', async () => {
    const launch = scratch.launch({instructions: 'Be brief.', trusted: true});
    await runtimes[type].plan(launch);

    expect(readdirSync(launch.checkout)).toEqual([]);
    expect(readdirSync(launch.environment.HOME!).sort()).toEqual(['checkout', 'run']);
  });
});

describe.each([
  {type: 'claude', bypass: '--dangerously-skip-permissions', own: [['--permission-mode', 'plan']]},
  {type: 'codex', bypass: '--dangerously-bypass-approvals-and-sandbox', own: [['-s', 'read-only'], ['-anever']]},
] as const)('$type with `permissions: bypass`', ({type, bypass, own}) => {
  test('switches approvals off', async () => {
    expect(await argvOf(type, {permissions: 'bypass'})).toContain(bypass);
  });

  test.each(own.map((args) => [args]))('gives way to %j', async (args) => {
    expect(await argvOf(type, {permissions: 'bypass', args})).not.toContain(bypass);
  });
});

test.each([
  ['claude', ['--model', 'own']],
  ['claude', ['--model=own']],
  ['codex', ['-m', 'own']],
  ['codex', ['-mown']],
  ['codex', ['-c', 'model="own"']],
] as const)("%s leaves out the profile's model when given %j", async (type, args) => {
  expect(await argvOf(type, {model: 'usual'})).toContain('--model=usual');
  expect(await argvOf(type, {model: 'usual', args})).not.toContain('--model=usual');
});

describe.each([
  {type: 'claude', reopen: '--resume'},
  {type: 'pi', reopen: '--session-id'},
] as const)("$type's conversation", ({type, reopen}) => {
  test('has a new ID at each first launch', async () => {
    const [first, second] = [await plan(type), await plan(type)];

    expect(valuesOf(first.argv, '--session-id')).toEqual([first.conversation?.id]);
    expect(second.conversation).not.toEqual(first.conversation);
  });

  test('may start where the operator says', async () => {
    const {argv, conversation} = await plan(type, {args: ['--continue']});

    expect(conversation).toBeUndefined();
    expect(argv).toContain('--continue');
    expect(argv).not.toContain('--session-id');
  });

  test("is the agent's own from then on", async () => {
    const argv = await argvOf(type, {args: ['--session-id', 'start', '--verbose'], conversation: {id: 'own'}});

    expect(valuesOf(argv, reopen)).toEqual(['own']);
    expect(argv).not.toContain('start');
    expect(argv).toContain('--verbose');
  });
});

describe('Claude Code', () => {
  const own = {
    theme: 'dark',
    hooks: {Stop: [{hooks: [{type: 'command', command: 'say done'}]}]},
    permissions: {allow: ['Read'], deny: ['WebFetch']},
  };

  test.each(['doctor', ' exit\n'])('a lone word, %j, gets another in front', async (prompt) => {
    expect((await argvOf('claude', {prompt})).at(-1)).toBe(`Task: ${prompt}`);
  });

  test.each([JSON.stringify(own), 'own.json'])("Caco's settings join the operator's --settings %s", async (source) => {
    scratch.write('checkout/own.json', JSON.stringify(own));
    const files = valuesOf(await argvOf('claude', {args: ['--settings', source]}), '--settings');

    expect(files).toHaveLength(1);
    expect(JSON.parse(readFileSync(files[0]!, 'utf8'))).toMatchObject({
      theme: 'dark',
      hooks: {Stop: [...own.hooks.Stop, {hooks: [{type: 'command', command: '/opt/caco hook'}]}]},
      permissions: {allow: ['Read', 'mcp__caco'], deny: ['WebFetch']},
    });
  });

  test('broken settings are refused without being quoted', async () => {
    await expect(plan('claude', {args: ['--settings', '{"key": secret']})).rejects.toThrow(/--settings \{…\}$/);
  });

  test("the operator's system prompt follows the profile's", async () => {
    const argv = await argvOf('claude', {instructions: 'First.', args: ['--append-system-prompt', '- Second.']});

    expect(argv.filter((word) => word.startsWith('--append'))).toEqual(['--append-system-prompt=First.\n\n- Second.']);
  });
});

describe('Codex', () => {
  test('a conversation is reopened by its ID', async () => {
    expect((await argvOf('codex', {conversation: {id: 'one'}})).slice(0, 3)).toEqual(['codex', 'resume', 'one']);
  });

  test.each(['--no-daemon', '--no-alt-screen'])('%s is given once, whoever gives it', async (flag) => {
    for (const args of [[], [flag]]) {
      expect((await argvOf('codex', {args})).filter((word) => word === flag)).toHaveLength(1);
    }
  });

  test('only the checkout of a trusted project is trusted', async () => {
    const trust = `projects={"${scratch.launch().checkout}"={"trust_level"="trusted"}}`;

    expect(await argvOf('codex', {trusted: true})).toContain(trust);
    expect((await argvOf('codex')).join(' ')).not.toContain('trust_level');
  });

  test("the operator is told when the profile's instructions replace their own", async () => {
    const config = scratch.write('.codex/config.toml', 'model = "m"\ndeveloper_instructions = "Mine."\n');

    expect((await plan('codex', {instructions: 'Be brief.'})).warning).toContain(config);
    expect((await plan('codex')).warning).toBeUndefined();
  });
});

test.each([
  ['claude', ['--bare'], 'switches hooks off'],
  ['codex', ['--disable', 'hooks'], "override Codex's hooks"],
  ['codex', ['-c', 'hooks.Stop=[]'], "override Codex's hooks"],
  ['codex', ['-c', 'mcp_servers={}'], "replaces Caco's tools"],
  ['codex', ['--config=developer_instructions="Mine."'], "replaces the profile's instructions"],
] as const)('%s with %j goes ahead, with a warning', async (type, args, warning) => {
  expect((await plan(type, {instructions: 'Be brief.'})).warning).toBeUndefined();
  expect((await plan(type, {instructions: 'Be brief.', args})).warning).toContain(warning);
});

describe('pi', () => {
  test("gets Caco's MCP server, unless the operator has switched MCP off", async () => {
    const serverOf = async (args: string[]) => (await plan('pi', {args})).environment!.CACO_PI_MCP_SERVER!;

    expect(JSON.parse(await serverOf([]))).toMatchObject({name: 'caco', command: '/opt/caco', args: ['mcp']});
    expect(await serverOf(['--no-mcp'])).toBe('');
  });

  test.each([
    [{trusted: true}, true, 'Of the project.'],
    [{trusted: false}, false, 'Of the user.'],
    [{trusted: true, args: ['--no-approve']}, false, 'Of the user.'],
  ])("with %j, the use of the project's files is %j", async (choices, approved, usual) => {
    scratch.write('checkout/.pi/APPEND_SYSTEM.md', 'Of the project.');
    scratch.write('.pi/agent/APPEND_SYSTEM.md', 'Of the user.');
    const argv = await argvOf('pi', {...choices, instructions: 'Of the profile.'});

    expect(argv.includes('--approve')).toBe(approved);
    const appended = valuesOf(argv, '--append-system-prompt').map((file) => readFileSync(file, 'utf8'));
    expect(appended).toEqual([usual, 'Of the profile.']);
  });
});

describe('a command', () => {
  test('is shell text, which gets the arguments and not the goal', async () => {
    expect(await argvOf('command', {command: 'echo "$1"', args: ['a b']})).toEqual([
      'sh',
      '-c',
      'echo "$1"',
      'sh',
      'a b',
    ]);
  });

  test('is refused without its text', async () => {
    await expect(plan('command')).rejects.toThrow('needs the shell text');
  });
});
