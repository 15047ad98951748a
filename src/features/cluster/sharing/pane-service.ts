import {createInterface} from 'node:readline';
import type {Output} from '../../../../daemon-client/catalog/index.ts';
import type {PaneInput, PaneWanted} from '../../../../daemon-client/tunnel.ts';
import {cacoCommand} from '../../../platform/installation.ts';
import {shellCommand} from '../../../platform/process/shell-quote.ts';
import type {Shared} from '../below.ts';
import type {Presence} from '../mesh/presence.ts';

type Command = Output<'agent.terminal'>;

/** Attaches to a pane here, for a cockpit on another node. If the link falls behind, the host skips frames. */
export function servePanes({mesh, handlers}: Pick<Shared, 'mesh' | 'handlers'>): void {
  mesh.serve<PaneWanted>('pane', async (link, {agent, fork, columns, rows}) => {
    const call = {caller: {kind: 'operator'}, requestId: undefined, hungUp: new AbortController().signal} as const;
    const [command, {spawn}] = await Promise.all([
      handlers['agent.terminal']?.({agent, fork}, call),
      import('node-pty'),
    ]);
    if (!command || link.destroyed) return void link.destroy();

    const {PATH = '', HOME = '/'} = process.env;
    const pty = spawn(command.program, command.args, {
      cols: columns,
      rows,
      name: 'xterm-256color',
      cwd: '/',
      env: {PATH, HOME},
    });
    let hasExited = false;
    pty.onData((output) => !hasExited && (link.write(output) || pty.pause()));
    pty.onExit(() => {
      hasExited = true;
      link.end();
    });
    link.on('drain', () => pty.resume());
    link.once('close', () => {
      pty.resume();
      if (!hasExited) pty.kill();
    });
    link.once('end', () => link.destroy());
    createInterface({input: link})
      .on('error', () => undefined)
      .on('line', (line) => {
        if (hasExited) return;
        try {
          const input = JSON.parse(line) as PaneInput;
          if ('keys' in input) pty.write(Buffer.from(input.keys, 'base64'));
          else pty.resize(input.columns, input.rows);
        } catch {
          // The line was cut short, or the terminal has just closed. The cockpit attaches again.
          link.destroy();
        }
      });
  });
}

/** How a client here attaches to a terminal that another node has described. */
export function remoteTerminal(
  stateFolder: string,
  {name, ssh}: Presence,
  {agent, fork}: Pick<PaneWanted, 'agent' | 'fork'>,
  there: Command,
): Command {
  const [program, launcher] = cacoCommand;
  const raw = there.raw ?? there;
  return {
    program,
    args: [launcher, 'tunnel', 'pane', stateFolder, name, agent, ...(fork ? [String(fork)] : [])],
    raw: {program: 'ssh', args: ['-t', '--', ssh ?? name, shellCommand([raw.program, ...raw.args])]},
  };
}
