import {createTwoFilesPatch} from 'diff';
import fc from 'fast-check';
import {pairLines, readPatch} from '../../hooks/viewer/diff/patch.ts';
import {forAll} from '../support/seeded.ts';

const lines = fc.array(fc.constantFrom('a', 'b', '', '-- x', '++ y', '@@ -1 +1 @@', 'diff --git a/f b/f'));
const textOf = (someLines) => someLines.map((line) => `${line}\n`).join('');

function patchOf(before, after) {
  return `diff --git a/f b/f\n${createTwoFilesPatch('a/f', 'b/f', textOf(before), textOf(after), '', '', {context: 1})}`;
}

const linesIn = (patch) => readPatch(patch).flatMap(({hunks}) => hunks.flatMap((hunk) => hunk.lines));

test('each line has its number in its file, even if it reads like a header', () => {
  forAll([lines, lines], (before, after) => {
    const read = linesIn(patchOf(before, after));
    const count = (wanted) => read.filter(({sign}) => sign === wanted).length;
    expect(count('+') - count('-')).toBe(after.length - before.length);
    for (const {sign, text, oldNumber, newNumber} of read) {
      if (sign !== '+') expect(before[oldNumber - 1]).toBe(text);
      if (sign !== '-') expect(after[newNumber - 1]).toBe(text);
    }
  });
});

test('a patch that is cut after any line reads as the start of the whole', () => {
  forAll([lines, lines, fc.nat(20)], (before, after, kept) => {
    const whole = patchOf(before, after);
    const start = linesIn(whole.split('\n').slice(0, kept).join('\n'));
    expect(start).toEqual(linesIn(whole).slice(0, start.length));
  });
});

test('side by side, the left is the old file and the right is the new one', () => {
  forAll([lines, lines], (before, after) => {
    const read = linesIn(patchOf(before, after));
    const pairs = pairLines(read);
    expect(pairs.flatMap(([left]) => left ?? [])).toEqual(read.filter(({sign}) => sign !== '+'));
    expect(pairs.flatMap(([, right]) => right ?? [])).toEqual(read.filter(({sign}) => sign !== '-'));
  });
});
