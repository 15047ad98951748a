import {commands, type Command} from '../../daemon-client/catalog/index.ts';
import {flagLabel, syntaxOf, usageLine} from '../../daemon-client/catalog/syntax.ts';
import {tasks} from './tasks.ts';

const OPENING = `Caco runs a fleet of coding agents, each in its own git checkout.
Run \`caco\` in a git repository to open the cockpit, or \`caco demo\` to try it.

Usage: caco [@NODE | @all] COMMAND [FLAGS]
\`caco COMMAND --help\` lists its flags, or the commands below it.`;

export const GLOBAL_FLAGS: [string, string][] = [
  ['--json', 'print one JSON object'],
  ['--request-id ID', 'a repeat under the same ID gets the first outcome'],
  ['-h, --help', 'show help'],
];

export function commandsBelow(words: readonly string[]): Command[] {
  return commands.filter((command) => words.every((word, index) => command.words[index] === word));
}

/** The help of `caco` itself, or of a group such as `caco agent`. */
export function groupHelp(words: readonly string[]): string {
  const flags = `Flags:\n${columns([...GLOBAL_FLAGS, ['-V, --version', 'print the version']])}`;
  if (words.length > 0) {
    const usage = `Usage: caco ${words.join(' ')} COMMAND [FLAGS]`;
    return [usage, `Commands:\n${summaries(commandsBelow(words))}`, flags].join('\n\n');
  }
  const width = Math.max(...tasks.flatMap((task) => Object.keys(task.words).map((word) => word.length)));
  const sections = tasks.map(({title, words: own, examples}) =>
    [`${title}:`, columns(Object.entries(own), width), ...examples.map((line) => `    $ caco ${line}`)].join('\n'),
  );
  return [OPENING, ...sections, flags].join('\n\n');
}

export function commandHelp(command: Command): string {
  const syntax = syntaxOf(command);
  const {summary, details} = command.operation;
  const operands = [...syntax.positional, ...(syntax.afterDashes ? [syntax.afterDashes] : [])];
  const entries: [string, string][] = [
    ...operands.map(({key, description}): [string, string] => [key.toUpperCase(), description]),
    ...syntax.flags.map((flag): [string, string] => [flagLabel(flag), flag.description]),
    ...GLOBAL_FLAGS,
  ];
  const below = commandsBelow(command.words).filter((other) => other !== command);
  const more = below.length > 0 && `Commands:\n${summaries(below)}`;
  return [`Usage: ${usageLine(command, syntax)}`, `${summary}.`, details, columns(entries), more]
    .filter(Boolean)
    .join('\n\n');
}

function summaries(listed: readonly Command[]): string {
  return columns(listed.map(({words, operation}) => [words.join(' '), operation.summary]));
}

function columns(entries: readonly [string, string][], leastWidth = 0): string {
  const width = Math.max(leastWidth, ...entries.map(([label]) => label.length));
  return entries.map(([label, text]) => `  ${label.padEnd(width)}  ${text}`).join('\n');
}
