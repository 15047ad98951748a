import {shellQuote} from '../../../process/shell-quote.ts';
import {Options, splitPair} from '../options.ts';
import {changeFolder} from '../shell/folder.ts';
import {isKnown, mayBeCode, NAME, UNKNOWN} from '../shell/marks.ts';
import type {Call, Rules} from './rule.ts';
import {runCode, runInNewShell} from './shells.ts';

const FORCE = 'is a force push';
const OWN_VALUED = 'C c git-dir work-tree namespace config-env attr-source super-prefix';
const RUNS_ITS_VALUE = /^(core\.(pager|editor|sshcommand|fsmonitor)|sequence\.editor|diff\.external|pager\..*)$/;
const PRINTS_NAMES = /^(rev-parse|rev-list|merge-base|branch|symbolic-ref|describe|tag|remote|ls-files|for-each-ref)$/;
const MOST_SETTINGS = 32;

type Setting = [key: string, value: string];

export const git: Rules = {
  'git hub': (call) =>
    call.shell.subshell(() => {
      const args = call.name.startsWith('git-') ? [call.name.slice('git-'.length), ...call.args] : call.args;
      const own = new Options(args, OWN_VALUED, {inFront: true});
      for (const folder of own.values('C')) changeFolder(call.shell, folder);
      const [subcommand = '', ...rest] = own.operands;
      return runSubcommand(subcommand, {...call, args: rest}, settingsOf(own, call));
    }),
};

function runSubcommand(subcommand: string, call: Call, settings: readonly Setting[]): string {
  const {args} = call;
  if (!isKnown(subcommand)) call.doubt("git's subcommand is not known until it runs", 'spell it out');
  for (const [key, value] of settings) {
    if (key === `alias.${subcommand.toLowerCase()}`)
      runAlias(
        value,
        call,
        settings.filter(([other]) => other !== key),
      );
    else if (RUNS_ITS_VALUE.test(key) || subcommand === 'push') judgeSetting([key, value], call);
  }
  if (args[0] === '--help' || args[0] === '-h') return UNKNOWN;

  if (['push', 'send-pack', 'http-push'].includes(subcommand)) push(call);
  else if (subcommand === 'reset') reset(call);
  else if (subcommand === 'config') configure(call);
  else runCommandsOf(subcommand, call);
  return outputOf(subcommand, call);
}

function outputOf(subcommand: string, {args, shell}: Call): string {
  if (subcommand === 'rev-parse' && args.includes('--show-toplevel')) {
    const folder = shell.path('.');
    return `${(isKnown(folder) && shell.disk.repositoryAround(folder)) || UNKNOWN}\n`;
  }
  return PRINTS_NAMES.test(subcommand) || args.some((word) => /^--name-only$|%[Hh]$/.test(word))
    ? `${NAME}\n`
    : UNKNOWN;
}

function push(call: Call): void {
  const options = new Options(call.args, 'o push-option repo receive-pack exec');
  const {operands} = options;
  if (options.has('f force-with-lease mirror') || operands.some((word) => word.startsWith('+'))) call.refuse(FORCE);
  // An unknown word passes for the remote or for a branch, but not for a third thing.
  const isSurplus = operands.length > 2 && operands.some((word) => mayBeCode(word.charAt(0)));
  if (isSurplus || options.given.some(({name}) => !isKnown(name))) {
    call.doubt('one of its words may be --force', 'spell them out');
  }
}

function reset(call: Call): void {
  const end = call.args.indexOf('--');
  const options = new Options(call.args.slice(0, end < 0 ? undefined : end));
  if (options.has('hard')) call.refuse('is a hard reset');
  const words = [...options.operands, ...options.given.map(({name}) => name)];
  if (words.some((word) => mayBeCode(word.charAt(0))) && !options.has('soft mixed keep merge')) {
    call.doubt('one of its words may be --hard', 'spell them out, or add --mixed');
  }
}

/** A setting is judged as it is stored, since no later command shows it. */
function configure(call: Call): void {
  const {operands} = new Options(call.args, 'f file type', {inFront: true});
  const [key = '', value] = operands[0] === 'set' ? new Options(operands.slice(1)).operands : operands;
  if (value === undefined) return;
  if (/^alias\./i.test(key)) call.shell.leniently(() => runAlias(value, {...call, args: []}, []));
  else judgeSetting([key.toLowerCase(), value], call);
}

function judgeSetting([key, value]: Setting, call: Call): void {
  if (RUNS_ITS_VALUE.test(key)) call.shell.leniently(() => runInNewShell(value, call));
  if (!key.startsWith('remote.')) return;
  const mirrors = key.endsWith('.mirror') && !/^(false|no|off|0)$/i.test(value);
  if (mirrors || (key.endsWith('.push') && value.startsWith('+'))) call.refuse('makes a push a force push');
}

function runAlias(text: string, call: Call, others: readonly Setting[]): void {
  const args = call.args.map(shellQuote);
  const settings = others.flatMap(([key, value]) => ['-c', shellQuote(`${key}=${value}`)]);
  if (text.startsWith('!')) runInNewShell([text.slice(1), ...args].join(' '), call, ['git', ...call.args]);
  else runCode(['git', ...settings, text, ...args].join(' '), call);
}

function runCommandsOf(subcommand: string, call: Call): void {
  const {args} = call;
  const after = (word: string) => (args.includes(word) ? args.slice(args.indexOf(word) + 1) : []);
  if (subcommand === 'bisect') call.run(after('run'));
  if (subcommand === 'submodule') {
    runInNewShell(new Options(after('foreach'), '', {inFront: true}).operands.join(' '), call);
  }
  const flags = new Map([
    ['rebase', 'x exec'],
    ['difftool', 'x extcmd'],
    ['filter-branch', 'tree-filter index-filter env-filter msg-filter commit-filter'],
  ]).get(subcommand);
  for (const code of flags ? new Options(args, flags).values(flags) : []) runInNewShell(code, call);
}

/** From `-c`, `--config-env` and the variables `GIT_CONFIG_KEY_n`. */
function settingsOf(own: Options, {shell: {variables}}: Call): Setting[] {
  const settings: (string | undefined)[][] = [
    ...own.values('c').map(splitPair),
    ...own
      .values('config-env')
      .map(splitPair)
      .map(([key, name = '']) => [key, variables.get(name) ?? UNKNOWN]),
  ];
  for (let index = 0; index < MOST_SETTINGS && variables.get(`GIT_CONFIG_KEY_${index}`); index += 1) {
    settings.push([variables.get(`GIT_CONFIG_KEY_${index}`), variables.get(`GIT_CONFIG_VALUE_${index}`) ?? UNKNOWN]);
  }
  return settings.map(([key = '', value = 'true']) => [key.toLowerCase(), value]);
}
