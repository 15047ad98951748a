import {execFileSync} from 'node:child_process';
import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {gemini} from '../../src/platform/runtimes/gemini/index.ts';
import type {Launch} from '../../src/platform/runtimes/runtime.ts';
import {until} from '../support/until.ts';
import {prepareTerminalBench, type TerminalBench} from './support/terminal-bench.ts';

let bench: TerminalBench;
let turns = 0;

beforeAll(async () => void (bench = await prepareTerminalBench('gemini')));
afterAll(() => bench.remove());

async function takeTurn(choices: Partial<Launch>) {
  const reply = `Reply ${(turns += 1)}.`;
  bench.replyWith({content: reply});
  const terminal = await bench.launch(choices);
  await terminal.reads(reply, ({screen, body}) => screen === 'idle' && body.includes(reply));
  return terminal.plan;
}

const touch = (name: string) => ({
  toolCalls: [{name: 'run_shell_command', arguments: JSON.stringify({command: `touch ${name}`})}],
});

test.each([
  ['starts with a dash', '--version of what?'],
  ['starts with a slash', '/help me out'],
  ['starts with an exclamation mark', '!touch escaped'],
  ['starts with an at sign', '@nobody should read this'],
  ['names a subcommand', 'mcp'],
  ['is a word for leaving', 'exit'],
  ['is a number', '42'],
  ['is in quotes', '"Mend" the "lamp"'],
  ['has several lines and scripts', 'Grüße, 世界\n\n\t"quoted" \'twice\' `$HOME` \\n\nשלום'],
])('a first prompt that %s arrives once and whole, as text', async (_what, prompt) => {
  const earlier = bench.models.length;
  await takeTurn({prompt});

  expect(bench.models).toHaveLength(earlier + 1);
  expect(bench.sent('user').at(-1)?.slice(-prompt.length)).toBe(prompt);
});

test('a conversation keeps its instructions and model, and is reopened by its ID', async () => {
  const choices = {instructions: 'Sign as Ada.', model: 'gemini-2.5-flash-lite'};
  const {conversation} = await takeTurn({...choices, prompt: 'First task'});
  expect(await gemini.canReopen(conversation!, bench)).toBe(true);
  expect(await gemini.canReopen({id: '00000000-0000-4000-8000-000000000000'}, bench)).toBe(false);
  await takeTurn({prompt: 'Another conversation'});

  for (const task of ['Second task', 'Third task']) {
    const terminal = await bench.launch({...choices, prompt: 'Never sent', conversation});
    await terminal.reads('the old conversation', ({body}) => body.includes('First task'));
    bench.replyWith({content: `Finished the ${task}.`});
    await terminal.send(task);
    await terminal.reads('the reply', ({screen, body}) => screen === 'idle' && body.includes(`Finished the ${task}.`));
  }

  const said = bench.sent('user').join('\n');
  expect(said.match(/Sign as Ada|\w+ task$|Another conversation|Never sent/gm)).toEqual([
    'Sign as Ada',
    'First task',
    'Second task',
    'Third task',
  ]);
  expect(bench.models.at(-1)).toContain('flash-lite');
  expect(execFileSync('git', ['-C', bench.checkout, 'status', '--porcelain'], {encoding: 'utf8'})).toBe('');
});

test('in a project that is not trusted, the goal arrives once and no dialog is left', async () => {
  const earlier = bench.models.length;
  const {warning} = await takeTurn({prompt: 'Mend the lamp', trusted: false});

  expect(warning).toContain('Until this project is trusted');
  expect(bench.models).toHaveLength(earlier + 1);
});

test('a command waits for permission, unless the launch bypasses that', async () => {
  bench.replyWith(touch('asked'));
  const asking = await bench.launch({prompt: 'Go'});
  await asking.reads('a dialog', ({dialog}) => dialog?.kind === 'permission');
  expect(existsSync(join(bench.checkout, 'asked'))).toBe(false);

  bench.replyWith(touch('bypassed'));
  const free = await bench.launch({prompt: 'Go', permissions: 'bypass'});
  await until('the file', () => existsSync(join(bench.checkout, 'bypassed')));
  await free.reads('an empty box', ({screen, input}) => screen === 'idle' && input === 'empty');
});
