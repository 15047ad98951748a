import fc from 'fast-check';
import {readScreen} from '../../../src/platform/screens/read-screen.ts';
import {awkwardText, forAll} from '../../support/seeded.ts';
import {clis, savedScreen, savedScreens} from './saved-screens.ts';

const PIECES = [
  ...[' ', '1', 'a', '─', '│ ', '(1s ', '⎿ ', '❯ 1. ', '> ', '\x1b[', '\x1b]', '\x1b[1;', '\x1b[2m', '[y/n'],
  ...['Do you want to ', 'retrying in 1 ', 'token ', 'password for ', 'enter to select ', 'Ask ', '✻ a for 1s '],
];

/** Other work on the machine does not count. */
function cpuMs(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const {user, system} = process.cpuUsage(before);
  return (user + system) / 1000;
}

test('any mix of real lines and awkward text gives a reading that is safe to act on', () => {
  const realLine = fc.constantFrom(...new Set(savedScreens.flatMap(({text}) => text.split('\n'))));
  const edits = fc.array(fc.tuple(fc.nat(40), fc.oneof(realLine, awkwardText)), {maxLength: 6});

  forAll(
    [fc.constantFrom(...savedScreens), edits],
    ({cli, text}, changes) => {
      const lines = text.split('\n');
      for (const [at, line] of changes) lines[at] = line;
      const {screen, evidence, dialog, input, body} = readScreen(cli, {text: lines.join('\n')});

      expect(evidence.length > 0).toBe(screen !== 'unknown');
      expect(dialog && input).not.toBe('empty');
      expect(dialog?.selected ?? -1).toBeLessThan(dialog?.options.length ?? 0);
      expect([body, dialog?.text, ...evidence.map((found) => found.text)].join()).not.toMatch(
        /[\0-\x08\x0b-\x1f\x7f-\x9f]/,
      );
    },
    1000,
  );
});

test.each(clis)('no repeated text makes reading %s slow', (cli) => {
  const places = [
    ['working', /(?<=Misting…|• Working|⠧ Working|⠋ Executing)/],
    ['auth-failed', /(?<=401)/],
    ['permission', /(?<=build\.log)/g],
  ] as const;

  for (const piece of PIECES) {
    const flood = Array.from({length: 60}, () => piece.repeat(2000 / piece.length)).join('\n  ');
    for (const [name, place] of places) {
      const text = savedScreen(cli, name).replace(place, flood);
      const read = () => [readScreen(cli, {text}), readScreen('command', {text: flood})];
      // A collection of other tests' garbage may fall into one reading, and a slow pattern is slow in each.
      const isQuick = cpuMs(read) < 250 || cpuMs(read) < 250;

      expect({piece, name, isQuick}).toEqual({piece, name, isQuick: true});
    }
  }
});

test('a hundred screens are read in a small part of a second', () => {
  const readAll = () => savedScreens.slice(-100).forEach(({cli, text}) => readScreen(cli, {text}));
  readAll();

  expect(cpuMs(readAll)).toBeLessThan(200);
});
