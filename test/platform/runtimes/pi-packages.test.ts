import {symlinkSync} from 'node:fs';
import {dirname} from 'node:path';
import {gitPackages} from '../../../src/platform/runtimes/pi/git-packages.ts';
import {sharePackages} from '../../../src/platform/runtimes/pi/packages.ts';
import {scratchForEachTest} from './support.ts';

const scratch = scratchForEachTest();
const declare = (folder, packages) =>
  dirname(scratch.write(`${folder}/settings.json`, `\ufeff${JSON.stringify({packages})}\r\n`));

test.each([
  ['git:example.com/team/lamp@v1', 'v1'],
  ['git:git@example.com:team/lamp.git', undefined],
  ['git:git@example.com:team/lamp@feature/wick', 'feature/wick'],
  ['https://example.com/team/lamp/', undefined],
  ['ssh://git@example.com:2222/team/lamp.git@v2', 'v2'],
  ['git://example.com/team/lamp', undefined],
])('%s is kept where pi would keep it', (source, ref) => {
  expect(gitPackages(declare('home', [source]))).toEqual([{source, place: 'example.com/team/lamp', ref}]);
});

test('other sources, paths that climb and broken settings are left to pi', () => {
  const sources = ['npm:@team/lamp', './team/lamp/wick', 'git:example.com/../../lamp', 'git:../a/b', 'git:lamp', 7];
  expect(gitPackages(declare('home', sources))).toEqual([]);
  expect(gitPackages(dirname(scratch.write('home/settings.json', '{"packages": [')))).toEqual([]);
});

test("only a folder of the agent's own checkout is filled", () => {
  const {checkout, environment} = scratch.launch();
  const shares = (variables, choices = {}) =>
    sharePackages(scratch.launch({environment: {...environment, CACOPHONY_DIR: '/state', ...variables}, ...choices}));
  for (const folder of ['.pi/agent', 'checkout/.pi', 'checkout/.pi-agent']) declare(folder, ['git:example.com/a/b']);
  symlinkSync(checkout, `${checkout}-link`);

  expect(shares({})).toBeUndefined();
  expect(shares({}, {trusted: true})).toBeDefined();
  expect(shares({PI_CODING_AGENT_DIR: '.pi-agent'})).toBeDefined();
  expect(shares({PI_OFFLINE: '1'}, {trusted: true})).toBeUndefined();
  expect(shares({}, {trusted: true, checkout: `${checkout}-link`})).toBeUndefined();

  scratch.write('checkout/.pi/git/example.com/a/b/index.ts', '');
  expect(shares({}, {trusted: true})).toBeUndefined();
});
