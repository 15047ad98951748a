import {commands, type Command} from '../../daemon-client/catalog/index.ts';
import {flagLabel, syntaxOf, usageLine} from '../../daemon-client/catalog/syntax.ts';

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
  const opening = [
    'Caco runs a fleet of coding agents, each in its own git checkout.',
    'Run `caco` in a git repository to open the cockpit, or `caco demo` to try it.',
  ];
  return [
    ...(words.length === 0 ? [opening.join('\n')] : []),
    `Usage: ${['caco', ...(words.length === 0 ? ['[@NODE | @all]'] : words)].join(' ')} COMMAND [FLAGS]`,
    `Commands:\n${summaries(commandsBelow(words))}`,
    `Flags:\n${columns([...GLOBAL_FLAGS, ['-V, --version', 'print the version']])}`,
  ].join('\n\n');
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

function columns(entries: readonly [string, string][]): string {
  const width = Math.max(...entries.map(([label]) => label.length));
  return entries.map(([label, text]) => `  ${label.padEnd(width)}  ${text}`).join('\n');
}
