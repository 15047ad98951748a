import {symlinkSync} from 'node:fs';
import {homedir} from 'node:os';
import {basename, dirname, join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {outsidePath} from '../../../src/integrations/pi/outside-path.ts';
import {scratchForEachTest} from '../../platform/runtimes/support.ts';

const scratch = scratchForEachTest();
const checkout = () => scratch.launch().checkout;
const beside = (name: string) => join(dirname(checkout()), name);

test.each(['log.txt', 'new/folder/log.txt', '../checkout/log.txt', '@log.txt', '~log.txt', '..log'])(
  '%s is inside',
  (path) => {
    expect(outsidePath(path, checkout())).toBeUndefined();
  },
);

test.each([
  ['../log.txt', 'log.txt'],
  ['@../log.txt', 'log.txt'],
  ['new/../../log.txt', 'log.txt'],
  ['../checkout-2/log.txt', 'checkout-2/log.txt'],
])('%s is outside', (path, name) => {
  expect(outsidePath(path, checkout())).toBe(beside(name));
});

test('a file URL and the home folder are read as pi reads them', () => {
  expect(outsidePath(pathToFileURL(beside('a log')).href, checkout())).toBe(beside('a log'));
  expect(outsidePath('~/log.txt', checkout())).toContain(join(basename(homedir()), 'log.txt'));
});

test('a link is followed, even to a file that does not exist yet', () => {
  symlinkSync('../run', join(checkout(), 'folder'));
  symlinkSync('../absent.txt', join(checkout(), 'file'));

  expect(outsidePath('folder/new/log.txt', checkout())).toBe(beside('run/new/log.txt'));
  expect(outsidePath('file', checkout())).toBe(beside('absent.txt'));
});

test('a checkout that is reached through a link is still inside itself', () => {
  symlinkSync('checkout', beside('alias'));

  expect(outsidePath('log.txt', beside('alias'))).toBeUndefined();
});

test('a loop of links comes to an end', () => {
  symlinkSync('loop', join(checkout(), 'loop'));

  expect(outsidePath('loop', checkout())).toBeUndefined();
});
