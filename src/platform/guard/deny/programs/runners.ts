import {Options} from '../options.ts';
import {changeFolder} from '../shell/folder.ts';
import {DOWNLOADED} from '../shell/marks.ts';
import type {Call, Rule, Rules} from './rule.ts';
import {runInNewShell} from './shells.ts';
import {unlisted} from './unlisted.ts';

const VALUED = 'p c w n C package call workspace filter with python project directory from name prefix extra group';
const SETS_UP = /^(init|env|shellenv|hook|export|activate|shell|shell\.\w+)$/;

/** A tool that runs a program after one of some subcommands. */
const runsAfter =
  (subcommands: string): Rule =>
  (call) => {
    const [subcommand = '', ...args] = new Options(call.args, VALUED, {inFront: true}).operands;
    if (subcommands.split(' ').includes(subcommand)) return runPackage({...call, args});
    // `eval "$(pyenv init -)"` only sets up the shell.
    return SETS_UP.test(subcommand) ? '' : unlisted(call);
  };

/** Tools that run a program in some environment, or on another machine. */
export const runners: Rules = {
  'npx pnpx bunx uvx': runPackage,
  'npm pnpm yarn bun': runsAfter('exec x dlx'),
  'uv poetry pipenv pipx pdm hatch rye pixi conda mamba micromamba': runsAfter('run'),
  'bundle pyenv rbenv nodenv asdf fnm opam brew': runsAfter('exec'),
  'mise direnv': (call) => (SETS_UP.test(call.args[0] ?? '') ? '' : unlisted(call)),
  'ssh-agent dircolors': (call) => call.run(new Options(call.args, 'a t', {inFront: true}).operands),
  'nix-shell': (call) => runInNewShell(new Options(call.args, 'run command').value('run command') ?? '', call),
  screen: (call) => call.run(new Options(call.args, 'S c e h p t T r x X', {inFront: true}).operands),
  'ssh mosh autossh': ssh,
};

function runPackage(call: Call): string {
  const options = new Options(call.args, VALUED, {inFront: true});
  const code = options.value('c call');
  if (code !== undefined) return runInNewShell(code, call);
  return call.run(
    options.operands.map((word, index) => (index === 0 ? word.replace(/^caco-cockpit\b/, 'caco') : word)),
  );
}

/** The other machine is taken to be like this one. */
function ssh(call: Call): string {
  const {shell, stdin} = call;
  const valued = 'B b c D E e F I i J L l m O o p Q R S W w';
  const front = new Options(call.args, valued, {inFront: true});
  const back = new Options(front.operands.slice(1), valued, {inFront: true});
  for (const setting of [...front.values('o'), ...back.values('o')]) {
    const code = /^(?:proxy|local|remote)command[= ](.*)/is.exec(setting)?.[1];
    if (code) runInNewShell(code, {...call, stdin: undefined});
  }
  shell.subshell(() => {
    changeFolder(shell, shell.place.home);
    if (back.operands.length > 0) runInNewShell(back.operands.join(' '), call);
    else if (stdin !== undefined) runInNewShell(stdin, {...call, stdin: undefined});
  });
  return DOWNLOADED;
}
