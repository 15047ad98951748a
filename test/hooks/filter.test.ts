import fc from 'fast-check';
import {compileFilter} from '../../hooks/stores/filter.ts';
import {forAll} from '../support/seeded.ts';

const AGENTS = [
  {name: 'fix-login', state: 'waiting'},
  {name: 'Café-menu', state: 'running'},
  {name: 'port:8080', state: 'failed'},
];

function namesFor(filter) {
  const passes = compileFilter(filter, {state: ({state}) => state}, ({name}) => name);
  return AGENTS.filter(passes).map(({name}) => name);
}

test.each([
  ['', ['fix-login', 'Café-menu', 'port:8080']],
  ['STATE:wait,fail', ['fix-login', 'port:8080']],
  ['state:wait,fail login', ['fix-login']],
  ['-state:running -port', ['fix-login']],
  ['cafe\u0301', ['Café-menu']],
  ['port:80', ['port:8080']],
  ['constructor:x', []],
])('the filter "%s" keeps %j', (filter, names) => {
  expect(namesFor(filter)).toEqual(names);
});

test('a word and its negation split the list between them', () => {
  forAll([fc.stringMatching(/^(state:)?[a-z]{1,2}$/)], (word) => {
    expect([...namesFor(word), ...namesFor(`-${word}`)].sort()).toEqual(namesFor('').sort());
  });
});
