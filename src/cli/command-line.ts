import {Command as Parser, Option, type CommanderError} from 'commander';
import {valueFromText, type Field} from '../../daemon-client/catalog/fields.ts';
import {commands, type Command} from '../../daemon-client/catalog/index.ts';
import {Refusal} from '../../daemon-client/errors.ts';
import {syntaxOf, type Flag} from './flags.ts';
import {commandHelp, commandsBelow, groupHelp} from './help.ts';

/** The completion scripts call this, with the words typed so far. */
export const CANDIDATES_COMMAND = '__complete';

export interface CommandRequest {
  kind: 'command';
  json: boolean;
  command: Command;
  fields: Field[];
  input: Record<string, unknown>;
  requestId: string | undefined;
}

export type Request =
  | CommandRequest
  | {kind: 'cockpit' | 'version' | 'scripted_agent'; json: boolean}
  | {kind: 'help'; json: boolean; text: string}
  | {kind: 'candidates'; json: boolean; words: string[]};

export function parseCommandLine(argv: readonly string[]): Request {
  if (argv[0] === CANDIDATES_COMMAND) return {kind: 'candidates', json: false, words: argv.slice(1)};
  if (argv[0] === '__scripted-agent') return {kind: 'scripted_agent', json: false};
  if (argv[0] === 'help') return parseCommandLine([...argv.slice(1), '--help']);

  const leading = argv.slice(0, leadingFlagCount(argv));
  const rest = argv.slice(leading.length);
  const command = findCommand(rest);
  return command ? parseCommand(command, [...leading, ...rest.slice(command.words.length)]) : parseGroup(argv);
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

function parseGroup(argv: readonly string[]): Request {
  const json = argv.includes('--json');
  const line = argv.filter((word) => word !== '--json');
  if (line.length === 0) return {kind: 'cockpit', json};
  if (line[0] === '--version' || line[0] === '-V') return {kind: 'version', json};

  const group = commandsBelow(line.slice(0, 1)).length > 0 ? line.slice(0, 1) : [];
  const next = line[group.length];
  if (next === '--help' || next === '-h') return {kind: 'help', json, text: groupHelp(group)};

  const name = ['caco', ...group].join(' ');
  const choices = new Set(commandsBelow(group).map(({words}) => words[group.length]));
  const message = next === undefined ? `\`${name}\` needs a command` : `\`${name}\` has no command ${next}`;
  throw new Refusal('usage', message, {guidance: `Choose from: ${[...choices].join(', ')}. See \`${name} --help\`.`});
}

function parseCommand(command: Command, args: readonly string[]): Request {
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
  if (help) return {kind: 'help', json, text: commandHelp(command)};

  const operands = [...parser.args];
  if (afterDashes && operands.length > 0 && args.at(-operands.length - 1) === '--') {
    input[afterDashes.key] = operands.splice(0);
  }
  for (const [index, text] of operands.entries()) {
    const field = positional[index];
    if (!field) throw misuse(`"${text}" was not expected here${hintForStrayText(fields, text)}`);
    take(field, text);
  }
  return {kind: 'command', json, command, fields, input, requestId};
}

function hintForStrayText(fields: readonly Field[], text: string): string {
  const home = fields.find(({key}) => ['goal', 'body', 'question'].includes(key));
  if (fields.some(({key}) => key === 'decision_point_id')) return '. Name a point with --decision-point-id';
  if (home) return `. Give text as --${home.key} 'TEXT', in quotes`;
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
