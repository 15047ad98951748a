import {execFileSync} from 'node:child_process';
import {readFileSync, symlinkSync} from 'node:fs';
import {entryText, readTranscript} from '../../../src/platform/transcripts/index.ts';
import {scratchForEachTest} from '../runtimes/support.ts';

const scratch = scratchForEachTest();
const recorded = (name) => readFileSync(new URL(`../../fixtures/${name}.jsonl`, import.meta.url), 'utf8');
const read = async (text, range) =>
  (await readTranscript(scratch.write('transcript.jsonl', text), range)).map(
    (entry) => `${entry.role}: ${entryText(entry)}`,
  );
const said = (text) => `${JSON.stringify({type: 'message', message: {role: 'user', content: text}})}\n`;

const LATER = ['assistant: Written.', 'user: Hello again', 'assistant: Nothing is scripted for that.'];
const LIT = ['assistant: Done.', 'user: Is it lit?', 'assistant: Still lit.'];

describe.each([
  ['usage/claude', ['user: Write it', 'assistant: Write(file_path: log.txt\ncontent: Lit\n)', /^tool: File/, ...LATER]],
  ['usage/pi', ['user: Write it', 'assistant: write(path: log.txt\ncontent: Lit\n)', /^tool: Successfully/, ...LATER]],
  [
    'transcripts/codex',
    ['user: Light the lamp', 'assistant: exec_command(cmd: echo lit-$((6*7)))', /^tool: .*lit-42/s, ...LIT],
  ],
  [
    'transcripts/gemini',
    [/^user: .*Light the lamp$/s, 'assistant: run_shell_command(command: echo lit-42)', /^tool: .*lit-42/s, ...LIT],
  ],
])('the real transcript %s', (name, lines) => {
  const expected = lines.map((line) => (line instanceof RegExp ? expect.stringMatching(line) : line));

  test('gives each thing that was said once, with its time', async () => {
    expect(await read(recorded(name))).toEqual(expected);
    const entries = await readTranscript(scratch.write('transcript.jsonl', recorded(name)));
    for (const {at} of entries) expect(at).toMatch(/^2026-12-26T.*Z$/);
  });

  test('reads the same with a BOM, CRLF, and torn and strange lines', async () => {
    const strange = '{"type":"user","message":{"cont\r\nnull\r\n\r\n{"type":"message","message":7}\r\n';
    const text = `\ufeff${recorded(name).replaceAll('\n', `\r\n${strange}`)}{"type":"assis`;
    expect(await read(text)).toEqual(expected);
  });
});

test('only the whole lines within the limits are read', async () => {
  const text = ['one', 'two', 'six'].map(said).join('');
  const line = said('one').length;
  expect(await read(text, {maxBytes: 2 * line})).toEqual(['user: two', 'user: six']);
  expect(await read(text, {maxBytes: 2 * line - 1})).toEqual(['user: six']);
  expect(await read(text, {endAt: 2 * line + 5})).toEqual(['user: one', 'user: two']);
  expect(await read(text, {endAt: 2 * line, maxBytes: line})).toEqual(['user: two']);
});

test('a giant line is passed over', async () => {
  expect(await read(said('before') + said('x'.repeat(2_500_000)) + said('after'))).toEqual([
    'user: before',
    'user: after',
  ]);
});

test('a link, a FIFO and a missing file have no entries', async () => {
  const file = scratch.write('real.jsonl', said('secret'));
  symlinkSync(file, `${file}.link`);
  execFileSync('mkfifo', [`${file}.fifo`]);
  for (const kind of ['link', 'fifo', 'missing']) expect(await readTranscript(`${file}.${kind}`)).toEqual([]);
});
