import fc from 'fast-check';
import {crop, fit, span, textOf, toRow, wrap} from '../../hooks/screen/cells.ts';
import {awkwardText, forAll} from '../support/seeded.ts';

const rowOf = (text) => toRow(span(text));
const width = fc.integer({min: 2, max: 30});

test.each([
  ['plain', 5],
  ['日本語', 6],
  ['👩‍👩‍👧', 2],
  ['e\u0301', 1],
  ['a\tb', 5],
])('%s takes %i columns', (text, columns) => {
  expect(rowOf(text)).toHaveLength(columns);
});

test('a wide character that is cut leaves a space on either side of the cut', () => {
  expect(textOf(crop(rowOf('日本語'), 1, 4))).toBe(' 本 ');
  expect(textOf(fit(rowOf('日本語'), 4))).toBe('日 …');
});

test('no cell holds a control', () => {
  forAll([awkwardText], (text) => expect(textOf(rowOf(text))).not.toMatch(/[\p{Cc}\u202a-\u202e]/u));
});

test('a cropped or fitted row has exactly its width, and never starts inside a character', () => {
  forAll([awkwardText, fc.nat(20), width], (text, from, columns) => {
    for (const row of [crop(rowOf(text), from, columns), fit(rowOf(text), columns)]) {
      expect(row).toHaveLength(columns);
      expect(row[0].text).not.toBe('');
    }
  });
});

test('wrapping loses no cell and makes no row too wide', () => {
  forAll([awkwardText, width, fc.boolean()], (text, columns, atWords) => {
    const rows = wrap(rowOf(text), columns, {atWords});
    expect(rows.flat()).toEqual(rowOf(text));
    expect(Math.max(...rows.map(({length}) => length))).toBeLessThanOrEqual(columns);
  });
});
