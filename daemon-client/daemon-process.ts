import {setTimeout as delay} from 'node:timers/promises';
import {DaemonClient, type Build} from './client.ts';
import {isRefusal, Refusal, type Envelope} from './errors.ts';
import {daemonLogPath} from './locations.ts';
import {nodeTransport} from './node-transport.ts';

const PATIENCE_MS = 30_000;
const RESTART_MS = 5000;
const POLL_MS = 20;

type Command = readonly [string, ...string[]];

/** What a starting daemon tells the client that started it. `lost_race` means that another daemon holds the lock. */
export type StartReport = Envelope<'listening' | 'lost_race'>;

/** Starts a detached daemon with the `caco` command given, and resolves when one answers. */
export async function startDaemon(stateFolder: string, caco: Command, patienceMs = PATIENCE_MS): Promise<void> {
  const deadline = Date.now() + patienceMs;
  while (Date.now() < deadline) {
    const report = await launch(stateFolder, caco, patienceMs);
    if (!report.ok) throw Refusal.from(report.error);
    if (report.data === 'listening' || (await answers(stateFolder))) return;
    // The holder of the lock is still starting, or on its way out.
    await delay(5 * POLL_MS);
  }
  throw startFailure(stateFolder, 'another daemon holds its lock and does not answer');
}

/** Ends the daemon and waits until it has gone. Resolves to whether there was one. */
export async function stopDaemon(stateFolder: string): Promise<boolean> {
  if (!(await answers(stateFolder))) return false;

  const {pid} = await quietClient(stateFolder).call('daemon.exit', {});
  const deadline = Date.now() + PATIENCE_MS;
  while ((await answeringPid(stateFolder)) === pid) {
    if (Date.now() > deadline) {
      throw new Refusal('daemon_transport_error', 'The daemon did not exit', {
        guidance: `End it with \`kill ${pid}\`.`,
      });
    }
    await delay(POLL_MS);
  }
  return true;
}

/** An agent never starts the daemon, but a refusal in the moment of a restart could make a model give up. */
export async function awaitRestart(quiet: DaemonClient): Promise<void> {
  const isAway = () =>
    quiet.call('status', {}).then(
      () => false,
      (error: unknown) => isRefusal(error) && error.body.retryable,
    );
  const deadline = Date.now() + RESTART_MS;
  while (Date.now() < deadline && (await isAway())) await delay(5 * POLL_MS);
}

/** Says why the running daemon should be restarted, if it should. */
export function whyOutdated(daemon: Build, own: Build): string | undefined {
  if (own.version === daemon.version) {
    return own.id === daemon.id ? undefined : `The daemon runs another build of Caco ${own.version}.`;
  }
  const isNewer = own.version.localeCompare(daemon.version, 'en', {numeric: true}) > 0;
  return isNewer ? `Caco is ${own.version}, but its daemon is still ${daemon.version}.` : undefined;
}

function launch(stateFolder: string, [program, ...args]: Command, patienceMs: number): Promise<StartReport> {
  const child = process
    .getBuiltinModule('node:child_process')
    .spawn(program, [...args, 'daemon', 'start', '--foreground'], {
      cwd: '/',
      // Started from a suggestion's run, it must not count among the processes of that run.
      env: {...process.env, CACOPHONY_DIR: stateFolder, CACO_RUN_ID: undefined, CACO_STAND_MARK: undefined},
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
  let deadline: NodeJS.Timeout;
  return new Promise<StartReport>((resolve, reject) => {
    // It answers before it has recovered all of a large fleet.
    const askStatus = () => quietClient(stateFolder).call('status', {}, undefined, AbortSignal.timeout(patienceMs));
    deadline = setTimeout(() => {
      askStatus().then(
        () => resolve({ok: true, data: 'listening'}),
        () => reject(stillStarting(stateFolder, child.pid)),
      );
    }, patienceMs);
    child.once('error', reject);
    child.once('disconnect', () => reject(startFailure(stateFolder, 'it exited without a word')));
    child.once('message', resolve);
  }).finally(() => {
    clearTimeout(deadline);
    if (child.connected) child.disconnect();
    child.unref();
  });
}

/** It is not ended, since it may be migrating a large store. */
function stillStarting(stateFolder: string, pid: number | undefined): Refusal {
  return new Refusal('daemon_start_failed', 'The daemon is taking long to start', {
    guidance: `Try again in a while. If ${daemonLogPath(stateFolder)} shows no progress, end it with \`kill ${pid}\`.`,
  });
}

function quietClient(stateFolder: string): DaemonClient {
  return new DaemonClient({stateFolder, transport: nodeTransport});
}

async function answers(stateFolder: string): Promise<boolean> {
  return (await answeringPid(stateFolder)) !== undefined;
}

async function answeringPid(stateFolder: string): Promise<number | undefined> {
  try {
    return (await quietClient(stateFolder).call('status', {})).daemon.pid;
  } catch (error) {
    if (isRefusal(error, 'daemon_not_running') || isRefusal(error, 'daemon_transport_error')) return undefined;
    throw error;
  }
}

function startFailure(stateFolder: string, cause: string): Refusal {
  return new Refusal('daemon_start_failed', `The daemon could not start: ${cause}`, {
    guidance: `See ${daemonLogPath(stateFolder)}, or run \`caco daemon start --foreground\`.`,
  });
}
