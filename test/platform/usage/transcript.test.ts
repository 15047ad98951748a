import {execFileSync} from 'node:child_process';
import {appendFileSync, mkdirSync, rmSync, symlinkSync} from 'node:fs';
import fc from 'fast-check';
import {readUsage} from '../../../src/platform/usage/index.ts';
import type {UsageReading} from '../../../src/platform/usage/usage.ts';
import {forAll} from '../../support/seeded.ts';
import {scratchForEachTest} from '../runtimes/support.ts';
import {readAll, recorded, recordedLines} from './support.ts';

const MIB = 1024 * 1024;

const scratch = scratchForEachTest();
const write = (...lines: string[]) => scratch.write('transcript.jsonl', lines.join(''));

const [first, second, third] = recordedLines('pi', '"role":"assistant"') as [string, string, string];
const keysIn = ({entries}: UsageReading) => entries.map(({key}) => key);
/** The order of a cursor's fields means nothing. */
const withParsedCursor = (reading: UsageReading) => ({...reading, cursor: JSON.parse(reading.cursor)});
const keysOf = (...lines: string[]) => keysIn(readAll('pi', scratch.write('other.jsonl', lines.join(''))));

describe.each(['claude', 'codex', 'pi'] as const)('%s', (type) => {
  const lines = recorded(type).split(/^/m);
  const shuffled = fc.array(fc.constantFrom(...lines, '{"cut":"sho\n', 'null\n', '"世界"\n'), {size: 'medium'});
  const transcript = fc.oneof(fc.constant(lines), shuffled).map((chosen) => Buffer.from(chosen.join('')));

  test('reading it in pieces as it grows equals reading it at once', () => {
    forAll([transcript, fc.array(fc.integer({min: 1, max: 3000}), {size: 'medium', maxLength: 30})], (bytes, sizes) => {
      const path = write();
      let reading: UsageReading | undefined;
      let written = 0;
      for (const size of [...sizes, bytes.length]) {
        appendFileSync(path, bytes.subarray(written, written + size));
        written += size;
        reading = readAll(type, path, reading);
      }

      expect(withParsedCursor(reading!)).toEqual(withParsedCursor(readAll(type, path)));
    });
  });

  test('nothing is read twice', () => {
    const path = write(...lines);
    const {cursor} = readAll(type, path);

    expect(readUsage(type, path, cursor)).toEqual({entries: [], cursor, hasMore: false});
  });

  test.each(['-1', '1.5', '1e300', '"1200"'])('a count of %s spoils no sum', (count) => {
    const path = write(recorded(type).replaceAll(':1200,', `:${count},`));

    expect(readAll(type, path).entries).toEqual([]);
  });
});

test('a half-written last line waits for its end', () => {
  const path = write(first, second.slice(0, 100));
  const before = readUsage('pi', path, null);
  appendFileSync(path, second.slice(100));

  expect([keysIn(before), before.hasMore]).toEqual([keysOf(first), false]);
  expect(keysIn(readUsage('pi', path, before.cursor))).toEqual(keysOf(second));
});

test('a line that is written twice counts once', () => {
  expect(readUsage('pi', write(first, second, first), null).entries).toHaveLength(2);
});

test('a reading stops after a MiB, and the next goes on', () => {
  const path = write(first, `"${'x'.repeat(1021)}"\n`.repeat(1024), second);
  const start = readUsage('pi', path, null);
  const rest = readUsage('pi', path, start.cursor);

  expect([keysIn(start), start.hasMore]).toEqual([keysOf(first), true]);
  expect([keysIn(rest), rest.hasMore]).toEqual([keysOf(second), false]);
});

test.each([MIB - 1, MIB, 3 * MIB + 7])('the lines around one of %i bytes are read', (length) => {
  const path = write(first, 'x'.repeat(length));
  const before = readAll('pi', path);
  appendFileSync(path, `\n${second}`);

  expect(keysIn(readAll('pi', path, before))).toEqual(keysOf(first, second));
});

test('the end of a huge line is not taken for a line', () => {
  expect(keysIn(readAll('pi', write('x'.repeat(MIB), first, second)))).toEqual(keysOf(second));
});

test.each([
  ['shorter', [third]],
  ['just as long', [second, first]],
  ['longer', [third, second, first]],
])('a file that is replaced by one that is %s is read from its start', (_how, lines) => {
  const {cursor} = readAll('pi', write(first, second));

  expect(keysIn(readUsage('pi', write(...lines), cursor))).toEqual(keysOf(...lines));
});

test.each(['', 'nonsense', '{"offset":-1}'])('the cursor %j starts again', (cursor) => {
  expect(readUsage('pi', write(first, second), cursor).entries).toHaveLength(2);
});

test.each<[string, (path: string) => unknown]>([
  ['missing', () => undefined],
  ['a folder', (path) => mkdirSync(path)],
  ['a FIFO', (path) => execFileSync('mkfifo', [path])],
  ['a link', (path) => symlinkSync(scratch.write('target.jsonl', second), path)],
])('a transcript that is %s reads as nothing, and keeps its cursor', (_what, make) => {
  const path = write(first);
  const {cursor} = readAll('pi', path);
  rmSync(path);
  make(path);

  expect(readUsage('pi', path, cursor)).toEqual({entries: [], cursor, hasMore: false});
});
