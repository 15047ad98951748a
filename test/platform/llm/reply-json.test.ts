import fc from 'fast-check';
import {jsonIn} from '../../../src/platform/llm/reply-json.ts';
import {awkwardText, forAll} from '../../support/seeded.ts';

const read = (reply: string) => jsonIn(reply, ['suggestions']);

const answer = fc
  .array(fc.tuple(awkwardText, awkwardText), {maxLength: 4})
  .map((pairs) => ({suggestions: pairs.map(([name, script]) => ({name, script}))}));
const indent = fc.constantFrom(0, 2);
const prose = fc.constantFrom(
  '',
  'Sure!',
  'Use {braces}, [lists] and "quotes',
  'I reply as {"suggestions": [...]}.',
  '} ]',
);
const fence = fc.constantFrom(['', ''], ['```json\n', '\n```'], ['```\r\n', '\r\n```']);

test('a reply is found whole, whatever its strings hold and whatever prose stands around it', () => {
  forAll([answer, indent, prose, fence, prose], (value, spaces, before, [open, close], after) => {
    expect(read(`${before}\n${open}${JSON.stringify(value, null, spaces)}${close}\n${after}`)).toEqual(value);
  });
});

test('a reply that is cut anywhere is an error, and never a shorter list', () => {
  forAll([answer, indent, prose, fc.nat()], (value, spaces, before, cut) => {
    const json = JSON.stringify(value, null, spaces);
    expect(() => read(`${before}\n${json.slice(0, cut % json.length)}`)).toThrow(/^the reply/);
  });
});

test('two different answers are an error, and the same one twice is not', () => {
  const [one, other] = ['{"suggestions": [1]}', '{"suggestions": [2]}'];
  expect(() => read(`${one}\nOr else:\n${other}`)).toThrow('several different answers');
  expect(read(`${one}\nTo repeat:\n${one}`)).toEqual({suggestions: [1]});
});
