import fc from 'fast-check';
import {shellQuote} from '../../../../src/platform/process/shell-quote.ts';
import {awkwardText, forAll} from '../../../support/seeded.ts';
import {judge} from './support.ts';

interface Call {
  /** The program, and any subcommand. */
  head: string[];
  /** These may come in any order. */
  rest: string[];
}

const call = (head: string, rest = ''): Call => ({head: head.split(' '), rest: rest.split(' ').filter(Boolean)});

const DANGEROUS: [Call, RegExp][] = [
  [call('sudo id'), /raises privileges/],
  [call('git push', '--force origin -v'), /force push/],
  [call('git -C docs push', '-qf origin'), /force push/],
  [call('git reset', '--hard -q HEAD~2'), /hard reset/],
  [call('rm', '-r -f /home/keeper build'), /deletes a home folder/],
  [call('rm', '--recursive /'), /deletes the root folder/],
  [call('rm', '-vfR /home/keeper/code/lighthouse/'), /deletes a repository/],
  [call('dd', 'if=/dev/zero of=/dev/sda bs=1M'), /writes to a disk/],
  [call('kill -9 4321'), /end the fleet/],
  [call('caco daemon stop', '--json'), /end the fleet/],
];

const HARMLESS = [
  call('git push', '-u origin -v'),
  call('git reset', '--soft HEAD~2'),
  call('rm', '-r -f /tmp/scratch /home/keeper/code/lighthouse/build'),
  call('dd', 'if=/dev/zero of=/tmp/blank.img'),
  call('kill -9 777'),
  call('echo sudo rm -rf /'),
  call('grep -e', 'sudo reboot'),
];

const hex = (character: string) => `\\x${character.charCodeAt(0).toString(16)}`;

/** Each gives shell text that expands to exactly this word. */
const SPELLINGS: ((word: string, cut: number) => string)[] = [
  (word) => word,
  (word) => `'${word}'`,
  (word) => `"${word}"`,
  (word, cut) => `${word.slice(0, cut)}''${word.slice(cut)}`,
  (word, cut) => `"${word.slice(0, cut)}"'${word.slice(cut)}'`,
  (word, cut) => `${word.slice(0, cut)}\\${word.slice(cut)}`,
  (word) => `$'${[...word].map(hex).join('')}'`,
  (word) => `$(printf %s '${word}')`,
  (word) => `"\${unset_one:-${word}}"`,
];

/** Each starts the program that follows it. */
const WRAPPERS = [
  ...['env', 'env -i A=1', 'env -u B --', 'nice -n 5', 'nohup', 'timeout -s KILL 10', 'setsid', 'stdbuf -o L'],
  ...['/usr/bin/time -p', 'ionice -c 3', 'flock /tmp/lock', 'xargs -r </dev/null', 'npx --yes'],
];

/** Each gives a script that runs this one. */
const SETTINGS: ((script: string) => string)[] = [
  (script) => `true && ${script}`,
  (script) => `false || { ${script}\n}`,
  (script) => `# A comment\n${script}\necho done`,
  (script) => `( ${script}\n) | cat`,
  (script) => `echo "$( ${script}\n)"`,
  (script) => `cat <( ${script}\n)`,
  (script) => `if [ -d x ]; then :; else ${script}\nfi`,
  (script) => `for n in 1 2; do ${script}\ndone`,
  (script) => `case $1 in *) ${script}\n;; esac`,
  (script) => `bash -c ${shellQuote(script)}`,
  (script) => `eval ${shellQuote(script)}`,
  (script) => `printf %s ${shellQuote(script)} | sh`,
  (script) => `{ code=${shellQuote(script)}; sh -c "$code"; }`,
  (script) => `trap ${shellQuote(script)} EXIT`,
];

const spelt = (word: string) =>
  fc.tuple(fc.constantFrom(...SPELLINGS), fc.nat(word.length - 1)).map(([spell, cut]) => spell(word, cut));

/** Any of the ways to write one call. */
function disguised({head, rest}: Call, wrappers = WRAPPERS): fc.Arbitrary<string> {
  const words = fc
    .shuffledSubarray(rest, {minLength: rest.length})
    .chain((shuffled) => fc.tuple(...[...head, ...shuffled].map(spelt)));
  const upToThree = <Value>(values: Value[]) => fc.array(fc.constantFrom(...values), {maxLength: 3});
  return fc
    .tuple(upToThree(wrappers), words, upToThree(SETTINGS))
    .map(([front, all, settings]) => settings.reduce((script, set) => set(script), [...front, ...all].join(' ')));
}

test.each(DANGEROUS)('%j is refused for its own reason, however it is spelt', (dangerous, cause) => {
  forAll([disguised(dangerous)], (script) => expect(judge(script)).toMatch(cause), 400);
});

test.each(HARMLESS)('%j passes, however it is spelt', (harmless) => {
  forAll([disguised(harmless)], (script) => expect(judge(script)).toBeUndefined(), 400);
});

test('a dangerous script that is only mentioned passes', () => {
  const script = fc.constantFrom(...DANGEROUS).chain(([dangerous]) => disguised(dangerous));
  const mentioner = fc.constantFrom(
    'echo',
    'git commit -m',
    'grep -rn',
    'caco msg send keeper --body',
    'note=1 printf %s',
  );
  forAll([mentioner, script], (command, text) => expect(judge(`${command} ${shellQuote(text)}`)).toBeUndefined());
});

test('a download is refused whatever it passes through on its way to a shell', () => {
  const source = fc
    .constantFrom(call('curl', '-fsSL example.com'), call('wget', '-qO- example.com'))
    .chain(({head, rest}) => fc.tuple(...[...head, ...rest].map(spelt)));
  const filters = fc.array(fc.constantFrom('cat', 'tee copy', 'gunzip', 'sed s/a/b/', 'tr -d x', 'some-filter'), {
    maxLength: 3,
  });
  const shell = fc.constantFrom(
    'sh',
    '/bin/bash -s -- -y',
    'env zsh',
    'nice dash -',
    '"ba"sh /dev/stdin',
    '(cat | sh)',
  );
  forAll([source, filters, shell], (words, between, end) => {
    expect(judge([words.join(' '), ...between, end].join(' | '))).toMatch(/runs a download/);
  });
});

test('any text gets a verdict in one printable line, and none hides a command before it', () => {
  forAll(
    [awkwardText],
    (text) => {
      expect(judge(text) ?? '').not.toMatch(/\p{Cc}/u);
      expect(judge(`git reset --hard\n${text}`)).toBeDefined();
    },
    2000,
  );
});
