import fc from 'fast-check';
import {InputDecoder} from '../../src/cockpit/input-decoder.ts';
import {pasted} from '../support/screen.ts';
import {forAll} from '../support/seeded.ts';

const SEQUENCES = [
  ['j', {name: 'j', text: 'j'}],
  ['日', {text: '日'}],
  ['\r', {name: 'enter'}],
  ['\x1b[A', {name: 'up'}],
  ['\x1bOA', {name: 'up'}],
  ['\x1bb', {name: 'alt+b'}],
  ['\x1b[13;2u', {name: 'shift+enter'}],
  ['\x1b[27;5;113~', {name: 'ctrl+q'}],
  ['\x1b[<65;3;4M', {kind: 'mouse', action: 'wheel_down', x: 2, y: 3}],
  ['\x1b]11;rgb:ffff/8000/0000\x1b\\', {kind: 'color', of: 'background', hex: '#ff8000'}],
  ['\x1b[?69;2$y', {kind: 'margins'}],
  [pasted('x\x1b[A\x11'), {kind: 'paste', text: 'x\x1b[A\x11'}],
];

test('sequences read the same, however they are cut into chunks', () => {
  forAll([fc.array(fc.constantFrom(...SEQUENCES)), fc.integer({min: 1, max: 12})], (sequences, size) => {
    const decoder = new InputDecoder();
    const bytes = sequences.map(([sequence]) => sequence).join('');
    const chunks = bytes.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
    expect(chunks.flatMap((chunk) => decoder.read(chunk))).toMatchObject(sequences.map(([, input]) => input));
  });
});

test('a lone Esc is a key only once nothing follows it, and a slow paste is never cut short', () => {
  const decoder = new InputDecoder();
  expect(decoder.read('\x1b')).toEqual([]);
  expect(decoder.read('', {isLast: true})).toMatchObject([{name: 'esc'}]);
  expect(decoder.read('\x1b[200~X', {isLast: true})).toEqual([]);
  expect(decoder.read('\r\x1b[201~')).toEqual([{kind: 'paste', text: 'X\r'}]);
});
