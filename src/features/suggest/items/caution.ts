import type {OperationName} from '../../../../daemon-client/catalog/index.ts';
import type {CommandLine} from '../../../../daemon-client/catalog/read-arguments.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import {matchAgents} from '../../agents/matching.ts';
import type {Choices} from '../../messages/choices.ts';
import type {Below} from '../below.ts';
import type {ItemRow} from '../rows.ts';
import {cacoCommandsIn} from './catalog-check.ts';

const LONGEST_QUESTION = 500;
const LANDS = 'It lands work on the target branch';
const TRUSTS = "It lets the commands in a repository's own files run";
const WRITES: readonly OperationName[] = ['msg.send', 'msg.broadcast', 'agent.nudge', 'loop'];

/** The catalog does not call these destructive, and each is as hard to take back. */
const WEIGHTY: Partial<Record<OperationName, string>> = {
  'agent.complete': `${LANDS}, and ends the agent`,
  'agent.reintegrate': LANDS,
  'landing.approve': LANDS,
  'landing.retry': LANDS,
  'bd.move': 'It may land work, or set a role to work',
  'bd.close': 'It closes the bead, and lands nothing',
  'bd.release': 'It takes the bead from its holder',
  'agent.recreate': 'It ends the agent, and puts a fresh one in its place',
  'project.trust': TRUSTS,
  'project.move': 'Work then lands in another folder',
  'cluster.join': 'It lets every node of that cluster run commands here',
  'daemon.install': 'It writes a service that starts at login',
};

/** Why the operator should be asked before an item runs. */
export function cautionFor(item: ItemRow, {agents, choices}: Pick<Below, 'agents' | 'choices'>): string | undefined {
  if (item.type === 'bash') return 'It is a shell script, and may do whatever you can';
  const [line] = cacoCommandsIn(item.command);
  if (!line || line.wantsHelp || line.input.dry_run) return undefined;

  const {name, operation} = line.command;
  if (name === 'choices.resolve') return hasAnswer(line) ? answerCaution(line, choices) : undefined;
  if (operation.destructive) return `It is destructive. ${operation.summary}`;
  const runsText = ['command', 'hooks', 'env', 'args', 'profile_path'].some((key) => key in line.input);
  if (runsText) return 'It decides what an agent runs, which may do whatever you can';
  if (WRITES.includes(name) && mayReachShell(line, agents)) return 'It types text into a program that may be a shell';
  if (line.input.trust) return TRUSTS;
  if (line.input.force && name.startsWith('bd.')) return "It passes over the bead's holder and the board's rules";
  return line.input.force ? 'It writes over what is there' : WEIGHTY[name];
}

/** Whether its command shows a question, and waits for the answer to be typed. */
export function asksForAnswer({type, command}: ItemRow): boolean {
  const [line] = type === 'bash' ? [] : cacoCommandsIn(command);
  return line?.command.name === 'choices.resolve' && !line.wantsHelp && !hasAnswer(line);
}

/** An agent CLI takes a message as a prompt, and a `command` as keys. */
function mayReachShell({input}: CommandLine, agents: Below['agents']): boolean {
  const {agent, body, file} = input as Partial<Record<string, string>>;
  if (body === undefined && file === undefined) return false;
  const readers = agent === undefined ? agents.unfinished() : matchAgents(agents.all(), agent);
  return readers.some(({type}) => type === 'command');
}

function hasAnswer({input}: CommandLine): boolean {
  return input.option !== undefined || input.text !== undefined;
}

/** The command shows only a number, and nothing is approved unseen. */
function answerCaution({input}: CommandLine, choices: Choices): string {
  const {choice: prefix = '', option, text} = input as {choice?: string; option?: number; text?: string};
  const open = choices.open().find(({id}) => id.startsWith(prefix));
  if (!open) return 'It answers a choice that is not open';

  const {agent_name: name, question, options} = choices.record(open);
  const asked = question.length > LONGEST_QUESTION ? `${question.slice(0, LONGEST_QUESTION)}…` : question;
  return oneLine(`It answers "${text ?? options[Number(option) - 1] ?? option}" to ${name}, which asks: ${asked}`);
}
