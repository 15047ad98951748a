import fc from 'fast-check';
import {resultGate, SECTION_NAMES, taskGate} from '../../../../src/features/delegation/herd/gates.ts';
import {REPORT} from '../../../support/delegation.ts';
import {forAll} from '../../../support/seeded.ts';

test.each([
  ['Fix src/lamp.ts so that the tests pass', []],
  ['Tidy the README.', ['acceptance bar']],
  ['Look at `lamp.ts:12`', ['acceptance bar']],
  ['The lamp must turn', ['file path']],
  ['Make it nicer, e.g. faster and/or smaller', ['file path', 'acceptance bar']],
  ['See https://example.com/lamp', ['file path', 'acceptance bar']],
])('the task gate on "%s" misses %j', (task, missing) => {
  expect(taskGate(task, [])).toEqual(missing);
});

test('a file that is given beside the task counts as its path', () => {
  expect(taskGate('Make it nicer', ['lamp'])).toEqual(['acceptance bar']);
});

test('the result gate doubts a lone READY, a short report and a missing section', () => {
  const bare = SECTION_NAMES.join('\n');
  const ofLength = (length) => `${bare}\n`.padEnd(length, '.');

  expect(resultGate(REPORT)).toEqual([]);
  expect(resultGate(' READY.\n')).toEqual(['The report says only READY.']);
  expect(resultGate(ofLength(119))).toEqual(['The report is shorter than 120 characters.']);
  expect(resultGate(ofLength(120))).toEqual([]);
  expect(resultGate(REPORT.replace('## Files changed', 'I left the files changed'))).toEqual([
    'The report lacks: Files changed.',
  ]);
});

test('sections count in any order, letter case, line ending and style of heading', () => {
  const sections = fc.shuffledSubarray(SECTION_NAMES);
  const styles = fc.constantFrom('## %', '**%**: ', '3. %', '- %:', '\ufeff# %');
  forAll([sections, styles, fc.boolean(), fc.constantFrom('\n', '\r\n', '\n\n')], (given, style, shouts, ending) => {
    const headings = given.map((name) => style.replace('%', shouts ? name.toUpperCase() : name));
    const absent = SECTION_NAMES.filter((name) => !given.includes(name));
    const findings = resultGate([...headings, 'Paint. '.repeat(20)].join(ending));
    expect(findings).toEqual(absent.length > 0 ? [`The report lacks: ${absent.join(', ')}.`] : []);
  });
});
