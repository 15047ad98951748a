import chalk from 'chalk';
import {App} from '../../components/app.tsx';
import {Overlays} from '../../components/overlays.tsx';
import {DaemonClient} from '../../daemon-client/client.ts';
import {startDaemon} from '../../daemon-client/daemon-process.ts';
import {undiciTransport} from '../../daemon-client/undici-transport.ts';
import {setSurroundings} from '../../hooks/stores/surroundings.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {build, cacoCommand} from '../platform/installation.ts';
import {divertConsole} from './console.ts';
import {copyToClipboard} from './clipboard.ts';
import {Compositor} from './compositor.ts';
import {routeInput} from './input-router.ts';
import type {Terminal} from './terminal.ts';

export interface Setting {
  stateFolder: string;
  token?: string | undefined;
  cwd: string | undefined;
  environment: NodeJS.ProcessEnv;
}

interface Steps {
  /** Before the terminal is taken. */
  prepare: (signal: AbortSignal) => Promise<void>;
  /** While it is drawn on. A failure ends the session. */
  begin: () => void | Promise<void>;
}

/** Has the terminal until the operator quits. A process can do so once. */
export async function runSession(terminal: Terminal, setting: Setting, {prepare, begin}: Steps): Promise<void> {
  const {stateFolder, token, cwd, environment} = setting;
  // The theme decides on colour, and the compositor on how many colours the terminal has.
  chalk.level = 3;
  const compositor = new Compositor(terminal);
  const closing = new AbortController();
  const quit = () => closing.abort();
  const client = {stateFolder, token, transport: undiciTransport};

  setSurroundings({
    stateFolder,
    cwd,
    environment,
    build,
    cacoCommand,
    quit,
    reader: new DaemonClient(client),
    daemon: new DaemonClient({...client, startDaemon: token ? undefined : () => startDaemon(stateFolder, cacoCommand)}),
    copy: (text) => copyToClipboard(text, (sequence) => terminal.write(sequence)),
    ring: () => terminal.write('\x07'),
    setTitle: (title) => terminal.setTitle(title),
    redraw: () => compositor.repaintAll(),
    run: (program) => terminal.lend(program).finally(fitToTerminal),
  });

  function fitToTerminal(): void {
    terminal.refit();
    const size = terminal.size();
    for (const layer of [compositor.base, compositor.overlay]) layer.setWidth(size.width);
    uiStore.setState({size});
    compositor.repaintAll();
  }

  try {
    fitToTerminal();
    await prepare(closing.signal);
    restoreOnEveryExit(terminal, quit);
    divertConsole(stateFolder, closing.signal);
    terminal.take();
    process.stdout.on('resize', fitToTerminal).on('drain', () => compositor.requestPaint());
    routeInput(process.stdin, terminal, compositor, closing.signal);
    const closed = new Promise((resolve) => closing.signal.addEventListener('abort', resolve));
    await Promise.race([
      Promise.resolve(begin()).then(() => closed),
      compositor.base.mount(<App />),
      compositor.overlay.mount(<Overlays />),
      closed,
    ]);
  } finally {
    quit();
    terminal.release();
    compositor.base.unmount();
    compositor.overlay.unmount();
  }
}

function restoreOnEveryExit(terminal: Terminal, quit: () => void): void {
  process.on('exit', terminal.release).on('uncaughtExceptionMonitor', terminal.release);
  process.on('SIGTERM', quit).on('SIGHUP', quit);
  // While a shell or an editor has the terminal, Ctrl+C and Ctrl+\ are meant for it.
  for (const signal of ['SIGINT', 'SIGQUIT']) process.on(signal, () => terminal.isLent || quit());
  process.stdin.on('end', quit).on('error', quit);
  process.stdout.removeAllListeners('error').on('error', quit);
}
