import {forgetUnexported} from '../shell/assign.ts';
import {STOPS_ON_ERROR} from '../shell/folder.ts';
import {BREAK, DOWNLOADED, mayBeCode} from '../shell/marks.ts';
import {ARGUMENTS} from '../shell/parameters.ts';
import {isStandardInput, readFile} from '../shell/redirects.ts';
import type {Input} from '../shell/shell.ts';
import type {Call, Rules} from './rule.ts';

const VALUED = /^([-+][a-z]*o|--rcfile|--init-file)$/i;
const OTHER_LANGUAGE = /^#!(?![^\n]*sh\b)/;

export const shells: Rules = {
  'sh bash rbash zsh dash ash hush ksh mksh yash posh fish csh tcsh': runShell,
  'source .': (call) =>
    runFile(call.args[call.args[0] === '--' ? 1 : 0] ?? '', call, (code, stdin) => runCode(code, call, stdin)),
  'at batch': (call) => (call.stdin === undefined ? undefined : runInNewShell(call.stdin, {...call, stdin: undefined})),
};

/** Judges text that the current shell takes for commands. */
export function runCode(code: string, call: Call, ...input: [Input?]): string {
  if (code.includes(DOWNLOADED)) call.refuse('runs a download');
  else if (mayBeCode(code)) {
    call.doubt(
      'the shell text that it runs is not known until then',
      'write that text out, or run it as a script file',
    );
  } else return call.shell.runText(code, input.length > 0 ? input[0] : call.stdin);
  call.shell.leniently(() => call.shell.runText(code, undefined));
  return code;
}

/** The same for another shell, whose `$0` and further parameters are `args`. */
export function runInNewShell(code: string, call: Call, [name = 'sh', ...args]: readonly string[] = []): string {
  const {shell} = call;
  return shell.subshell(() => {
    forgetUnexported(shell);
    shell.variables.set('0', name);
    shell.variables.set(ARGUMENTS, args.join(BREAK));
    if (call.args[0]?.match(/^-[a-z]*e/)) shell.variables.set(STOPS_ON_ERROR, 'yes');
    return runCode(code, call);
  });
}

/** A file that the text itself has written is judged when the text runs it. No other file is read. */
export function runWrittenFile(path: string, call: Call): void {
  const code = readFile(path, call.shell, call.stdin);
  if (code?.includes(DOWNLOADED)) call.refuse('runs a download');
  // What a compiler or a filter has written is a program like any other.
  if (code && !mayBeCode(code.charAt(0)) && !OTHER_LANGUAGE.test(code)) {
    call.shell.leniently(() => runInNewShell(code, call, [path, ...call.args]));
  }
}

function runShell(call: Call): string | undefined {
  const {args} = call;
  const flags: string[] = [];
  let index = 0;
  for (let word = args[0]; word !== undefined && /^[-+]/.test(word); word = args[index]) {
    flags.push(word);
    index += VALUED.test(word) ? 2 : 1;
    if (word === '--' || word === '-') break;
  }
  const has = (letter: string) => flags.some((flag) => /^-[^-]/.test(flag) && flag.includes(letter));
  const operands = args.slice(index);
  const [first, ...rest] = operands;

  if (flags.includes('--version') || flags.includes('--help')) return undefined;
  const attached = flags.find((flag) => flag.startsWith('--command='))?.slice('--command='.length);
  if (attached !== undefined) return runInNewShell(attached, call);
  if (has('c') || flags.includes('--command')) return runInNewShell(first ?? '', call, rest);
  // With `-n` it only checks the syntax.
  if (has('n') && !flags.some((flag) => flag.startsWith('+'))) return undefined;
  const [file, parameters] = first === undefined || has('s') ? ['-', ['sh', ...operands]] : [first, operands];
  return runFile(file, call, (code, stdin) => runInNewShell(code, {...call, stdin}, parameters));
}

function runFile(file: string, call: Call, run: (code: string, stdin: Input) => string): string | undefined {
  if (file.includes(DOWNLOADED)) call.refuse('runs a download');
  const code = readFile(file, call.shell, call.stdin);
  if (code === undefined) return undefined;
  if (isStandardInput(file)) return run(code, undefined);
  if (file.startsWith('/dev/fd/')) return run(code, call.stdin);
  call.shell.leniently(() => run(code, call.stdin));
  return undefined;
}
