import {Command as Parser, Option, type CommanderError} from 'commander';
import {Refusal} from '../errors.ts';
import {valueFromText, type Field} from './fields.ts';
import {commands, type Command} from './index.ts';
import {syntaxOf, type Flag} from './syntax.ts';

export interface CommandLine {
  command: Command;
  fields: Field[];
  /** As it was given. The operation's schema has not judged it. */
  input: Record<string, unknown>;
  json: boolean;
  requestId: string | undefined;
  wantsHelp: boolean;
}

/** Reads the words that follow `caco`. It gives nothing if they name no command, and refuses bad flags. */
export function readCommand(argv: readonly string[]): CommandLine | undefined {
  const leading = argv.slice(0, leadingFlagCount(argv));
  const rest = argv.slice(leading.length);
  const command = findCommand(rest);
  return command && parseCommand(command, [...leading, ...rest.slice(command.words.length)]);
}

/** The command with the most words that the line starts with. */
export function findCommand(line: readonly string[]): Command | undefined {
  const matches = commands.filter(({words}) => words.every((word, index) => line[index] === word));
  return matches.toSorted((one, other) => other.words.length - one.words.length)[0];
}

function leadingFlagCount(argv: readonly string[]): number {
  if (argv[0] === '--json' || argv[0]?.startsWith('--request-id=')) return 1 + leadingFlagCount(argv.slice(1));
  return argv[0] === '--request-id' ? 2 + leadingFlagCount(argv.slice(2)) : 0;
}

function parseCommand(command: Command, args: readonly string[]): CommandLine {
  const {fields, flags, positional, afterDashes} = syntaxOf(command);
  const misuse = (message: string) =>
    new Refusal('usage', message, {guidance: `See \`caco ${command.words.join(' ')} --help\`.`});
  const input: Record<string, unknown> = {};

  function take(field: Field, text: string | undefined): void {
    if (field.kind === 'pairs') {
      const [, name, value] = /^([^=]+)=(.*)$/s.exec(text ?? '') ?? [];
      if (name === undefined) throw misuse(`--${field.key} takes NAME=VALUE`);
      input[field.key] = {...(input[field.key] as object), [name]: value};
    } else if (field.kind === 'list') input[field.key] = [...((input[field.key] ?? []) as string[]), text];
    else if (field.key in input && text !== undefined) throw misuse(`${field.key} is given twice`);
    else input[field.key] = text === undefined ? true : valueFromText(field, text);
  }

  const parser = newParser(flags, take);
  try {
    parser.parse(args, {from: 'user'});
  } catch (error) {
    if (!(error as Partial<CommanderError>).code?.startsWith('commander.')) throw error;
    throw misuse((error as Error).message.replace(/^error: /, '').replace('\n', ' '));
  }
  const {json = false, help, requestId} = parser.opts<{json?: boolean; help?: boolean; requestId?: string}>();
  const line = {command, fields, input, json, requestId, wantsHelp: Boolean(help)};
  if (help) return line;

  const operands = [...parser.args];
  if (afterDashes && operands.length > 0 && args.at(-operands.length - 1) === '--') {
    input[afterDashes.key] = operands.splice(0);
  }
  // An agent that a flag has named gives up its place to the operand after it.
  const places = operands.length < positional.length ? positional.filter(({key}) => !(key in input)) : positional;
  for (const [index, text] of operands.entries()) {
    const field = places[index];
    if (!field) throw misuse(`"${text}" was not expected here${hintForStrayText(fields, flags, text)}`);
    take(field, text);
  }
  return line;
}

function hintForStrayText(fields: readonly Field[], flags: readonly Flag[], text: string): string {
  const home = ['goal', 'title', 'body', 'question', 'task', 'text'].find((word) =>
    flags.some(({name}) => name === word),
  );
  if (fields.some(({key}) => key === 'decision_point_id')) return '. Name a point with --decision-point-id';
  if (home) return `. Give text as --${home} 'TEXT', in quotes`;
  return fields.some(({key}) => key === 'text') && !text.includes(' ')
    ? '. Put quotes around text that has spaces'
    : '';
}

function newParser(flags: readonly Flag[], take: (field: Field, text: string | undefined) => void): Parser {
  const parser = new Parser()
    .helpOption(false)
    .allowExcessArguments()
    .exitOverride()
    .configureOutput({outputError: () => undefined})
    .option('--json')
    .option('--request-id <id>')
    .option('-h, --help');
  for (const {name, placeholder, field} of flags) {
    parser.addOption(new Option(placeholder ? `--${name} <${placeholder}>` : `--${name}`));
    parser.on(`option:${name}`, (text?: string) => take(field, text));
  }
  return parser;
}
