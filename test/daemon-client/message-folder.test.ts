import {mkdirSync, symlinkSync, utimesSync} from 'node:fs';
import {basename, dirname, join} from 'node:path';
import {claimMessage, waitingMessages} from '../../daemon-client/message-folder.ts';
import {scratchForEachTest} from '../platform/runtimes/support.ts';

const scratch = scratchForEachTest();
const waitingBeside = (path: string) => waitingMessages(dirname(path)).map((found) => basename(found));

function leave(name: string, writtenAt = 1): string {
  const path = scratch.write(`run/messages/${name}`, `The text of ${name}`);
  utimesSync(path, writtenAt, writtenAt);
  return path;
}

test('messages wait in the order in which they were written, and then by number', () => {
  leave('10.txt', 2);
  leave('9.txt', 2);

  expect(waitingBeside(leave('z.txt', 1))).toEqual(['z.txt', '9.txt', '10.txt']);
});

test('a draft, a folder and a link are not messages', () => {
  const draft = leave('1.txt.draft');
  mkdirSync(join(dirname(draft), '2.txt'));
  symlinkSync(draft, join(dirname(draft), '3.txt'));

  expect(waitingBeside(draft)).toEqual([]);
});

test('a message can be claimed only once', () => {
  const path = leave('1.txt');

  expect(claimMessage(path)).toBe('The text of 1.txt');
  expect(waitingBeside(path)).toEqual([]);
  expect(() => claimMessage(path)).toThrow('ENOENT');
});
