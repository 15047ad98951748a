import {Options, splitPair} from '../options.ts';
import {assign, exportOf} from '../shell/assign.ts';
import {changeFolder, STOPS_ON_ERROR} from '../shell/folder.ts';
import {BREAK, derivedFrom, isKnown, UNKNOWN} from '../shell/marks.ts';
import {ARGUMENTS} from '../shell/parameters.ts';
import type {Call, Rule, Rules} from './rule.ts';
import {runCode} from './shells.ts';

const MOST_LINES = 1000;

const silent =
  (act: (call: Call) => void): Rule =>
  (call) => {
    act(call);
    return '';
  };

/** The shell's own commands, as far as they change what later ones mean. */
export const builtins: Rules = {
  ': true false test [ sleep wait exit return break continue umask shopt touch': () => '',
  'export declare typeset local readonly': silent(declare),
  'read mapfile readarray getopts': silent(read),
  'cd pushd chdir': silent(cd),
  popd: silent(({shell}) => changeFolder(shell, shell.variables.get(' pushed from') ?? UNKNOWN)),
  unset: silent(({args, shell}) => new Options(args).operands.forEach((name) => shell.variables.set(name, ''))),
  set: silent(set),
  shift: silent(shift),
  alias: silent(alias),
  hash: silent(hash),
  eval: (call) => runCode(call.args.slice(call.args[0] === '--' ? 1 : 0).join(' '), call),
  trap: silent((call) => {
    const [code = '', ...signals] = new Options(call.args, '', {inFront: true}).operands;
    if (signals.length > 0) call.shell.subshell(() => runCode(code, call));
  }),
};

function declare({name: builtin, args, shell}: Call): void {
  const options = new Options(args);
  for (const [name, value] of options.operands.map(splitPair)) {
    // A reference or an integer has another value than the one that is written.
    if (value !== undefined) assign(name, options.has('n i l u') ? derivedFrom(value) : value, shell);
    if (builtin === 'export' || options.has('x')) shell.variables.set(exportOf(name), 'yes');
  }
}

function read({name, args, stdin, shell}: Call): void {
  const options = new Options(args, 'a d n N p t u i');
  const names = [...options.operands, ...options.values('a')];
  const isWholeLine = name === 'read' && names.length <= 1 && !options.has('a n N u');
  const lines = isWholeLine ? stdin?.split('\n', MOST_LINES).filter(Boolean) : undefined;
  shell.spendOn(stdin ?? '');
  for (const variable of names.length > 0 ? names : ['REPLY']) {
    shell.variables.set(variable, ...(lines?.length ? lines.map((line) => line.trim()) : [derivedFrom(stdin)]));
  }
}

function cd({name, args, shell}: Call): void {
  const {variables} = shell;
  const [folder = variables.get('HOME') ?? UNKNOWN] = new Options(args).operands;
  if (name === 'pushd') variables.set(' pushed from', shell.path('.'));
  changeFolder(shell, folder === '-' ? (variables.get('OLDPWD') ?? UNKNOWN) : folder);
}

function set({args, shell}: Call): void {
  const options = new Options(args, 'o', {inFront: true});
  if (options.has('e') || options.values('o').includes('errexit')) shell.variables.set(STOPS_ON_ERROR, 'yes');
  if (args.includes('+e')) shell.variables.set(STOPS_ON_ERROR, undefined);
  const setsArguments = args.includes('--') || /^[^+]/.test(options.operands[0] ?? '');
  if (setsArguments) shell.variables.set(ARGUMENTS, options.operands.join(BREAK));
}

function shift({args: [count = '1'], shell}: Call): void {
  const all = shell.spendOn(shell.variables.get(ARGUMENTS) ?? UNKNOWN);
  const rest = all.split(BREAK).slice(Number(count)).join(BREAK);
  shell.variables.set(ARGUMENTS, isKnown(count) && (rest || isKnown(all)) ? rest : derivedFrom(all));
}

function alias({args, shell}: Call): void {
  for (const [name, text] of args.map(splitPair)) {
    if (text === undefined) continue;
    shell.leniently(() => shell.runText(text, undefined));
    shell.aliases.set(name, text);
  }
}

function hash({args, shell}: Call): void {
  const options = new Options(args, 'p');
  for (const path of options.values('p')) for (const name of options.operands) shell.aliases.set(name, path);
}
