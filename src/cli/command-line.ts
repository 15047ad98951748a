import {readCommand, type CommandLine} from '../../daemon-client/catalog/read-arguments.ts';
import {Refusal} from '../../daemon-client/errors.ts';
import {commandHelp, commandsBelow, groupHelp} from './help.ts';

/** The completion scripts call this, with the words typed so far. */
export const CANDIDATES_COMMAND = '__complete';

/** What people try, since the cockpit or other tools have these words. */
const OTHER_WORDS = new Map([
  ['land', 'agent complete'],
  ['merge', 'agent complete'],
  ['inbox', 'choices list'],
  ['board', 'bd list'],
  ['spawn', 'agent new'],
  ['ls', 'agent list'],
  ['agents', 'agent list'],
  ['version', '--version'],
  ['daemon status', 'status'],
]);

export type CommandRequest = {kind: 'command'} & Omit<CommandLine, 'wantsHelp'>;

export type Request =
  | CommandRequest
  | {kind: 'cockpit' | 'version' | 'scripted_agent'; json: boolean}
  | {kind: 'help'; json: boolean; text: string}
  | {kind: 'candidates'; json: boolean; words: string[]};

/** `@NODE` stands before the command, and only `--json` may stand before it. */
export function splitNode(argv: readonly string[]): {node: string | undefined; rest: readonly string[]} {
  const at = argv.findIndex((word) => word !== '--json');
  const word = argv[at];
  return word?.startsWith('@') ? {node: word.slice(1), rest: argv.toSpliced(at, 1)} : {node: undefined, rest: argv};
}

export function parseCommandLine(argv: readonly string[]): Request {
  if (argv[0] === CANDIDATES_COMMAND) return {kind: 'candidates', json: false, words: argv.slice(1)};
  if (argv[0] === '__scripted-agent') return {kind: 'scripted_agent', json: false};
  if (argv[0] === 'help') return parseCommandLine([...argv.slice(1), '--help']);

  const line = readCommand(argv);
  if (!line) return parseGroup(argv);
  const {wantsHelp, ...request} = line;
  return wantsHelp ? {kind: 'help', json: line.json, text: commandHelp(line.command)} : {kind: 'command', ...request};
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
  const guess = next !== undefined && likelyMeant(group[0] ?? 'agent', next);
  const advice = guess ? `Did you mean \`caco ${guess}\`?` : `Choose from: ${[...choices].join(', ')}.`;
  throw new Refusal('usage', message, {guidance: `${advice} See \`${name} --help\`.`});
}

function likelyMeant(group: string, word: string): string | undefined {
  if (group !== 'agent') return OTHER_WORDS.get(`${group} ${word}`);
  return OTHER_WORDS.get(word) ?? (commandsBelow(['agent', word]).length > 0 ? `agent ${word}` : undefined);
}
