import {isGlob} from '../glob.ts';
import {fitsAllowance, fitsDenial} from '../patterns.ts';
import {ruleFor} from '../programs/index.ts';
import type {Call} from '../programs/rule.ts';
import {runWrittenFile} from '../programs/shells.ts';
import {derivedFrom, DOWNLOADED, isKnown} from './marks.ts';
import type {Input, Shell} from './shell.ts';

/** Such as `tests/*.sh` in a loop. No program on the list has such a name. */
const SCRIPTS = /\/.*\.(sh|bash|py|rb|pl|js|mjs|ts)$/s;

/** Judges one program with its arguments, whoever starts it. */
export function runProgram(words: readonly string[], shell: Shell, stdin: Input): string {
  const [path, ...args] = words;
  if (path === undefined) return '';
  shell.spend(words.length / 2);
  shell.spendOn(args.join(''));
  // macOS finds a program in any case, and zsh reads `=name` as its path.
  const name = path
    .slice(path.lastIndexOf('/') + 1)
    .replace(/^=/, '')
    .toLowerCase();
  const isAllowed = shell.rules.allowed.some((pattern) => fitsAllowance(pattern, name, args));
  const call: Call = {
    ...{name, args, stdin, shell},
    refuse: (cause) => (isAllowed ? undefined : shell.refuse(cause)),
    doubt: (cause, hint) => (isAllowed ? undefined : shell.doubt(cause, hint)),
    run: (inner, ...input) => runProgram(inner, shell, input.length > 0 ? input[0] : stdin),
  };

  if (name.includes(DOWNLOADED)) call.refuse('runs a download');
  if (!isKnown(name) || (isGlob(name) && !SCRIPTS.test(path.slice(-256)))) {
    call.doubt('the name of its program is not known until it runs', 'spell the name out');
  }
  for (const {command, reason} of shell.rules.deny) {
    const fit = fitsDenial(command, name, args);
    if (fit === 'perhaps') call.doubt(`it may be \`${command}\`, which guard.deny lists`, 'spell its arguments out');
    else if (fit) call.refuse(`is refused by guard.deny (${command})${reason ? `: ${reason}` : ''}`);
  }
  return shell.deeper(() => {
    if (path.includes('/')) runWrittenFile(path, call);
    return ruleFor(name)(call) ?? derivedFrom(stdin, args.join(''));
  });
}
