import {existsSync, mkdirSync, readdirSync, renameSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {runtimes} from '../../src/platform/runtimes/index.ts';
import {until} from '../support/until.ts';
import {prepareWorkbench, type RunningCli, type Workbench} from './support/workbench.ts';

let bench: Workbench;

beforeEach(async () => {
  bench = await prepareWorkbench(runtimes.pi);
});
afterEach(() => bench.remove());

const exists = (name: string) => existsSync(join(bench.checkout, name));
const lastSentAs = (role: string) =>
  (bench.model.requests.at(-1)?.messages ?? []).filter((message) => message.role === role).map(({text}) => text);

function send({runFolder}: RunningCli, id: string, text: string): void {
  mkdirSync(join(runFolder, 'messages'), {recursive: true});
  writeFileSync(join(runFolder, 'draft'), text);
  renameSync(join(runFolder, 'draft'), join(runFolder, 'messages', `${id}.txt`));
}

const promptsOf = (cli: RunningCli) => cli.reports().flatMap(({prompt}) => prompt ?? []);
const untilModelReads = (cli: RunningCli, text: string) =>
  until(`the model to read "${text}"`, () => lastSentAs('user').includes(text), cli.pane.screen);

test('commands called side by side are asked about one at a time, and only Yes runs one', async () => {
  bench.model.when('Make three', {run: ['touch one', 'touch two', 'touch three'], answer: 'Made.'});
  const cli = await bench.launch({prompt: 'Make three'});

  for (const [subject, keys] of [
    ['touch one', ['Down', 'Enter']],
    ['touch two', ['Enter']],
    ['touch three', ['Escape']],
  ] as const) {
    await cli.pane.shows(`Allow this command?\n ${subject}\n`);
    expect(await cli.becomes('asking')).toMatchObject({request: {subject}});
    cli.pane.press(...keys);
  }
  await cli.becomes('idle');

  expect(['one', 'two', 'three'].filter(exists)).toEqual(['two']);
  expect(cli.reports().filter(({activity}) => activity === 'asking')).toHaveLength(3);
});

test('a control in a command shows as a mark in its dialog', async () => {
  bench.model.when('Hide it', {run: 'touch hidden #\x1b[2K\rls', answer: 'Hidden.'});
  const cli = await bench.launch({prompt: 'Hide it'});

  await cli.pane.shows('Allow this command?\n touch hidden #\ufffd[2K\ufffdls');
});

test('a write is asked about only outside the working folder', async () => {
  bench.model.when('Write inside', {write: {file: 'new/log.txt', content: 'Lit'}, answer: 'Written.'});
  await (await bench.launch({prompt: 'Write inside'})).becomes('idle');
  expect(exists('new/log.txt')).toBe(true);

  bench.model.when('Write outside', {write: {file: '~/log.txt', content: 'Lit'}, answer: 'Written.'});
  const cli = await bench.launch({prompt: 'Write outside'});
  await cli.pane.shows('Allow this write outside the working folder?');
  expect(await cli.reported('request')).toMatchObject({tool: 'write', subject: join(bench.home.path, 'log.txt')});
  expect(exists('../log.txt')).toBe(false);
  await cli.pane.choose('Yes');
  await cli.becomes('idle');
  expect(exists('../log.txt')).toBe(true);
});

test('nothing is asked when permissions are bypassed', async () => {
  bench.model.when('Make a file', {run: 'touch made', answer: 'Made.'});
  const cli = await bench.launch({prompt: 'Make a file', permissions: 'bypass'});
  await cli.becomes('idle');

  expect([exists('made'), cli.activities()]).toEqual([true, ['working', 'idle']]);
});

test('a question takes an answer that is none of its options', async () => {
  bench.model.when('Ask me', {ask: {question: 'Oil or gas?', options: ['Oil', 'Gas']}, answer: 'Noted.'});
  const cli = await bench.launch({prompt: 'Ask me'});
  await cli.pane.choose('Type something else');
  expect(await cli.becomes('asking')).toMatchObject({request: {subject: 'Oil or gas?'}});
  cli.pane.press('Candles', 'Enter');
  await cli.becomes('idle');

  expect(lastSentAs('tool')).toEqual(['Candles']);
});

test('messages that wait at start-up follow the first prompt, in order and as text', async () => {
  mkdirSync(join(bench.home.path, '.pi/agent/prompts'));
  writeFileSync(join(bench.home.path, '.pi/agent/prompts/greet.md'), 'A template, expanded');
  const messages = ['/quit', '!touch escaped', '/greet', 'Two\nlines'];
  const cli = await bench.launch({prompt: 'Hello'});
  messages.forEach((text, index) => send(cli, String(index), text));
  await untilModelReads(cli, 'Two\nlines');

  expect(lastSentAs('user')).toEqual(['Hello', ...messages]);
  await until('a receipt for each', () => promptsOf(cli).length > messages.length);
  expect(promptsOf(cli)).toEqual(['Hello', ...messages]);
  expect(readdirSync(join(cli.runFolder, 'messages'))).toEqual(['0.taken', '1.taken', '2.taken', '3.taken']);

  // Typed, the same text is a template.
  cli.pane.press('/greet ', 'Enter');
  await untilModelReads(cli, 'A template, expanded');
});

test('a message leaves a draft as it was', async () => {
  const cli = await bench.launch({prompt: 'Hello'});
  await cli.becomes('idle');
  cli.pane.press('Half a thou');
  await cli.pane.shows('Half a thou');
  send(cli, 'first', 'Trim the wick');
  await untilModelReads(cli, 'Trim the wick');
  await cli.becomes('idle');
  cli.pane.press('ght', 'Enter');

  await untilModelReads(cli, 'Half a thought');
});

test('a message does not answer a dialog', async () => {
  bench.model.when('Make a file', {run: 'touch made', answer: 'Made.'});
  const cli = await bench.launch({prompt: 'Make a file'});
  await cli.pane.shows('Allow this command?');
  send(cli, 'first', 'Yes');
  await cli.pane.choose('No');
  await untilModelReads(cli, 'Yes');

  expect(exists('made')).toBe(false);
});

test('a message that arrives during a turn outlasts an interrupt', async () => {
  const command = 'touch started; until test -e never; do sleep 0.1; done';
  bench.model.when('Keep busy', {run: command, answer: 'Done.'});
  const cli = await bench.launch({prompt: 'Keep busy'});
  await cli.pane.shows('Allow this command?');
  send(cli, 'first', 'Trim the wick');
  await cli.pane.choose('Yes');
  await until('the command to start', () => exists('started'), cli.pane.screen);
  expect(promptsOf(cli)).toEqual(['Keep busy']);

  cli.pane.press('Escape');
  await untilModelReads(cli, 'Trim the wick');
});

test.each(['/reload', '/new'])('after %s, each message is still taken once', async (command) => {
  const cli = await bench.launch({prompt: ''});
  send(cli, 'first', 'Before');
  await cli.becomes('idle');
  cli.pane.press(command, 'Enter');
  await until('a fresh start', () => cli.reports().filter(({event}) => event === 'session_start')[1], cli.pane.screen);
  send(cli, 'second', 'After');
  await untilModelReads(cli, 'After');
  await bench.quit();

  expect(promptsOf(cli)).toEqual(['Before', 'After']);
});
