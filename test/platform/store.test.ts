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
