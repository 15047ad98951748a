import {Store} from '../../src/platform/store/store.ts';

test('all who wait for a commit hear of it, even if one of them throws', () => {
  const store = new Store(':memory:');
  const heard = [];
  const change = () =>
    store.transaction(() => {
      store.afterCommit(() => heard.push('first'));
      store.afterCommit(() => {
        throw new Error('deaf');
      });
      store.afterCommit(() => heard.push('last'));
    });

  expect(change).toThrow('deaf');
  expect(heard).toEqual(['first', 'last']);
  store.close();
});

test('what an inner transaction did outside the store is undone when the outer one fails, and only then', () => {
  const store = new Store(':memory:');
  const undone = [];
  const inner = (name) => store.transaction(() => store.afterRollback(() => undone.push(name)));
  const failing = () =>
    store.transaction(() => {
      inner('lost');
      throw new Error('refused');
    });

  inner('kept');
  expect(failing).toThrow('refused');
  expect(undone).toEqual(['lost']);
  store.close();
});
