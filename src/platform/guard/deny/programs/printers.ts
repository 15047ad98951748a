import {basename, dirname, join} from 'node:path';
import {parse} from 'unbash';
import {diskAt} from '../devices.ts';
import {Options} from '../options.ts';
import {assign} from '../shell/assign.ts';
import {FOLDER} from '../shell/folder.ts';
import {derivedFrom, isKnown, NAME, SOME_NUMBER, UNKNOWN} from '../shell/marks.ts';
import {readFile, writeFile} from '../shell/redirects.ts';
import type {Call, Rule, Rules} from './rule.ts';

const CONVERSION = /%[-+ #\d.]{0,8}[a-z%]/gi;

const ofEachOperand =
  (change: (operand: string, call: Call) => string): Rule =>
  (call) =>
    new Options(call.args).operands.map((operand) => `${change(operand, call)}\n`).join('');

/** Programs whose output another command may take for a path, a name or a script. */
export const printers: Rules = {
  'echo print': echo,
  printf,
  cat: (call) => contentsOf(new Options(call.args).operands, call).join(''),
  'head tail sort uniq cut tr sed jq base64 gunzip gzip zcat xz bzip2 openssl tar': (call) =>
    derivedFrom(call.stdin, ...contentsOf(new Options(call.args).operands.slice(0, 8), call)),
  tee,
  pwd: ({shell}) => `${shell.path('.')}\n`,
  'date seq nproc': () => `${SOME_NUMBER}\n`,
  'whoami hostname uname uuidgen id ls': () => `${NAME}\n`,
  'which type': ofEachOperand((name) => join('/usr/bin', name)),
  dirname: ofEachOperand((path) => (isKnown(basename(path)) ? dirname(path) : UNKNOWN)),
  basename: ({args: [path = '', suffix]}) => (path.startsWith('-') ? undefined : `${basename(path, suffix)}\n`),
  'realpath readlink': ofEachOperand((path, {shell}) => shell.path(path)),
  printenv: ofEachOperand((name, {shell}) => shell.variables.get(name) ?? UNKNOWN),
  mktemp,
  mkdir: ({args, shell}) => {
    for (const folder of new Options(args, 'm mode').operands) writeFile(folder, FOLDER, shell);
    return '';
  },
};

function echo({args}: Call): string {
  const start = args.findIndex((word) => !/^-[neE]+$/.test(word));
  const flags = args.slice(0, start < 0 ? undefined : start).join('');
  // Whether it reads escapes without `-e` depends on the shell.
  const text = unescaped(start < 0 ? '' : args.slice(start).join(' '));
  return flags.includes('n') ? text : `${text}\n`;
}

function printf({args, shell}: Call): string {
  const options = new Options(args, 'v', {inFront: true});
  const [format = '', ...values] = options.operands;
  const template = unescaped(format);
  let [text, used] = ['', 0];
  const fill = (conversion: string) => {
    if (conversion === '%%') return '%';
    const value = values[used++] ?? '';
    if (conversion === '%b') return unescaped(value);
    return conversion === '%s' || /^%\d*d$/.test(conversion) ? value : derivedFrom(value);
  };
  do text += shell.spendOn(template.replace(CONVERSION, fill));
  while (used > 0 && used < values.length);

  const variable = options.value('v');
  if (variable) assign(variable, text, shell);
  return variable ? '' : text;
}

/** These escapes are those of `$'…'`, which the parser reads. A NUL ends a line, as it does for `xargs -0`. */
function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  const quoted = text
    .replace(/\\0(?=[0-7]{3})/g, '\\')
    .replace(/\\0(?![0-7])/g, '\\n')
    .replace(/\\[^]|['\\]/g, (found) => (found.length === 1 ? `\\${found}` : found));
  const command = parse(`$'${quoted}'`).commands[0]?.command;
  return (command?.type === 'Command' ? command.name?.value : undefined) ?? UNKNOWN;
}

function contentsOf(files: readonly string[], {shell, stdin}: Call): string[] {
  return (files.length > 0 ? files : ['-']).map((file) => shell.spendOn(readFile(file, shell, stdin) ?? UNKNOWN));
}

function tee(call: Call): string {
  const {args, shell, stdin = UNKNOWN} = call;
  const options = new Options(args);
  for (const file of options.operands) {
    if (diskAt(file, shell)) call.refuse('writes to a disk');
    writeFile(file, stdin, shell, options.has('a append'));
  }
  return stdin;
}

/** The new name is nobody else's, so it does not matter in which folder it lies. */
function mktemp({shell}: Call): string {
  const path = `/tmp/tmp.${SOME_NUMBER}${shell.files.size}`;
  writeFile(path, FOLDER, shell);
  return `${path}\n`;
}
