import {readScreen} from '../../../src/platform/screens/read-screen.ts';
import {screenRuleSchema} from '../../../src/platform/screens/rule.ts';
import {reworded, savedScreen} from './saved-screens.ts';

const rule = (fields: object) => screenRuleSchema.parse(fields);

test("a user's rule comes first, and is the evidence", () => {
  const text = reworded('claude', 'rate-limited-final', /API Error: .*\n.*/, 'Team Budget is spent');
  const budget = rule({name: 'budget', where: 'notice', match: 'team budget', screen: 'rate_limited'});

  expect(readScreen('claude', {text}).screen).toBe('idle');
  expect(readScreen('claude', {text}, [budget])).toMatchObject({
    screen: 'rate_limited',
    evidence: [{rule: 'budget', text: 'Team Budget is spent'}],
  });
});

test('a rule looks only where it is told to', () => {
  const own = rule({where: 'notice', match: 'backoff', screen: 'rate_limited'});

  expect(readScreen('claude', {text: savedScreen('claude', 'neg-talks-429')}, [own]).screen).toBe('idle');
});

test("a rule can find a plain program's question", () => {
  const own = rule({where: 'last_line', match: '^pick one:$', screen: 'asking'});

  expect(readScreen('command', {text: 'Ready\n\nPick one: '}, [own])).toMatchObject({
    screen: 'asking',
    dialog: {text: 'Pick one:', options: []},
  });
});

test('no rule makes a dialog safe to type on', () => {
  const own = rule({where: 'screen', match: '.', screen: 'idle'});

  expect(readScreen('codex', {text: savedScreen('codex', 'permission')}, [own]).input).toBe('absent');
});

test.each([
  [{match: '(unclosed'}, 'not a valid regular expression: Unterminated group'],
  [{where: 'somewhere'}, 'last_line'],
  [{screen: 'sleepy'}, 'rate_limited'],
  [{mtach: 'x'}, 'mtach'],
])('a rule with %j is refused', (fault, message) => {
  const {error} = screenRuleSchema.safeParse({where: 'screen', match: 'x', screen: 'idle', ...fault});

  expect(error?.issues.map((issue) => issue.message)).toEqual([expect.stringContaining(message)]);
});
