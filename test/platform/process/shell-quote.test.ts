import {execFileSync} from 'node:child_process';
import {tmpdir} from 'node:os';
import fc from 'fast-check';
import {shellCommand} from '../../../src/platform/process/shell-quote.ts';
import {awkwardText, forAll} from '../../support/seeded.ts';

test('plain words stay plain, and others are quoted', () => {
  expect(shellCommand(['/bin/sh', '-c', '', 'A=1', "it's"])).toBe(String.raw`/bin/sh -c '' 'A=1' 'it'\''s'`);
});

test('a shell gets any words unchanged', () => {
  const word = awkwardText.filter((text) => !text.includes('\0'));
  const roundTrip = (words) => {
    const command = shellCommand(['printf', String.raw`%s\0`, ...words]);
    const printed = execFileSync('sh', ['-c', command], {cwd: tmpdir(), encoding: 'utf8'});
    expect(printed.split('\0').slice(0, -1)).toEqual(words);
  };
  forAll([fc.array(word, {minLength: 1})], roundTrip, 60);
});
