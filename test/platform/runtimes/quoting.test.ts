import {execFileSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import fc from 'fast-check';
import {override} from '../../../src/platform/runtimes/codex/toml.ts';
import {runtimes} from '../../../src/platform/runtimes/index.ts';
import type {Launch} from '../../../src/platform/runtimes/runtime.ts';
import {scratchForEachTest, SEEDED, valuesOf} from './support.ts';

const scratch = scratchForEachTest();

const character = fc.oneof(
  fc.constantFrom(...'\'"\\$`*~#;&|<>(){}= \t\n\r\x7f'),
  fc.string({unit: 'binary-ascii', minLength: 1, maxLength: 1}),
  fc.string({unit: 'binary', minLength: 1, maxLength: 1}),
);
const text = fc.string({unit: character});

/** The grammar of TOML 1.0's basic strings. JSON gives each of these escapes the same meaning. */
const TOML_STRING = /"(?:[^"\\\x00-\x08\x0a-\x1f\x7f\p{Surrogate}]|\\[btnfr"\\]|\\u(?![dD][89a-fA-F])[\da-fA-F]{4})*"/u;

function stringAfter(key: string, setting: string): string {
  const [, quoted] = new RegExp(`${key}=(${TOML_STRING.source})`, 'u').exec(setting) ?? [];
  if (!quoted) throw new Error(`No TOML string follows ${key} in ${setting}`);
  return JSON.parse(quoted);
}

test('any text becomes a TOML string that reads back the same', () => {
  fc.assert(
    fc.property(text, (value) => void expect(stringAfter('key', override('key', value)[1]!)).toBe(value)),
    {...SEEDED, numRuns: 1000},
  );
});

test('half of a surrogate pair, which TOML cannot hold, is replaced', () => {
  expect(override('key', 'a\ud83db')).toEqual(['-c', 'key="a\ufffdb"']);
});

test('tables and arrays are inline, and a dot in a key does not nest', () => {
  expect(override('key', {'a.b': [{n: 1}, 'two']})).toEqual(['-c', 'key={"a.b"=[{"n"=1},"two"]}']);
});

const stopHooks = {
  async claude(launch: Launch): Promise<string> {
    const [file] = valuesOf((await runtimes.claude.plan(launch)).argv, '--settings');
    return JSON.parse(readFileSync(file!, 'utf8')).hooks.Stop[0].hooks[0].command;
  },
  async codex(launch: Launch): Promise<string> {
    const {argv} = await runtimes.codex.plan(launch);
    return stringAfter(
      '"command"',
      argv.find((word) => word.startsWith('hooks.Stop='))!,
    );
  },
};

test.each(['claude', 'codex'] as const)("a shell gets any words of %s's hook command unchanged", async (type) => {
  const word = text.filter((value) => !value.includes('\0'));
  await fc.assert(
    fc.asyncProperty(fc.array(word, {minLength: 1, maxLength: 4}), async (words) => {
      const launch = scratch.launch({hookCommand: ['printf', String.raw`%s\0`, ...words]});
      const printed = execFileSync('sh', ['-c', await stopHooks[type](launch)], {
        cwd: launch.checkout,
        encoding: 'utf8',
      });

      expect(printed.split('\0').slice(0, -1)).toEqual(words);
    }),
    SEEDED,
  );
});
