import {scratchForEachTest} from '../runtimes/support.ts';
import {readAll, recorded, recordedLines, sumOf} from './support.ts';

const scratch = scratchForEachTest();
const read = (type: Parameters<typeof readAll>[0], ...lines: string[]) =>
  readAll(type, scratch.write('transcript.jsonl', lines.join('')));

const REPLY = {input: 1200, output: 34, cacheRead: 0, cacheWrite: 0};

describe('Claude Code', () => {
  const [first, second, third] = recordedLines('claude', '"type":"assistant"') as [string, string, string];
  const [costOfTwo, costOfThree] = recordedLines('claude', '"cost-state"') as [string, string];
  const costs = (...lines: string[]) => read('claude', ...lines).entries.map(({cost}) => cost);
  const share = expect.closeTo(0.00548, 8);

  test('each reply is counted once, and the costs add up to the total that it states', () => {
    const reading = read('claude', recorded('claude'));

    expect(reading.entries).toMatchObject([REPLY, REPLY, REPLY]);
    expect(reading.entries[0]).toMatchObject({model: 'claude-opus-5-6', at: '2026-12-26T04:22:23.697Z'});
    expect(sumOf(reading, 'cost')).toBeCloseTo(0.01644, 8);
    expect(reading.context).toEqual({tokens: 1234, window: null});
  });

  test('a reply has no cost until one is stated', () => {
    expect(costs(first, second, costOfTwo, third)).toEqual([share, share, null]);
  });

  test('a reply in several blocks counts once, as its last block says', () => {
    const earlierBlock = first.replace('"output_tokens":34', '"output_tokens":1');

    expect(read('claude', earlierBlock, first, second, costOfTwo).entries).toMatchObject([
      {...REPLY, cost: share},
      {...REPLY, cost: share},
    ]);
  });

  test('cached tokens are kept apart, and fill the context', () => {
    const cached = first
      .replace('"cache_read_input_tokens":0', '"cache_read_input_tokens":5000')
      .replace('"cache_creation_input_tokens":0', '"cache_creation_input_tokens":600');

    expect(read('claude', cached)).toMatchObject({
      entries: [{input: 1200, cacheRead: 5000, cacheWrite: 600}],
      context: {tokens: 6834},
    });
  });

  test("a sub-agent's reply is counted, but says nothing of the context", () => {
    const reading = read('claude', first.replace('"isSidechain":false', '"isSidechain":true'));

    expect([reading.entries.length, reading.context]).toEqual([1, undefined]);
  });

  test('what was charged beyond the replies in the file is an entry of its own', () => {
    const reading = read('claude', first, second, costOfThree);

    expect(reading.entries).toMatchObject([REPLY, REPLY, REPLY]);
    expect(sumOf(reading, 'cost')).toBeCloseTo(0.01644, 8);
  });

  test('a total that leaves replies out, as after a kill, prices none of them', () => {
    expect(costs(first, second, third, costOfTwo)).toEqual([null, null, null]);
  });

  test('a total that lacks the price of a model prices nothing', () => {
    const partial = costOfTwo.replace('"hasUnknownModelCost":false', '"hasUnknownModelCost":true');

    expect(costs(first, second, partial)).toEqual([null, null]);
  });
});

describe('Codex', () => {
  const [first] = recordedLines('codex', '"token_usage_record"') as [string];

  test('each request is counted once, with no cost, and the context has a size', () => {
    const reply = {...REPLY, model: 'gpt-5.5', cost: null};

    expect(read('codex', recorded('codex'))).toMatchObject({
      entries: [reply, reply, reply],
      context: {tokens: 1234, window: 258_400},
    });
  });

  test('cached tokens are taken out of the input', () => {
    const cached = first.replace('"cached_input_tokens":0', '"cached_input_tokens":1000');

    expect(read('codex', cached).entries).toMatchObject([{input: 200, cacheRead: 1000}]);
  });

  test('responses that share an ID are still counted apart', () => {
    const alike = recorded('codex').replace(/"response_id":"[^"]+"/g, '"response_id":"same"');

    expect(read('codex', alike).entries).toHaveLength(3);
  });
});

describe('pi', () => {
  const [first] = recordedLines('pi', '"role":"assistant"') as [string];

  test('a model with no price has an unknown cost, and not a cost of 0', () => {
    const unpriced = {...REPLY, model: 'demo', cost: null};

    expect(read('pi', recorded('pi'))).toMatchObject({
      entries: [unpriced, unpriced, {...REPLY, model: 'priced', cost: 0.00411}],
      context: {tokens: 1234, window: null},
    });
  });

  test("a cost of 0 is believed when it is the provider's own", () => {
    const free = first.replace('"totalFromProvider":false', '"totalFromProvider":true');

    expect(read('pi', free).entries).toMatchObject([{cost: 0}]);
  });
});

test.each(['claude', 'pi'] as const)("a fork in %s does not count its parent's replies again", (type) => {
  const {entries} = read(type, recorded(type));
  const both = readAll(type, scratch.write('fork.jsonl', recorded(`${type}-fork`)), {entries});

  expect(both.entries).toMatchObject([REPLY, REPLY, REPLY, REPLY]);
});

test('a runtime that has no reader has no usage', () => {
  expect(read('command', recorded('pi')).entries).toEqual([]);
});
