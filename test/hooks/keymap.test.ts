import {actionGroups} from '../../hooks/actions/index.ts';
import {buildKeymap, slotOf} from '../../hooks/actions/keymap.ts';

const actions = actionGroups.flatMap((group) => group.actions);

test('no two actions share a name or a default key in one place', () => {
  const slots = actions.flatMap(({keys, place}) => keys.map((key) => slotOf(key, place)));
  for (const values of [actions.map(({id}) => id), slots]) {
    expect(values.filter((value, index) => values.indexOf(value) !== index)).toEqual([]);
  }
});

test.each([
  ['Ctrl-N', 'ctrl+n'],
  ['C-n', 'ctrl+n'],
  ['shift+p', 'P'],
  ['Return', 'enter'],
  ['F2', 'f2'],
  ['-', '-'],
])('%s is the key %s', (written, heard) => {
  expect(buildKeymap(actions, {help: [written]}).actionOf.get(heard).id).toBe('help');
});

test("a setting frees the action's old key, and takes the new one from its holder", () => {
  const {actionOf, keysOf} = buildKeymap(actions, {help: [':']});
  expect(actionOf.has('?')).toBe(false);
  expect(keysOf.get(actions.find(({id}) => id === 'palette'))).toEqual([]);
});

test("a place's own keys give way only to a setting that gives them a new meaning", () => {
  const {actionOf, problems} = buildKeymap(actions, {pause: ['c', '3'], stop: ['x', 'f9'], seen: ['U', 'f9']});
  expect(problems).toEqual([]);
  const idAt = (key, place) => actionOf.get(slotOf(key, place))?.id;
  expect([idAt('c'), idAt('c', 'review'), idAt('3')]).toEqual(['pause', undefined, 'pause']);
  expect([idAt('x'), idAt('x', 'landing')]).toEqual(['stop', 'cancel_landing']);
  expect([idAt('f9'), idAt('f9', 'review')]).toEqual(['stop', 'seen']);
});

test('a bad setting is named, and its action keeps the key that it had', () => {
  const {actionOf, problems} = buildKeymap(actions, {help: ['hyper+x'], dance: ['d']});
  expect(actionOf.get('?').id).toBe('help');
  expect(problems).toEqual([expect.stringContaining('"hyper+x" is not a key'), expect.stringContaining('dance')]);
});
