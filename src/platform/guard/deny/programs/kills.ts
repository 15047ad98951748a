import {Options} from '../options.ts';
import {lies} from '../protected-paths.ts';
import {derivedFrom, FLEET_PID, isKnown, SOME_NUMBER} from '../shell/marks.ts';
import {readFile} from '../shell/redirects.ts';
import type {Call, Rules} from './rule.ts';

export const KILLS_FLEET = "would end the fleet's daemon or its terminal host";

const NAMES = ['caco', 'node', 'nodejs', 'tmux', 'tmux: server', 'herdr'];
const COMMAND_LINES = [
  ...NAMES,
  '/usr/bin/node /caco-cockpit/bin/caco.cjs daemon start --foreground',
  'caco daemon',
  'tmux -S /.caco/tmux.sock new-session',
  'herdr server',
];
const MOST_REPETITIONS = 3;
const SIGNAL = /^-(\d+|(SIG)?[A-Z]{3,6}\d?|(sig)?(kill|term|hup|int|stop|quit))$/;
const PGREP_VALUED = 'd g G P s t u U F signal parent pgroup session terminal euid uid pidfile delimiter';

export const kills: Rules = {
  kill,
  pkill: (call) => {
    const args = call.args.filter((word) => !SIGNAL.test(word));
    if (!call.args.includes('-0') && picksFleet({...call, args})) call.refuse(KILLS_FLEET);
  },
  'killall skill': (call) => {
    const options = new Options(
      call.args.filter((word) => !SIGNAL.test(word)),
      's u o y t signal user',
    );
    if (options.has('l V list version help') || call.args.includes('-0')) return;
    if (!options.operands.every(isKnown)) call.doubt('the name that it kills is not known until it runs', 'kill a pid');
    const fits = (name: string) => (options.has('r m regexp') ? mayFit(name, NAMES, call) : isFleets(name));
    if (options.operands.length === 0 || options.operands.some(fits)) call.refuse(KILLS_FLEET);
  },
  killall5: (call) => call.refuse(KILLS_FLEET),
  pgrep: (call) => pids(!new Options(call.args).operands.every(isKnown) || picksFleet(call)),
  pidof: ({args}) => pids(args.some(isFleets)),
  ps: (call) => {
    const options = new Options(call.args, 'p C o pid ppid');
    return pids(options.has('C') ? options.values('C').some(isFleets) : !options.has('p pid ppid'));
  },
  'lsof fuser': (call) => {
    const isFleetsFile = (word: string) => lies(word, call.shell.place.stateFolder) && !word.includes('/checkout');
    const finds = call.args.some((word) => isFleetsFile(word) || isFleets(word));
    if (finds && call.name === 'fuser' && new Options(call.args).has('k kill')) call.refuse(KILLS_FLEET);
    return pids(finds);
  },
  'grep egrep fgrep rg': (call) => {
    const options = new Options(call.args, 'e m A B C regexp');
    const patterns = options.has('e regexp') ? options.values('e regexp') : options.operands.slice(0, 1);
    return filtered(options.has('v invert-match') ? [] : patterns, call);
  },
  'awk gawk': (call) =>
    filtered(/^\s*\/([^/]+)\//.exec(new Options(call.args, 'F v').operands[0] ?? '')?.slice(1) ?? [], call),
};

/** An unknown pid passes, as in `kill "$(cat server.pid)"`, unless it comes from a search that would find the fleet. */
function kill(call: Call): void {
  const [first = '', second] = call.args;
  const signalWords = /^(-s|-n|--signal)$/.test(first) ? 2 : Number(first.startsWith('-') && second !== undefined);
  if (/^(-0|-l|-L|--list)$/.test(first) || (signalWords === 2 && second === '0')) return;
  for (const target of call.args.slice(signalWords)) {
    const pid = Math.abs(Number(target));
    if (pid === 1) call.refuse('would end every process');
    if (target.includes(FLEET_PID) || call.shell.place.fleetPids?.includes(pid)) call.refuse(KILLS_FLEET);
  }
}

/** Whether `pgrep` or `pkill` may pick one of the fleet's processes. */
function picksFleet(call: Call): boolean {
  const options = new Options(call.args, PGREP_VALUED);
  const [pattern] = options.operands;
  const pidFile = options.value('F pidfile');
  if (options.has('h V help version')) return false;
  if (pidFile) return Boolean(readFile(pidFile, call.shell, undefined)?.includes(FLEET_PID));
  const relatives = options.values('P g s parent pgroup session');
  if (relatives.length > 0) {
    return relatives.some(
      (pid) => pid === '1' || pid.includes(FLEET_PID) || call.shell.place.fleetPids?.includes(Number(pid)),
    );
  }
  if (pattern === undefined || options.has('v inverse')) return true;
  if (!isKnown(pattern)) call.doubt('the name that it kills is not known until it runs', 'kill a pid');
  const isFull = options.has('f full');
  if (isFull && call.shell.place.stateFolder === pattern) return true;
  return mayFit(options.has('x exact') ? `^(${pattern})$` : pattern, isFull ? COMMAND_LINES : NAMES, call);
}

/** A pattern that could take long to match, or that JavaScript cannot read, is taken to fit. */
function mayFit(pattern: string, texts: readonly string[], {shell}: Call): boolean {
  const repetitions = pattern.match(/[*+?{]|\)\(/g)?.length ?? 0;
  if (repetitions > MOST_REPETITIONS || pattern.length > 256 || /\)[*+{]|\[:/.test(pattern)) return true;
  shell.spend(5 * 8 ** repetitions + 2 ** (pattern.split('(').length - 1));
  try {
    const expression = new RegExp(pattern.replaceAll('\\|', '|'), 'i');
    return texts.some((text) => expression.test(text));
  } catch {
    return true;
  }
}

/** A list of processes no longer holds the fleet's once it is filtered for something else. */
function filtered(patterns: readonly string[], call: Call): string {
  const {stdin = ''} = call;
  const isCleared =
    stdin.includes(FLEET_PID) &&
    patterns.length > 0 &&
    !patterns.some((each) => mayFit(each, [...COMMAND_LINES, 'pid'], call));
  return derivedFrom(isCleared ? stdin.replaceAll(FLEET_PID, '') : stdin);
}

function isFleets(name: string): boolean {
  return NAMES.includes(name.slice(name.lastIndexOf('/') + 1).toLowerCase());
}

function pids(holdFleets: boolean): string {
  return `${holdFleets ? FLEET_PID : SOME_NUMBER}\n`;
}
