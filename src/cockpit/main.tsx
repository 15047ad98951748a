import chalk from 'chalk';
import {App} from '../../components/app.tsx';
import {Overlays} from '../../components/overlays.tsx';
import {DaemonClient} from '../../daemon-client/client.ts';
import {startDaemon} from '../../daemon-client/daemon-process.ts';
import {undiciTransport} from '../../daemon-client/undici-transport.ts';
import {keyProblems} from '../../hooks/actions/index.ts';
import {startCockpit, type Opening} from '../../hooks/start.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {setSurroundings} from '../../hooks/stores/surroundings.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {build, cacoCommand} from '../platform/installation.ts';
import {divertConsole} from './console.ts';
import {copyToClipboard} from './clipboard.ts';
import {Compositor} from './compositor.ts';
import {routeInput} from './input-router.ts';
import {Terminal} from './terminal.ts';

export interface CockpitOptions extends Opening {
  stateFolder: string;
  token?: string | undefined;
  cwd: string | undefined;
  environment: NodeJS.ProcessEnv;
}

export const entry = {open, keyProblems};

/** Runs the cockpit until the operator quits. A process can do so once. */
async function open({stateFolder, token, cwd, environment, ...opening}: CockpitOptions): Promise<void> {
  // The theme decides on colour, and the compositor on how many colours the terminal has.
  chalk.level = 3;
  const terminal = new Terminal();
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
    const size = terminal.size();
    for (const layer of [compositor.base, compositor.overlay]) layer.setWidth(size.width);
    uiStore.setState({size});
    compositor.repaintAll();
  }

  const followMouseSetting = () => terminal.useMouse(fleetStore.getState().node?.cockpit.mouse ?? true);
  try {
    fitToTerminal();
    await startCockpit(opening, closing.signal);
    fleetStore.subscribe(followMouseSetting);
    followMouseSetting();
    restoreOnEveryExit(terminal, quit);
    divertConsole(stateFolder, closing.signal);
    terminal.take();
    process.stdout.on('resize', fitToTerminal).on('drain', () => compositor.requestPaint());
    routeInput(process.stdin, compositor, closing.signal);
    await Promise.race([
      compositor.base.mount(<App />),
      compositor.overlay.mount(<Overlays />),
      new Promise((resolve) => closing.signal.addEventListener('abort', resolve)),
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
