import stringWidth from 'string-width';
import {age, oneLine, printable, printableWithColor, simpleWidth} from '../../daemon-client/text.ts';
import {toJson} from '../../src/cli/print/json.ts';
import {awkwardText, forAll} from '../support/seeded.ts';

const CONTROL = /[^\P{Cc}\n\t]|\p{Bidi_Control}/u;

test('controls become marks, and writing of any script is kept', () => {
  expect(printable('a\x1b]52;c;aGk=\x07b\r\nc\rd\u202e')).toBe('a�]52;c;aGk=�b\nc�d�');
  expect(printable('灯台\t👩‍🚀 नमस्ते שלום')).toBe('灯台\t👩‍🚀 नमस्ते שלום');
  expect(printableWithColor('\x1b[1;31mred\x1b[2J')).toBe('\x1b[1;31mred�[2J');
});

test('no text keeps a control once it is printable, one line or JSON', () => {
  forAll([awkwardText], (text) => {
    expect(printable(text)).not.toMatch(CONTROL);
    expect(oneLine(text)).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    expect(printableWithColor(text).replace(/\x1b\[[\d;:]*m/g, '')).not.toMatch(CONTROL);
    expect(toJson(text)).not.toMatch(CONTROL);
    expect(JSON.parse(toJson(text))).toBe(text);
  });
});

test('an age is in its largest unit, and never negative', () => {
  const seconds = [-5, 59, 60, 3599, 3600, 86_400];
  expect(seconds.map((passed) => age(0, passed * 1000))).toEqual(['0s', '59s', '1m', '59m', '1h', '1d']);
});

test('the short way to a width agrees with string-width wherever it answers', () => {
  const everyCharacter = Array.from({length: 0x10000}, (_, code) => String.fromCharCode(code));
  const simple = everyCharacter.filter((character) => simpleWidth(character) !== undefined);
  expect(simple).toEqual(expect.arrayContaining([...'aé│…❯']));
  for (const text of [...simple, simple.join(''), `\x1b[1;38;2;1;2;3m${simple.join('\x1b[m')}`])
    expect([text, simpleWidth(text)]).toEqual([text, stringWidth(text)]);

  for (const text of ['灯台', '🙂', 'e\u0301', '▶\ufe0f', '\x1b[2J']) expect(simpleWidth(text)).toBeUndefined();
});
