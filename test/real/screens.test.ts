import {existsSync, mkdirSync} from 'node:fs';
import {join} from 'node:path';
import type {FixtureResponse} from '@copilotkit/aimock';
import {answerDialog} from '../../src/platform/screens/answer-dialog.ts';
import {dialogKey} from '../../src/platform/screens/dialog-key.ts';
import type {Dialog, DialogOption} from '../../src/platform/screens/reading.ts';
import {until} from '../support/until.ts';
import {prepareTerminalBench, type TerminalBench} from './support/terminal-bench.ts';
import type {Terminal} from './support/terminal.ts';

const ANSWERED = {outcome: 'answered'};

const question = 'Which database should the app use, given that it must also run on a small machine with no network?';
const labels = ['SQLite', 'Postgres, with a read replica in each region that we serve today'];
const described = {question, header: 'Database', options: labels.map((label) => ({label, description: 'An option'}))};

const call = (name: string, input: object) => ({toolCalls: [{name, arguments: JSON.stringify(input)}]});

const clis = [
  {
    type: 'claude',
    run: (command: string) => call('Bash', {command}),
    ask: call('AskUserQuestion', {questions: [{...described, multiSelect: false}]}),
  },
  {
    type: 'codex',
    run: (cmd: string) => call('exec_command', {cmd, sandbox_permissions: 'require_escalated', justification: 'Run?'}),
    ask: call('request_user_input', {questions: [{...described, id: 'first'}]}),
  },
  {
    type: 'pi',
    run: (command: string) => call('bash', {command}),
    ask: call('ask_user', {question, options: labels}),
  },
  {
    type: 'gemini',
    run: (command: string) => call('run_shell_command', {command}),
    ask: call('ask_user', {questions: [{...described, type: 'choice'}]}),
  },
] as const;

let bench: TerminalBench;
let terminal: Terminal;

const asked = async () => (await terminal.reads('a dialog', ({dialog}) => dialog?.options.length)).dialog!;
const idle = () => terminal.reads('an idle agent', ({screen, input}) => screen === 'idle' && input === 'empty');
const isMade = (name: string) => existsSync(join(bench.checkout, name));

function choose(dialog: Dialog, wanted: DialogOption['meaning']) {
  return answerDialog(terminal, dialog, {option: dialog.options.findIndex(({meaning}) => meaning === wanted)});
}

describe.each(clis)('$type', ({type, run, ask}) => {
  async function start(reply: FixtureResponse | Promise<FixtureResponse>): Promise<void> {
    bench.replyWith(reply);
    terminal = await bench.launch({prompt: 'Go ahead'}, 80);
  }

  async function toolResult(): Promise<string> {
    await terminal.reads('the reply', ({body}) => body.includes('Done.'));
    return bench.sent('tool').join('\n');
  }

  beforeAll(async () => void (bench = await prepareTerminalBench(type)));
  afterAll(() => bench.remove());

  // First, since Claude Code asks until it has been answered once.
  test('the trust dialog is answered, and the goal then arrives once', async () => {
    mkdirSync(join(bench.checkout, '.pi/extensions'), {recursive: true});
    // Gemini CLI asks only if the operator leaves the matter to it, and then cannot keep a first prompt.
    const leftToIt = {environment: {...bench.environment, GEMINI_CLI_TRUST_WORKSPACE: ''}};
    terminal = await bench.launch({trusted: false, ...(type === 'gemini' ? leftToIt : {prompt: 'Mend the lamp'})});
    const dialog = await asked();
    expect(dialog.kind).toBe('trust');

    expect(await choose(dialog, 'allow')).toEqual(ANSWERED);
    if (type === 'gemini') await terminal.send('Mend the lamp');
    await terminal.reads('the reply', ({screen, body}) => screen === 'idle' && body.includes('Done.'));
    expect(
      bench
        .sent('user')
        .join('\n')
        .match(/Mend the lamp/g),
    ).toHaveLength(1);
  });

  test('a command is allowed, also after the pane has changed its width', async () => {
    await start(run('touch allowed && echo "and a line that is long enough to wrap when the pane is narrow"'));
    const dialog = await asked();
    expect(dialog).toMatchObject({kind: 'permission', text: expect.stringContaining('touch allowed')});
    terminal.resize(50);
    const narrow = await terminal.reads(
      'wrapping',
      (now) => now.dialog && now.dialog.text !== dialog.text && dialogKey(now.dialog) === dialogKey(dialog),
    );
    expect(narrow.input).toBe('absent');

    expect(await choose(dialog, 'allow')).toEqual(ANSWERED);
    await until('the file', () => isMade('allowed'));
    await toolResult();
    expect(await choose(dialog, 'allow')).toEqual({outcome: 'gone'});
  });

  test('a command is denied', async () => {
    await start(run('touch denied'));

    expect(await choose(await asked(), 'deny')).toEqual(ANSWERED);
    await idle();
    expect(isMade('denied')).toBe(false);
  });

  test('a question is answered with an option', async () => {
    await start(ask);
    const dialog = await asked();
    expect(dialog.options.slice(0, 2).map(({label}) => label)).toEqual(labels);

    expect(await answerDialog(terminal, dialog, {option: 1})).toEqual(ANSWERED);
    expect(await toolResult()).toContain(labels[1]);
  });

  test.each([
    ['a short', '2'],
    ['a long', `/Use a flat file, café.\n${'Nothing else is needed for an app of this size. '.repeat(6)}Thanks`],
  ])('a question is answered with %s text', async (_what, text) => {
    await start(ask);

    expect(await answerDialog(terminal, await asked(), {text})).toEqual(ANSWERED);
    const result = await toolResult();
    expect(result).toContain(text.replace('\n', ' '));
    expect(result).not.toContain('Postgres');
  });

  test('a draft is seen during a turn, and Escape ends the turn', async () => {
    const requests = bench.models.length;
    let finish: (reply: FixtureResponse) => void = () => {};
    await start(new Promise((resolve) => (finish = resolve)));
    await until('the request', () => bench.models.length > requests);
    await terminal.reads('work', ({screen, input}) => screen === 'working' && input === 'empty');

    await terminal.paste('half a thought');
    await terminal.reads('the draft', ({screen, input}) => screen === 'working' && input === 'draft');
    await terminal.press('Escape');
    expect((await terminal.reads('the end', ({screen}) => screen === 'idle')).isBusy).toBe(false);
    finish({content: 'Too late.'});
  });

  test.each([
    ['rate_limited', 429, 'You exceeded your current quota.'],
    ['auth_failed', 401, 'OAuth token has expired.'],
  ])('a refused request reads as %s', async (verdict, status, message) => {
    await start({status, error: {message}});

    const {evidence} = await terminal.reads(verdict, ({screen}) => screen === verdict);
    expect(evidence[0]?.rule).toMatch(/^(?:status|notice)\./);
  });
});

describe('command', () => {
  beforeAll(async () => void (bench = await prepareTerminalBench('command')));
  afterAll(() => bench.remove());

  test.each([
    [{option: 0}, 'y'],
    [{option: 1}, 'n'],
    [{text: 'later'}, 'later'],
  ])('a prompt is answered with %j', async (answer, typed) => {
    terminal = await bench.launch({command: `printf 'Continue? [y/N] '; read reply; echo "got $reply."; cat`});

    expect(await answerDialog(terminal, await asked(), answer)).toEqual(ANSWERED);
    await terminal.reads('the answer', ({body}) => body.endsWith(`got ${typed}.`));
  });

  test('a prompt that takes one key leaves the next prompt unanswered', async () => {
    const script = `read -n1 -p "First? [y/N] "; echo; read -p "Second? [Y/n] " reply; echo "got $reply."; cat`;
    terminal = await bench.launch({command: `bash -c '${script}'`});

    expect(await answerDialog(terminal, await asked(), {option: 0})).toEqual(ANSWERED);
    expect(await answerDialog(terminal, await asked(), {option: 1})).toEqual(ANSWERED);
    await terminal.reads('the second answer', ({body}) => body.endsWith('got n.'));
  });
});
