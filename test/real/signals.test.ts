import {existsSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {runtimes} from '../../src/platform/runtimes/index.ts';
import {readAll} from '../platform/usage/support.ts';
import {until} from '../support/until.ts';
import {TOKENS_PER_REPLY} from './support/scripted-model.ts';
import {prepareWorkbench, type Workbench} from './support/workbench.ts';

describe.each(['claude', 'codex', 'pi'] as const)('%s', (type) => {
  let bench: Workbench;

  beforeAll(async () => {
    bench = await prepareWorkbench(runtimes[type]);
    if (type !== 'claude') return;
    const {pane, becomes} = await bench.launch({prompt: 'Hello'});
    await pane.choose('Yes, I trust');
    await becomes('idle');
  });
  afterAll(() => bench.remove());

  test('a long command is reported whole, and an allow from the daemon runs it with no key pressed', async () => {
    const command = `touch allowed # ${'long '.repeat(1000)}end`;
    bench.model.when('Make a file', {run: command, answer: 'Made.'});
    bench.alwaysAllow(command);
    const cli = await bench.launch({prompt: 'Make a file'});
    await cli.becomes('idle');

    expect(existsSync(join(bench.checkout, 'allowed'))).toBe(true);
    expect(await cli.reported('request')).toMatchObject({kind: 'permission', subject: command, isCommand: true});
    expect(await cli.reported('prompt')).toBe('Make a file');
    expect(await cli.reported('modelAnswered')).toBe(true);
  });

  test('a question is reported with its options, and its answer reaches the model', async () => {
    bench.model.when('Ask me', {ask: {question: 'Oil or gas?', options: ['Oil', 'Gas']}, answer: 'Noted.'});
    const cli = await bench.launch({prompt: 'Ask me'});
    const {request} = await cli.becomes('asking');
    expect(request).toEqual({kind: 'question', subject: 'Oil or gas?', options: ['Oil', 'Gas']});

    await cli.pane.choose('Gas');
    await cli.becomes('idle');
    expect(bench.model.requests.at(-1)?.messages.findLast(({role}) => role === 'tool')?.text).toContain('Gas');
  });

  test.each([
    [429, 'rate_limited'],
    [401, 'auth_failed'],
    [404, 'model_unavailable'],
  ] as const)('a %i is reported as %s', async (fail, kind) => {
    bench.model.when('Try this', {fail, answer: ''});
    const cli = await bench.launch({prompt: 'Try this'});

    expect(await cli.reported('trouble')).toMatchObject({kind});
    await bench.quit();
    expect(cli.reports().filter(({modelAnswered}) => modelAnswered)).toEqual([]);
    expect(JSON.stringify(cli.reports())).not.toContain('sk-dummy');
  });

  test('each reply is counted once, across a resume', async () => {
    bench.model.when('Write it', {write: {file: 'log.txt', content: 'Lit\n'}, answer: 'Written.'});
    const first = await bench.launch({prompt: 'Write it'});
    await first.becomes('idle');
    const conversation = first.conversation();
    const second = await bench.launch({prompt: 'Hello again', conversation});
    await second.becomes('idle');
    await bench.quit();

    const {entries, context} = readAll(type, conversation.transcript!);
    const reply = {...TOKENS_PER_REPLY, cacheRead: 0, cost: type === 'claude' ? expect.any(Number) : null};
    expect(entries).toMatchObject([reply, reply, reply]);
    expect(context).toEqual({tokens: 1234, window: type === 'codex' ? expect.any(Number) : null});
  });

  if (type !== 'claude') return;

  test('a turn that ends before its background command says so', async () => {
    const command = 'until test -e finished; do sleep 0.1; done';
    bench.alwaysAllow(command);
    bench.model.when('Start it', {call: {name: 'Bash', input: {command, run_in_background: true}}, answer: 'Started.'});
    const cli = await bench.launch({prompt: 'Start it'});
    expect(await cli.becomes('idle')).toMatchObject({background: 1});

    writeFileSync(join(bench.checkout, 'finished'), '');
    await until('nothing in the background', () => cli.reports().at(-1)?.background === 0, cli.pane.screen);
  });
});
