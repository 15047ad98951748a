import {spawn} from 'node:child_process';
import {basename, dirname} from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {execa} from 'execa';
import * as z from 'zod';
import {findProgram} from '../../process/find-program.ts';
import {HostError} from '../terminal-host.ts';
import {callHerdr, isRefused} from './api.ts';

const OLDEST = {version: '0.8.2', protocol: 20};
const ANSWER_MS = 5000;
const START = {patienceMs: 15_000, everyMs: 50};
/** What Herdr needs to find its files, and to give its user a shell. No agent's keys stay in a shared server. */
const VARIABLES = /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|LC_\w+|TMPDIR|XDG_\w+|TERMINFO(_DIRS)?|HERDR_CONFIG_PATH)$/;

type Environment = NodeJS.ProcessEnv;

/** A daemon that was started in a Herdr pane has that server's address, which must not be used. */
export function herdrEnvironment(environment: Environment): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => VARIABLES.test(name)));
}

export function herdrProgram(environment: Environment): string {
  const program = findProgram('herdr', environment);
  if (program) return program;
  throw new HostError('Herdr is not installed: there is no `herdr` on the PATH', {
    guidance: 'Install Herdr, then run `caco daemon restart`. Or set `multiplexer: tmux`.',
  });
}

/** Finds a session's socket, and refuses a Herdr that cannot host an agent. It starts nothing. */
export async function inspectHerdr(session: string, environment: Environment) {
  const status = await readStatus(['--session', session], environment);
  return {socket: status.server.socket, version: status.client.version, isRunning: status.server.running};
}

/** As `inspectHerdr`, for a server that is known by its socket. */
export async function checkServer(socket: string, environment: Environment): Promise<{isRunning: boolean}> {
  return {isRunning: (await readStatus([], environment, {HERDR_SOCKET_PATH: socket})).server.running};
}

/** Starts the server of this socket, which outlives the daemon. Another may win the race, which is as good. */
export async function startServer(socket: string, environment: Environment): Promise<void> {
  const {session, configHome} = sessionAt(socket);
  const env = {...herdrEnvironment(environment), XDG_CONFIG_HOME: configHome};
  const options = {env, cwd: '/', detached: true, stdio: 'ignore'} as const;
  const server = spawn(herdrProgram(environment), ['--session', session, 'server'], options);
  let ending: string | undefined;
  server.on('error', ({message}) => (ending = message));
  server.on('exit', (code, signal) => (ending = `it exited with ${code ?? signal}`)).unref();

  for (const began = performance.now(); ; await delay(START.everyMs)) {
    const cause = ending ?? (performance.now() - began > START.patienceMs ? 'it took too long' : undefined);
    try {
      await callHerdr(socket, 'workspace.list', {});
      return;
    } catch (error) {
      if (!isRefused(error, 'no_server')) throw error;
    }
    if (!cause) continue;
    throw new HostError(`Herdr's server did not start: ${cause}`, {
      guidance: `Run \`herdr --session ${session} server\` to see why.`,
    });
  }
}

/** A named session listens on `CONFIG/herdr/sessions/NAME/herdr.sock`, and the default one on `CONFIG/herdr/herdr.sock`. */
function sessionAt(socket: string): {session: string; configHome: string} {
  const folder = dirname(socket);
  const [sessions, root] = [dirname(folder), dirname(dirname(folder))];
  if (basename(sessions) === 'sessions') return {session: basename(folder), configHome: dirname(root)};
  return {session: 'default', configHome: dirname(folder)};
}

const statusRecord = () =>
  z.object({
    client: z.object({version: z.string(), protocol: z.number()}),
    server: z.object({
      running: z.boolean(),
      socket: z.string(),
      version: z.string().nullish(),
      protocol: z.number().nullish(),
    }),
  });
type Status = z.infer<ReturnType<typeof statusRecord>>;

async function readStatus(flags: string[], environment: Environment, variables: Environment = {}): Promise<Status> {
  const {stdout, stderr, timedOut, failed} = await execa(herdrProgram(environment), [...flags, 'status', '--json'], {
    ...{env: {...herdrEnvironment(environment), ...variables}, extendEnv: false, cwd: '/', stdin: 'ignore'},
    ...{timeout: ANSWER_MS, killSignal: 'SIGKILL', reject: false},
  });
  if (timedOut) throw new HostError('Herdr: the server does not answer');

  const status = failed ? undefined : parseStatus(stdout);
  if (!status) {
    throw new HostError(`Herdr gave no status that Caco can read: ${(stderr || stdout).trim().split('\n')[0]}`, {
      guidance: `Caco needs Herdr ${OLDEST.version} or later. See what \`herdr status\` says.`,
    });
  }
  refuseIfUnfit(status);
  return status;
}

function parseStatus(text: string): Status | undefined {
  try {
    return statusRecord().parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function refuseIfUnfit({client, server}: Status): void {
  const needed = `Caco needs ${OLDEST.version} or later`;
  if (client.protocol < OLDEST.protocol) {
    throw new HostError(`Herdr ${client.version} is too old: ${needed}`, {guidance: 'Upgrade Herdr.'});
  }
  if (!server.running || server.protocol === client.protocol) return;

  const restart = `herdr session stop ${sessionAt(server.socket).session}`;
  const guidance = `When its panes can go, end that server with \`${restart}\`. Caco starts a new one.`;
  if ((server.protocol ?? 0) < OLDEST.protocol) {
    throw new HostError(`Herdr's running server, ${server.version}, is too old: ${needed}`, {guidance});
  }
  const pair = `the program is ${client.version}, and its running server ${server.version}`;
  throw new HostError(`Herdr does not match its server: ${pair}`, {guidance});
}
