import fc from 'fast-check';
import {matchAgents} from '../../../src/features/agents/matching.ts';
import {forAll} from '../../support/seeded.ts';

const agent = (id, name, state = 'running') => ({id, name, state, node: 'atlas', project: 'lighthouse'});

const AGENTS = [
  agent('a1b2', 'fix-lens'),
  agent('a1c3', 'fix-lens-2'),
  agent('b7d4', 'Café'),
  agent('c9e5', 'b7'),
  agent('d0f6', 'fix-lens', 'discarded'),
  agent('e8a7', 'old-wick', 'discarded'),
];

test.each([
  ['a short ID, in any case', 'A1B2', ['a1b2']],
  ['a full ID', 'atlas:lighthouse:d0f6', ['d0f6']],
  ['a prefix of an ID', 'a1c', ['a1c3']],
  ['a prefix of a full ID', 'atlas:lighthouse:b', ['b7d4']],
  ['a prefix that two share', 'a1', ['a1b2', 'a1c3']],
  ['a whole name, before longer names and discarded agents', 'fix-lens', ['a1b2']],
  ['a name, before a prefix of an ID', 'b7', ['c9e5']],
  ['a name in another case and composition', 'CAFE\u0301', ['b7d4']],
  ['the end of a name, before its middle', 'lens', ['a1b2']],
  ['a part of two names', 'fix', ['a1b2', 'a1c3']],
  ['a discarded agent, if no other matches', 'wick', ['e8a7']],
  ['no pattern', 'fix.*', []],
])('an agent is matched by %s', (_, text, ids) => {
  expect(matchAgents(AGENTS, text).map(({id}) => id)).toEqual(ids);
});

test('whatever the others are called, an ID means its agent, and a name means the agents of that name', () => {
  const word = (maxLength) => fc.string({unit: fc.constantFrom(...'abc'), minLength: 1, maxLength});
  const fleets = fc.uniqueArray(fc.tuple(word(3), word(4)), {selector: ([id]) => id, minLength: 1});
  forAll([fleets], (pairs) => {
    const agents = pairs.map(([id, name]) => agent(id, name));
    for (const one of agents) {
      expect(matchAgents(agents, one.id)).toEqual([one]);
      if (agents.some(({id}) => id === one.name)) continue;
      expect(matchAgents(agents, one.name)).toEqual(agents.filter(({name}) => name === one.name));
    }
  });
});
