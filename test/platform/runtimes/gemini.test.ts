import {gemini} from '../../../src/platform/runtimes/gemini/index.ts';
import type {Launch} from '../../../src/platform/runtimes/runtime.ts';
import {scratchForEachTest, valuesOf} from './support.ts';

const scratch = scratchForEachTest();
const plan = (choices?: Partial<Launch>) => gemini.plan(scratch.launch({trusted: true, ...choices}));
const argvOf = async (choices?: Partial<Launch>) => (await plan(choices)).argv;

test('a first launch names its conversation, and ends with the prompt', async () => {
  const {argv, conversation, warning} = await plan({prompt: '--version of what?', model: 'pro', args: ['--debug']});

  expect(argv).toEqual([
    ...['gemini', '--model=pro', '--skip-trust', '--session-id', conversation?.id, '--debug'],
    '--prompt-interactive=--version of what?',
  ]);
  expect(warning).toBeUndefined();
});

test.each(['/clear it', '!ls -l', '@a file'])('a prompt of %j gets a word in front', async (prompt) => {
  expect((await argvOf({prompt})).at(-1)).toBe(`--prompt-interactive=Task: ${prompt}`);
});

test('a blank prompt is not passed', async () => {
  expect((await argvOf({prompt: ' \n', args: ['--debug']})).at(-1)).toBe('--debug');
});

test('arguments that would replace the goal are refused', async () => {
  await expect(plan({args: ['--', 'other']})).rejects.toThrow('would replace the goal');
});

test('the instructions lead the first prompt', async () => {
  expect((await argvOf({instructions: 'Be brief.'})).at(-1)).toMatch(/Be brief\.\s+Task:\s+Mend the lamp$/);
});

test('approvals are bypassed only on request', async () => {
  expect((await argvOf()).join(' ')).not.toMatch(/yolo|approval/);
  expect(await argvOf({permissions: 'bypass'})).toContain('--approval-mode=yolo');
});

test("Caco's flags give way to the operator's", async () => {
  const args = ['-m', 'flash', '--approval-mode', 'plan', '--skip-trust', '--session-id', 'mine'];

  const {argv, conversation} = await plan({args, model: 'pro', permissions: 'bypass', prompt: ''});

  expect(argv).toEqual(['gemini', ...args]);
  expect(conversation).toBeUndefined();
});

test('in a project that is not trusted, it runs restricted and says so', async () => {
  const {argv, environment, warning} = await plan({trusted: false});

  expect(argv).not.toContain('--skip-trust');
  expect(environment).toEqual({GEMINI_CLI_TRUST_WORKSPACE: 'false'});
  expect(warning).toContain('Until this project is trusted');
});

test.each([{args: ['--skip-trust']}, {environment: {GEMINI_CLI_TRUST_WORKSPACE: 'true'}}])(
  'the operator may settle trust with %j',
  async (choices) => {
    expect((await plan({trusted: false, ...choices})).environment).toBeUndefined();
  },
);

test('it reopens its own conversation, and warns that the prompt is left out', async () => {
  const {argv, laterPrompt} = await plan({prompt: 'Go on', conversation: {id: 'one'}, args: ['--resume', 'latest']});

  expect(valuesOf(argv, '--resume')).toEqual(['one']);
  expect(argv.join(' ')).not.toContain('Mend the lamp');
  expect(laterPrompt).toBe('Go on');
});

test('a conversation can be reopened once it has a transcript', async () => {
  const conversation = {id: '12345678-0000-4000-8000-000000000000'};
  expect(await gemini.canReopen(conversation, scratch.launch())).toBe(false);

  scratch.write('.gemini/tmp/app/chats/session-2026-01-01T10-00-12345678.jsonl', '{}\n');

  expect(await gemini.canReopen(conversation, scratch.launch())).toBe(true);
});
