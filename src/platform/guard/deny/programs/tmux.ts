import {basename} from 'node:path';
import {Options} from '../options.ts';
import {lies} from '../protected-paths.ts';
import {FLEET_PID, isKnown} from '../shell/marks.ts';
import {KILLS_FLEET} from './kills.ts';
import type {Call, Rules} from './rule.ts';
import {runInNewShell} from './shells.ts';

const STARTS = /^(new|neww|new-\w+|splitw?|split-\w+|respawn[-\w]+|run|run-\w+|pipep|pipe-\w+|popup|display-popup)$/;

export const tmux: Rules = {
  tmux: (call) => {
    const own = new Options(call.args, 'c f L S T', {inFront: true});
    for (const code of own.values('c')) runInNewShell(code, call);
    const server = serverOf(own, call);
    const commands: string[][] = [[]];
    for (const word of own.operands) {
      if (word !== ';') commands.at(-1)?.push(word);
      else commands.push([]);
    }
    for (const [name = '', ...args] of commands)
      runCommand(name.replace(/;$/, ''), {...call, args, stdin: undefined}, server);
    return server !== 'other' && call.args.some((word) => word.includes('#{pid}')) ? FLEET_PID : undefined;
  },
};

/** The default server is the fleet's inside a suggestion's run, and may hold panes that Caco has borrowed. */
function serverOf(own: Options, {shell}: Call): 'fleet' | 'default' | 'other' {
  const [socket, label] = [own.value('S'), own.value('L')];
  const name = socket ?? label;
  if (name === undefined || basename(name) === 'default' || !isKnown(name.charAt(0))) return 'default';
  const path = socket && shell.path(socket);
  const isInState =
    path && lies(shell.disk.real(path), shell.disk.real(shell.place.stateFolder)) && !path.includes('/checkout/');
  return isInState || /(^|\/)\.?caco[^/]*(\/[^/]*)?$/.test(name) ? 'fleet' : 'other';
}

function runCommand(name: string, call: Call, server: ReturnType<typeof serverOf>): void {
  const options = new Options(call.args, 'c e F f l n s t x y w T', {inFront: true});
  const {operands} = options;
  if (!isKnown(name)) call.doubt("tmux's subcommand is not known until it runs", 'spell it out');
  if (/^kill/.test(name) && server !== 'other') {
    // tmux takes any start of a name that fits only one command.
    const endsServer = name.startsWith('kill-ser');
    const endsFleets = server === 'fleet' || options.has('a') || /^=?caco/.test(options.value('t') ?? '');
    if (endsServer || endsFleets) call.refuse(KILLS_FLEET);
  }
  if (STARTS.test(name) && operands.length > 1) call.run(operands, undefined);
  else if (STARTS.test(name) || /^if(-shell)?$/.test(name)) runInNewShell(operands[0] ?? '', call);
  // Keys may go to any program, so they count only where they spell a command on the list.
  if (/^send(-keys)?$/.test(name)) {
    const typed = operands.map((key) => (/^(Enter|C-m|C-j)$/.test(key) ? '\n' : key === 'Space' ? ' ' : key));
    call.shell.leniently(() => runInNewShell(typed.join(''), call));
  }
}
