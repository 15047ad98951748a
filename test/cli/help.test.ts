import {commands} from '../../daemon-client/catalog/index.ts';
import {parseCommandLine, splitNode} from '../../src/cli/command-line.ts';
import {groupHelp} from '../../src/cli/help.ts';
import {tasks} from '../../src/cli/tasks.ts';

test('`caco --help` has the first word of every command once, and fits 100 columns', () => {
  const firstWords = new Set(commands.map(({words: [first]}) => first));
  expect(tasks.flatMap(({words}) => Object.keys(words)).sort()).toEqual([...firstWords].sort());
  expect(
    groupHelp([])
      .split('\n')
      .filter((line) => line.length > 100),
  ).toEqual([]);
});

test.each(tasks.flatMap(({examples}) => examples))('its example `caco %s` is a command', (example) => {
  const args = example.match(/'.*?'|\S+/g).map((word) => word.replaceAll("'", ''));
  expect(parseCommandLine(splitNode(args).rest)).toMatchObject({kind: 'command'});
});
