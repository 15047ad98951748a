import {execa} from 'execa';
import {findProgram} from '../../process/find-program.ts';
import {foregroundCommands, isInLineMode} from '../../process/terminal-mode.ts';
import {HANDS_OFF, type FoundPane} from '../borrowed-host.ts';
import {viewerCommand, type HostSettings} from '../host-settings.ts';
import {StagedFiles, UnansweredError} from '../staged-files.ts';
import {HostError} from '../terminal-host.ts';
import type {AttachCommand, InputPoint, Key, KnownPanes, PaneHandle} from '../terminal-host.ts';
import type {PaneStatus, Survey, TerminalHost} from '../terminal-host.ts';
import {PROOF, proofOf, SERVER_IDENTITY} from './formats.ts';

const DEADLINE_MS = 5000;
const NO_SERVER = /no server running|No such file or directory|Connection refused|server exited/;

class NoServerError extends HostError {}

/** Panes of the operator's own, on one tmux server. No client stays attached there, and no option is set. */
export class BorrowedTmux implements TerminalHost {
  launch = HANDS_OFF.launch;
  resize = HANDS_OFF.leave;
  close = HANDS_OFF.leave;
  shutDown = HANDS_OFF.leave;
  readonly #socket: string;
  readonly #settings: HostSettings;
  readonly #staged: StagedFiles;

  constructor(socket: string, settings: HostSettings) {
    this.#socket = socket;
    this.#settings = settings;
    this.#staged = new StagedFiles(settings.stagingFolder);
  }

  async survey(known: KnownPanes = () => []): Promise<Survey> {
    try {
      const format = `${PROOF}#{window_activity} #{pane_height}`;
      const lines = (await this.#tmux(['list-panes', '-a', '-F', format])).split('\n');
      const panes = known().flatMap(([run, handle]): [string, PaneStatus][] => {
        const line = lines.find((other) => other.startsWith(proofOf(handle)));
        const [outputAt = 0, rows = 0] = line?.split(' ').slice(3).map(Number) ?? [];
        return line ? [[run, {handle, outputAt, rows, isShown: true}]] : [];
      });
      return {kind: 'known', panes: new Map(panes)};
    } catch (error) {
      return error instanceof NoServerError ? {kind: 'no_server'} : {kind: 'unknown', cause: (error as Error).message};
    }
  }

  async capture(handle: PaneHandle, {history, color}: {history: number; color?: boolean}): Promise<string> {
    await this.#ask(handle, '');
    const options = ['-p', '-J', '-S', String(-history), ...(color ? ['-e'] : [])];
    const text = await this.#tmux(['capture-pane', ...options, '-t', handle.pane]);
    return text.replace(/ +$/gm, '').trimEnd();
  }

  title(handle: PaneHandle): Promise<string> {
    return this.#ask(handle, '#{pane_title}');
  }

  /** Where panes are synchronized, a key would answer the dialog of each. Copy mode would take it for itself. */
  async press(handle: PaneHandle, key: Key): Promise<void> {
    if ((await this.#ask(handle, '#{pane_synchronized}')) === '1') {
      throw new HostError('tmux: a key would go to every pane of its window', {
        guidance: 'Turn synchronize-panes off.',
      });
    }
    await this.#tmux(['copy-mode', '-q', '-t', handle.pane, ';', 'send-keys', '-t', handle.pane, key]);
  }

  stage(name: string, text: string): Promise<void> {
    return Promise.resolve(this.#staged.stage(name, text));
  }

  isStaged(name: string): Promise<boolean> {
    return Promise.resolve(this.#staged.isStaged(name));
  }

  isInDoubt(name: string): boolean {
    return this.#staged.isInDoubt(name);
  }

  /** Text waits in files, or it would be among the buffers that the operator pastes from. */
  async paste(handle: PaneHandle, name: string, {bracketed}: {bracketed: boolean}): Promise<void> {
    await this.#ask(handle, '');
    const load = ['load-buffer', '-b', name, '-', ';', 'copy-mode', '-q', '-t', handle.pane];
    const paste = ['paste-buffer', '-d', '-r', ...(bracketed ? ['-p'] : []), '-b', name, '-t', handle.pane];
    await this.#staged.paste(name, (text) => this.#tmux([...load, ';', ...paste], text));
  }

  unstage(name: string): Promise<void> {
    return Promise.resolve(this.#staged.unstage(name));
  }

  async inputPoint(handle: PaneHandle): Promise<InputPoint> {
    const [x, y = '0', device = ''] = (await this.#ask(handle, '#{cursor_x} #{cursor_y} #{pane_tty}')).split(' ');
    const row = await this.#tmux(['capture-pane', '-p', '-S', y, '-E', y, '-t', handle.pane]);
    return {beforeCursor: row.slice(0, Number(x)), isLineMode: await isInLineMode(device)};
  }

  attachCommand({session, pane}: PaneHandle): AttachCommand {
    const program = findProgram('tmux', this.#settings.environment) ?? 'tmux';
    return {
      ...viewerCommand(this.#settings, 'tmux', program, this.#socket, pane, session),
      raw: {program, args: ['-u', '-S', this.#socket, 'attach-session', '-t', pane]},
    };
  }

  /** Fails unless the pane is still the one that was borrowed, and lives: a paste into a dead one crashes tmux 3.3. */
  async #ask(handle: PaneHandle, format: string): Promise<string> {
    const proof = proofOf(handle);
    const answer = await this.#tmux(['display-message', '-p', '-t', handle.pane, PROOF + format]);
    if (!answer.startsWith(proof)) throw new HostError('tmux: the pane has gone');
    return answer.slice(proof.length);
  }

  #tmux(words: string[], input = ''): Promise<string> {
    return runTmux(['-S', this.#socket, ...words], {PATH: this.#settings.environment.PATH}, input);
  }
}

/** `server` is a socket, or a name as `tmux -L` takes it. With none, it is the one that `tmux` reaches in this environment. */
export async function findTmuxPane(
  server: string | undefined,
  id: string,
  environment: NodeJS.ProcessEnv,
): Promise<FoundPane | undefined> {
  const flags = server === undefined ? [] : [server.includes('/') ? '-S' : '-L', server];
  const {PATH, TMUX, TMUX_TMPDIR} = environment;
  const tmux = (...words: string[]) => runTmux([...flags, ...words], {PATH, TMUX, TMUX_TMPDIR});
  // tmux would guess at any other target, and could guess wrong.
  const listing = await tmux('list-panes', '-a', '-F', '#{pane_dead} #{pane_id} #S:#I.#P');
  const line = listing.split('\n').find((each) => each.startsWith(`0 ${id} `) || each.replace(/^0 %\d+ /, '') === id);
  const pane = line?.split(' ')[1];
  if (!pane) return undefined;

  const facts = [SERVER_IDENTITY, '#{pane_tty}', '#{socket_path}', '#{pane_current_path}'];
  const [session = '', device = '', socket = '', folder] = await Promise.all(
    facts.map((fact) => tmux('display-message', '-p', '-t', pane, fact)),
  );
  return {server: socket, session, pane, folder: folder || undefined, commands: await foregroundCommands(device)};
}

async function runTmux(args: string[], env: NodeJS.ProcessEnv, input = ''): Promise<string> {
  const {stdout, stderr, failed, timedOut, shortMessage} = await execa('tmux', ['-u', ...args], {
    ...{env, extendEnv: false, cwd: '/', input},
    ...{timeout: DEADLINE_MS, killSignal: 'SIGKILL', reject: false},
  });
  if (timedOut) throw new UnansweredError('tmux: the server does not answer');
  if (!failed) return stdout;
  throw new (NO_SERVER.test(stderr) ? NoServerError : HostError)(`tmux: ${stderr || shortMessage}`);
}
