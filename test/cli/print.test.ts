import {jest} from '@jest/globals';
import {printResult} from '../../src/cli/print/result.ts';
import {table} from '../../src/cli/print/table.ts';

afterEach(() => jest.restoreAllMocks());

test('a table may have more rows than a call may have arguments', () => {
  const rows = Array.from({length: 200_000}, (_, index) => [String(index), 'open']);
  expect(table(rows).slice(0, 12)).toBe('0       open');
});

test.each(['landing.log', 'compare.log'])("%s keeps a check's colours, and no other control", async (name) => {
  const log = jest.spyOn(console, 'log').mockImplementation(() => undefined);
  await printResult(name, {text: '\x1b[31mFAIL\x1b[0m\x07'}, false);
  expect(log).toHaveBeenCalledWith('\x1b[31mFAIL\x1b[0m\ufffd');
});
