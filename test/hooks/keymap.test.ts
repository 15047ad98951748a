import {actionGroups} from '../../hooks/actions/index.ts';
import {buildKeymap} from '../../hooks/actions/keymap.ts';

const actions = actionGroups.flatMap((group) => group.actions);

test('no two actions share a name or a default key', () => {
  for (const values of [actions.map(({id}) => id), actions.flatMap(({keys}) => keys)]) {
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

test('a bad setting is named, and its action keeps the key that it had', () => {
  const {actionOf, problems} = buildKeymap(actions, {help: ['hyper+x'], dance: ['d']});
  expect(actionOf.get('?').id).toBe('help');
  expect(problems).toEqual([expect.stringContaining('"hyper+x" is not a key'), expect.stringContaining('dance')]);
});
