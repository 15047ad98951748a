import fc from 'fast-check';
import stringWidth from 'string-width';
import {withoutOldWakes} from '../../../src/integrations/pi/delegation/prompts.ts';
import {childRow, drawn, wrapped} from '../../../src/integrations/pi/delegation/rows.ts';
import {isOnCard} from '../../../src/integrations/pi/delegation/task-card.ts';
import {argumentsForWorkers} from '../../../src/integrations/pi/guest.ts';
import {awkwardText, forAll} from '../../support/seeded.ts';

const ENDED = '2030-01-01T00:00:00Z';

const child = (state, outcome, more = {}) => ({
  ...{id: 'a', name: 'door', profile: 'worker', state, state_since: ENDED, reason: '', note: null, choices: 0},
  delegation: {policy: 'herd', label: 'door', outcome, taken: false, ...more},
});
const isShown = (agent, afterMs, handled = []) => isOnCard(agent, new Set(handled), Date.parse(ENDED) + afterMs);

test('each outcome has its glyph on the task card', () => {
  const glyphs = [null, 'blocked', 'done', 'no_result', 'failed', 'timeout'].map(
    (outcome) => childRow(child('running', outcome)).text[0],
  );
  expect(glyphs.join('')).toBe('⠏?+!xx');
});

test('a success leaves the card 30 seconds after it has exited, and trouble stays until it is handled', () => {
  expect([29_999, 30_000].map((afterMs) => isShown(child('completed', 'done'), afterMs))).toEqual([true, false]);
  expect(isShown(child('running', 'done'), 1e9)).toBe(true);
  expect(isShown(child('completed', 'blocked'), 1e9, ['a'])).toBe(true);
  expect(isShown(child('failed', 'failed'), 1e9)).toBe(true);
  expect(isShown(child('failed', 'failed'), 0, ['a'])).toBe(false);
  expect(isShown(child('failed', 'failed', {taken: true}), 0)).toBe(false);
});

test("an agent's text is never wider than pi's terminal, and holds no control", () => {
  const theme = {fg: (_, text) => text};
  forAll([awkwardText, fc.integer({min: 2, max: 30})], (text, width) => {
    for (const line of [drawn({text}, width, theme), ...wrapped(text, width)]) {
      expect(stringWidth(line)).toBeLessThanOrEqual(width);
      expect(line).not.toMatch(/[\0-\x1f\x7f-\x9f]/);
    }
  });
});

test('only the wakes that have been answered and followed by another prompt leave the context', () => {
  const wake = (text) => ({
    role: 'user',
    content: [{type: 'text', text: `[caco-wake ${'0'.repeat(16)} from caco] ${text}`}],
  });
  const [reply, typed] = [{role: 'assistant'}, {role: 'user', content: 'Why did [caco-wake come?'}];
  const messages = [typed, reply, wake('old'), reply, wake('unanswered'), wake('new'), reply];

  const changed = withoutOldWakes(messages).flatMap((message, index) => (message === messages[index] ? [] : [index]));
  expect(changed).toEqual([2]);
});

test("a guest's workers get its extensions and skills, and not its conversation, prompt or mode", () => {
  const argv = ['node', 'pi', '-c', '-e', 'package.json', '--skill', 'npm:lamps', '-ne', 'Go', '--agi', '-e'];
  expect(argumentsForWorkers(argv)).toEqual(['-e', `${process.cwd()}/package.json`, '--skill', 'npm:lamps', '-ne']);
});
