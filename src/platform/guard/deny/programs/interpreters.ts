import {Options} from '../options.ts';
import {DOWNLOADED} from '../shell/marks.ts';
import {readFile} from '../shell/redirects.ts';
import type {Call, Rule, Rules} from './rule.ts';
import {unlisted} from './unlisted.ts';

const EVALUATES = /(?<![.\w])(exec|eval|system)\b/;

/** `inline` names the options that give the program in place of a file, and `valued` the others that take a value. */
const interpreter =
  (inline: string, valued = ''): Rule =>
  (call) => {
    const options = new Options(call.args, `${inline} ${valued}`, {inFront: true});
    if (runsDownload(options.values(inline), options.operands, call)) call.refuse('runs a download');
    const [script = ''] = options.operands;
    if (/(^|\/)caco(\.cjs)?$/.test(script)) call.run(options.operands);
    else unlisted({...call, args: options.operands});
  };

/** Code in these languages is not judged. It only must not come straight from the network. */
export const interpreters: Rules = {
  'python pypy': interpreter('c m', 'W X'),
  'node nodejs tsx ts-node': interpreter('e p eval print', 'r require import input-type'),
  perl: interpreter('e E', 'I M'),
  ruby: interpreter('e', 'I r'),
  php: interpreter('r R', 'd'),
  'lua luajit rscript julia osascript tclsh': interpreter('e'),
  'pwsh powershell': interpreter('c'),
  deno: (call) => {
    if (call.args[0] !== 'run') return;
    const {operands} = new Options(call.args.slice(1), '', {inFront: true});
    if (runsDownload([], operands, call)) call.refuse('runs a download');
  },
};

function runsDownload(inline: readonly string[], [file = '-']: readonly string[], {shell, stdin}: Call): boolean {
  if (inline.length === 0) return Boolean(readFile(file, shell, stdin)?.includes(DOWNLOADED));
  return inline.some((code) => code.includes(DOWNLOADED) || (stdin?.includes(DOWNLOADED) && EVALUATES.test(code)));
}
