import {EventEmitter, once} from 'node:events';
import {connect} from 'node:net';
import {join} from 'node:path';
import pLimit from 'p-limit';
import {writeFile} from '../../files/write-file.ts';
import {findProgram} from '../../process/find-program.ts';
import {isInLineMode} from '../../process/terminal-mode.ts';
import {HostError} from '../terminal-host.ts';
import type {InputPoint, PaneHandle, PaneRequest, PaneStatus, Survey, TerminalHost} from '../terminal-host.ts';
import {ControlClient} from './control-client.ts';
import {SERVER_CONFIG} from './server-config.ts';

/** A control client must be attached to some session. */
const OWN_SESSION = 'caco';
/** Agents bring their own environment, so the server passes on no more than a shell needs to start. */
const SERVER_VARIABLES = ['PATH', 'HOME', 'TERMINFO', 'TERMINFO_DIRS'];
const PANE_FORMAT = '#{pane_id} #{window_activity} #{pane_height} #{session_attached} #{session_name} #{window_name}';

export class TmuxHost extends EventEmitter<{connected: [serverPid: number]}> implements TerminalHost {
  readonly #socketFolder: () => string;
  readonly #server: string;
  readonly #oneAtATime = pLimit(1);
  #client: ControlClient | undefined;
  #announced: ControlClient | undefined;
  /** Set once this process has started a server. */
  #launched: Set<string> | undefined;

  /** The folder is asked for at each use, since it may be a link that must be made again. */
  constructor(socketFolder: () => string, server: string) {
    super();
    this.#server = server;
    this.#socketFolder = socketFolder;
  }

  async launch({session, run, argv, columns, rows}: PaneRequest): Promise<PaneHandle> {
    const client = await this.#connect();
    const name = session.replace(/[^\w-]/g, '_');
    const panes = await listPanes(client, this.#server);
    const existing = panes.get(run);
    if (existing) return existing.handle;

    const leftover = [...panes.values()].find(({handle}) => handle.session === name);
    if (leftover) await this.close(leftover.handle);

    this.#launched?.add(run);
    // The window is named after the run, in the same step that makes it, so no pane is ever without an owner.
    const size = ['-x', String(columns), '-y', String(rows)];
    const naming = ['-s', name, '-n', run, '-P', '-F', '#{pane_id}'];
    const [pane = ''] = await client.send('new-session', '-d', ...size, ...naming, '--', ...argv);
    return {host: 'tmux', server: this.#server, session: name, pane};
  }

  async survey(): Promise<Survey> {
    try {
      if (!(await this.#serverListens())) return {kind: 'no_server'};
      return {kind: 'known', panes: await listPanes(await this.#connect(), this.#server), launched: this.#launched};
    } catch (error) {
      return {kind: 'unknown', cause: (error as Error).message};
    }
  }

  async capture(handle: PaneHandle, {history, color}: {history: number; color?: boolean}): Promise<string> {
    const options = ['-p', '-J', '-S', String(-history), ...(color ? ['-e'] : [])];
    const lines = await this.#send('capture-pane', ...options, '-t', target(handle));
    return lines
      .map((line) => line.trimEnd())
      .join('\n')
      .trimEnd();
  }

  async title(handle: PaneHandle): Promise<string> {
    return (await this.#send('display-message', '-p', '-t', target(handle), '#{pane_title}')).join(' ');
  }

  async press(handle: PaneHandle, key: string): Promise<void> {
    await this.#send('send-keys', '-t', target(handle), key);
  }

  async stage(name: string, text: string): Promise<void> {
    await this.#send('set-buffer', '-b', name, '--', text);
  }

  async isStaged(name: string): Promise<boolean> {
    return (await this.#send('list-buffers', '-F', '#{buffer_name}')).includes(name);
  }

  async paste(handle: PaneHandle, name: string, {bracketed}: {bracketed: boolean}): Promise<void> {
    await this.#send('paste-buffer', '-d', '-r', ...(bracketed ? ['-p'] : []), '-b', name, '-t', target(handle));
  }

  async unstage(name: string): Promise<void> {
    if (await this.isStaged(name)) await this.#send('delete-buffer', '-b', name);
  }

  async inputPoint(handle: PaneHandle): Promise<InputPoint> {
    const [place = ''] = await this.#send(
      'display-message',
      '-p',
      '-t',
      target(handle),
      '#{cursor_x} #{cursor_y} #{pane_tty}',
    );
    const [x, y = '0', device = ''] = place.split(' ');
    const [row = ''] = await this.#send('capture-pane', '-p', '-S', y, '-E', y, '-t', target(handle));
    return {beforeCursor: row.slice(0, Number(x)), isLineMode: await isInLineMode(device)};
  }

  async resize(handle: PaneHandle, {columns, rows}: {columns: number; rows: number}): Promise<void> {
    const window = ['-t', target(handle)];
    // Sent together, since `resize-window` also pins the size, and a daemon may die at any moment.
    const client = await this.#connectIfListening();
    await Promise.all([
      client.send('resize-window', ...window, '-x', String(columns), '-y', String(rows)),
      client.send('set-option', '-wu', ...window, 'window-size'),
    ]);
  }

  async close(handle: PaneHandle): Promise<void> {
    await this.#send('kill-session', '-t', `=${handle.session}`);
  }

  attachCommand(handle: PaneHandle): {program: string; args: string[]} {
    const args = ['-u', '-S', this.#socket(), 'attach-session', '-t', `=${handle.session}`];
    return {program: findProgram('tmux', process.env) ?? 'tmux', args};
  }

  async shutDown(): Promise<void> {
    if (!(await this.#serverListens())) return;
    const client = await this.#connect();
    // The server may go before it answers.
    await client.send('kill-server').catch((error: unknown) => {
      if (!client.closed) throw error;
    });
  }

  #socket(): string {
    return join(this.#socketFolder(), `${this.#server}.sock`);
  }

  async #serverListens(): Promise<boolean> {
    if (this.#client && !this.#client.closed) return true;
    const probe = connect(this.#socket());
    try {
      await once(probe, 'connect');
      return true;
    } catch (error) {
      if (['ENOENT', 'ECONNREFUSED'].includes((error as NodeJS.ErrnoException).code ?? '')) return false;
      throw error;
    } finally {
      probe.destroy();
    }
  }

  async #send(...words: string[]): Promise<string[]> {
    return (await this.#connectIfListening()).send(...words);
  }

  async #connectIfListening(): Promise<ControlClient> {
    if (!(await this.#serverListens())) throw new HostError('tmux: the server has gone');
    return this.#connect();
  }

  /** Starts the server if there is none. */
  #connect(): Promise<ControlClient> {
    return this.#oneAtATime(async () => {
      const client = this.#client?.closed === false ? this.#client : await this.#openClient();
      // A server that was too slow for the first call may answer a later one.
      if (this.#announced !== client) {
        this.emit('connected', Number(await client.send('display-message', '-p', '#{pid}')));
        this.#announced = client;
      }
      return client;
    });
  }

  async #openClient(): Promise<ControlClient> {
    if (!(await this.#serverListens())) this.#launched = new Set();
    const configFile = join(this.#socketFolder(), 'tmux.conf');
    writeFile(configFile, SERVER_CONFIG);
    const environment = Object.fromEntries(SERVER_VARIABLES.map((name) => [name, process.env[name]]));
    const session = ['new-session', '-A', '-s', OWN_SESSION, '-n', '-', '/bin/sh', '-c', 'exec cat'];
    this.#client = new ControlClient(['-S', this.#socket(), '-f', configFile, ...session], environment);
    await this.#client.ready;
    return this.#client;
  }
}

/** A new server uses pane IDs again, so the ID alone could name another agent's pane. */
function target({session, pane}: PaneHandle): string {
  return `=${session}:.${pane}`;
}

async function listPanes(client: ControlClient, server: string): Promise<Map<string, PaneStatus>> {
  const panes = new Map<string, PaneStatus>();
  for (const line of await client.send('list-panes', '-a', '-F', PANE_FORMAT)) {
    const [pane = '', outputAt, rows, clients, session = '', run = ''] = line.split(' ');
    const handle: PaneHandle = {host: 'tmux', server, session, pane};
    panes.set(run, {
      handle,
      outputAt: Number(outputAt),
      rows: Number(rows),
      isShown: clients !== '0',
    });
  }
  return panes;
}
