import {execFileSync} from 'node:child_process';
import fc from 'fast-check';
import {plainCommand} from '../../../src/platform/guard/plain-command.ts';
import {forAll} from '../../support/seeded.ts';

test.each([
  ['npm test', ['npm   test', ' npm "test"\n', "'npm' t\\est", 'npm test # again', 'npm \\\n test;']],
  ["CI=1 npm test 2>&1 | tail -n 5 && echo 'all done'", ['CI="1" npm test 2>&1|tail -n 5&&echo all\\ done']],
])('every spelling of %s is the same command', (standard, spellings) => {
  for (const spelling of spellings) expect(plainCommand(spelling)).toBe(standard);
});

test('a command that does more, or anything else, is another command', () => {
  const commands = [
    ...['npm test', 'npm test; rm -r src', 'npm test\nrm -r x', 'npm test && rm -r src', 'npm test || rm -r src'],
    ...['npm test | sh', 'npm test >README.md', 'npm test --force', 'X=1 npm test', "'X=1' npm test", '"npm test"'],
    ...["npm test ';' rm -r src", "npm test '>README.md'"],
  ];
  const spelled = commands.map(plainCommand);
  expect(spelled).not.toContain(undefined);
  expect(new Set(spelled).size).toBe(commands.length);
});

test.each([
  ...['rm $X', 'rm "$X"', 'rm $(cat x)', 'rm `cat x`', 'rm *', 'rm {a,b}', 'rm ~/x', 'cat <(ls)', 'sh <<E\nls\nE'],
  ...[
    'npm test &',
    '(ls)',
    'if true; then ls; fi',
    'f() { ls; }',
    '! ls',
    'echo "open',
    '',
    'X=1',
    `ls ${'a'.repeat(5000)}`,
  ],
])('no rule can be made for %j', (text) => {
  expect(plainCommand(text)).toBeUndefined();
});

test('the standard spelling gives bash the same words', () => {
  const piece = fc.constantFrom(
    'a',
    'b=c',
    ' ',
    ' ',
    "'x y'",
    '"z;"',
    '\\ ',
    '\\$',
    '"\\""',
    "'*'",
    '"\\a"',
    '#',
    '""',
    '%',
    '\\\n',
  );
  const wordsOf = (text) => execFileSync('bash', ['-c', text], {encoding: 'utf8'});
  const check = (pieces) => {
    const text = `printf '<%s>' ${pieces.join('')}`;
    expect(wordsOf(plainCommand(text))).toBe(wordsOf(text));
  };
  forAll([fc.array(piece, {maxLength: 8})], check, 100);
});
