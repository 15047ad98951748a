import {Options, splitPair} from '../options.ts';
import {withVariables} from '../shell/assign.ts';
import {changeFolder} from '../shell/folder.ts';
import {isKnown, NAME, derivedFrom} from '../shell/marks.ts';
import {shellQuote} from '../../../process/shell-quote.ts';
import type {Call, Rule, Rules} from './rule.ts';
import {runCode, runInNewShell} from './shells.ts';

const MOST_ITEMS = 100;

const inFront = (call: Call, valued: string) => new Options(call.args, valued, {inFront: true});

/** A program that runs the rest of its arguments, after its options and so many operands of its own. */
const wrapper =
  (valued = '', ownOperands = 0): Rule =>
  (call) =>
    call.run(inFront(call, valued).operands.slice(ownOperands));

export const wrappers: Rules = {
  'builtin nohup setsid busybox toybox unbuffer chronic noglob nocorrect eatmydata fakeroot valgrind torsocks':
    wrapper(),
  'proxychains dbus-run-session catchsegv setarch linux32 linux64 firejail prlimit tini dumb-init rlwrap': wrapper(),
  exec: wrapper('a'),
  'nice gnice': wrapper('n adjustment'),
  ionice: wrapper('c n class classdata'),
  'time gtime': wrapper('f o format output'),
  'timeout gtimeout': wrapper('s k signal kill-after', 1),
  stdbuf: wrapper('i o e input output error'),
  'taskset chrt faketime': wrapper('', 1),
  chroot: wrapper('userspec groups', 1),
  caffeinate: wrapper('t w'),
  'strace ltrace': wrapper('a b e E I o O p P s S u X'),
  unshare: wrapper('R w S G'),
  'xvfb-run': wrapper('e f n p s w server-args server-num'),
  'systemd-run': wrapper('u p E M H unit property setenv description slice'),
  'systemd-inhibit': wrapper('what who why mode'),
  sshpass: wrapper('p f d P'),
  'env genv cross-env': env,
  'xargs gxargs': xargs,
  command: (call) => {
    const options = inFront(call, '');
    return call.run(options.has('v V') ? ['which', ...options.operands] : options.operands);
  },
  flock: (call) => {
    const [, ...words] = inFront(call, 'w E timeout conflict-exit-code').operands;
    return /^(-c|--command)$/.test(words[0] ?? '') ? runInNewShell(words[1] ?? '', call) : call.run(words);
  },
  watch: (call) => {
    const options = inFront(call, 'n q interval');
    return options.has('x exec') ? call.run(options.operands) : runInNewShell(options.operands.join(' '), call);
  },
  script: (call) => {
    const code = new Options(call.args, 'c command').value('c command');
    return code === undefined ? wrapper('t', 1)(call) : runInNewShell(code, call);
  },
  parallel,
};

function env(call: Call): string {
  const {shell} = call;
  const options = inFront(call, 'u C S P a unset chdir split-string argv0');
  const split = options.value('S split-string');
  if (split !== undefined) {
    const words = [split.replaceAll('\\_', ' '), ...options.operands.map(shellQuote)];
    return runCode(`env ${words.join(' ')}`, call);
  }
  return shell.subshell(() => {
    for (const folder of options.values('C chdir')) changeFolder(shell, folder);
    for (const name of options.values('u unset')) shell.variables.set(name, '');
    const operands = options.operands.slice(options.operands[0] === '-' ? 1 : 0);
    return runAfterAssignments(operands, call);
  });
}

/** Runs `NAME=VALUE… PROGRAM…`. */
export function runAfterAssignments(words: readonly string[], call: Call): string {
  const found = words.findIndex((word) => !word.includes('='));
  if (found < 0) return derivedFrom();
  const pairs = words
    .slice(0, found)
    .map(splitPair)
    .map(([name, value = '']) => [name, value] as const);
  return withVariables(pairs, call.shell, () => call.run(words.slice(found)));
}

function xargs(call: Call): string {
  const args = call.args.map((word) => (word === '-i' || word === '--replace' ? '-I{}' : word));
  const valued = 'a d E I J L n P s R S i arg-file delimiter max-args max-procs max-chars replace';
  const options = new Options(args, valued, {inFront: true});
  // Only the options in front are its own, so the program's words are taken as they were written.
  const words = options.operands.length > 0 ? call.args.slice(-options.operands.length) : ['echo'];
  const input = call.shell.spendOn((options.has('a arg-file') ? undefined : call.stdin) ?? derivedFrom());
  // It takes the whole of its own input, unless its items come from a file.
  const left = options.has('a arg-file') ? call.stdin : '';
  const slot = options.value('I J i replace');
  if (slot) return runForEach(input.split('\n'), call, (item) => call.run(filledIn(words, slot, item, call), left));

  const items = input.split(
    options.has('0 null') ? '\n' : (options.value('d delimiter')?.replace('\\n', '\n') ?? /\s+/),
  );
  const unquoted = items
    .filter(Boolean)
    .map((item) => (options.has('0 null') ? item.trim() : item.replace(/['"\\]/g, '')));
  return call.run([...words, ...unquoted], left);
}

function parallel(call: Call): string {
  const {operands} = inFront(call, 'j n N L S a I P jobs');
  const end = operands.indexOf(':::');
  const template = operands.slice(0, end < 0 ? undefined : end).join(' ');
  const items = end < 0 ? (call.stdin ?? derivedFrom()).split('\n') : operands.slice(end + 1);
  const code = template.includes('{}') ? template : `${template} {}`;
  return runForEach(items, call, (item) =>
    runInNewShell(
      template ? filledIn([code], '{}', isKnown(item) ? shellQuote(item) : item, call).join('') : item,
      call,
    ),
  );
}

function runForEach(lines: readonly string[], call: Call, run: (item: string) => string): string {
  const items = [...new Set(lines.filter(Boolean))];
  const surplus = items.splice(MOST_ITEMS);
  if (surplus.length > 0 || items.length === 0) items.push(derivedFrom(surplus.join('')));
  return items.map((item) => call.shell.spendOn(run(item))).join('');
}

/** Inside a longer word, as in `sh -c 'wc -l {}'`, an unknown item is taken for a name. */
export function filledIn(words: readonly string[], slot: string, item: string, {shell}: Call): string[] {
  return words.map((word) => word.replaceAll(slot, () => shell.spendOn(word === slot || isKnown(item) ? item : NAME)));
}
