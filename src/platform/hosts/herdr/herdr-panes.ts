import pLimit from 'p-limit';
import {isInLineMode, terminalOf} from '../../process/terminal-mode.ts';
import {StagedFiles} from '../staged-files.ts';
import {HostError} from '../terminal-host.ts';
import type {AttachCommand, InputPoint, Key, PaneHandle, PaneStatus, Survey} from '../terminal-host.ts';
import {viewerCommand, type HostSettings} from '../host-settings.ts';
import {callHerdr, isRefused, unlessGone} from './api.ts';
import {findCursor} from './cursor.ts';
import {OutputClock} from './output-clock.ts';
import {herdrProgram} from './program.ts';
import type {HerdrPane, Method, Result} from './records.ts';

const KEYS: Record<Key, string> = {Up: 'up', Down: 'down', Enter: 'enter', Tab: 'tab', Escape: 'esc'};
/** Herdr gives no more of a pane's history. */
const MOST_LINES = 1000;
const READS_AT_ONCE = 8;
const USUAL_ROWS = 40;
const STYLE = /\x1b\[[\d;:]*m/g;
const OTHER_SEQUENCES = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\[[0-?]*[ -/]*[@-ln-~]/g;

/**
 * Reads and types into the panes of one Herdr server, whoever opened them. A handle names a terminal, since a pane's ID
 * changes when it is moved, and after a restart may be another pane's.
 */
export class HerdrPanes {
  protected readonly socket: string;
  protected readonly settings: HostSettings;
  readonly #staged: StagedFiles;
  readonly #clock = new OutputClock();
  /** The pane that each terminal was last seen in. */
  #paneIds = new Map<string, string>();

  constructor(socket: string, settings: HostSettings) {
    this.socket = socket;
    this.settings = settings;
    this.#staged = new StagedFiles(settings.stagingFolder);
  }

  async capture(handle: PaneHandle, {history, color}: {history: number; color?: boolean}): Promise<string> {
    const text = await this.#read(await this.locate(handle), history);
    const lines = (color ? text : text.replace(STYLE, '')).split(/\r?\n/);
    return lines
      .map((line) => line.trimEnd())
      .join('\n')
      .trimEnd();
  }

  async title(handle: PaneHandle): Promise<string> {
    return (await this.locate(handle)).terminal_title ?? '';
  }

  async press(handle: PaneHandle, key: Key): Promise<void> {
    const pane = await this.locate(handle);
    this.#clock.stir(pane);
    await this.call('pane.send_keys', {pane_id: pane.pane_id, keys: [KEYS[key]]});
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

  async paste(handle: PaneHandle, name: string, {bracketed}: {bracketed: boolean}): Promise<void> {
    const pane = await this.locate(handle);
    this.#clock.stir(pane);
    const method = bracketed ? 'pane.send_input' : 'pane.send_text';
    await this.#staged.paste(name, (text) => this.call(method, {pane_id: pane.pane_id, text}));
  }

  unstage(name: string): Promise<void> {
    return Promise.resolve(this.#staged.unstage(name));
  }

  async inputPoint(handle: PaneHandle): Promise<InputPoint> {
    const pane = await this.locate(handle);
    const terminal = {program: herdrProgram(this.settings.environment), socket: this.socket, terminal: handle.pane};
    const {x, y} = await findCursor(terminal, pane.scroll?.viewport_rows ?? USUAL_ROWS);
    const {read} = await this.call('pane.read', {pane_id: pane.pane_id, source: 'visible', format: 'text'});
    const {shell_pid: pid} = (await this.call('pane.process_info', {pane_id: pane.pane_id})).process_info;
    const row = read.text.split('\n')[y] ?? '';
    return {beforeCursor: row.slice(0, x), isLineMode: !pid || (await isInLineMode(await terminalOf(pid)))};
  }

  /** Herdr itself gives its own size to a pane that no terminal shows. */
  resize(): Promise<void> {
    return Promise.resolve();
  }

  attachCommand({pane: terminal}: PaneHandle): AttachCommand {
    const program = herdrProgram(this.settings.environment);
    const direct = [`HERDR_SOCKET_PATH=${this.socket}`, program, 'terminal', 'attach', terminal, '--takeover'];
    return {
      ...viewerCommand(this.settings, 'herdr', program, this.socket, terminal),
      raw: {program: '/usr/bin/env', args: direct},
    };
  }

  /** The server is shared, so it is never stopped. */
  shutDown(): Promise<void> {
    return Promise.resolve();
  }

  protected call<M extends Method>(method: M, params: object): Promise<Result<M>> {
    return callHerdr(this.socket, method, params);
  }

  protected async list(): Promise<HerdrPane[]> {
    const {panes} = await this.call('pane.list', {});
    this.#paneIds = new Map(panes.map((pane) => [pane.terminal_id, pane.pane_id]));
    this.#clock.keepOnly(panes);
    return panes;
  }

  protected async locate({pane: terminal}: PaneHandle): Promise<HerdrPane> {
    const id = this.#paneIds.get(terminal);
    const known = id ? await this.call('pane.get', {pane_id: id}).catch(unlessGone) : undefined;
    if (known?.pane.terminal_id === terminal) return known.pane;

    const pane = (await this.list()).find(({terminal_id: other}) => other === terminal);
    if (!pane) throw new HostError('Herdr: the pane has gone');
    return pane;
  }

  /** `find` gives each pane that matters, with its run and its handle. */
  protected async surveyOf(find: () => Promise<[run: string, HerdrPane, PaneHandle][]>): Promise<Survey> {
    const panes = new Map<string, PaneStatus>();
    const limit = pLimit(READS_AT_ONCE);
    const add = async (run: string, pane: HerdrPane, handle: PaneHandle) => {
      const outputAt = await this.#clock.outputAt(pane, () => this.#read(pane, 0)).catch(unlessGone);
      const rows = pane.scroll?.viewport_rows ?? USUAL_ROWS;
      panes.set(run, {handle, outputAt: outputAt ?? 0, rows, isShown: true});
    };
    try {
      await Promise.all((await find()).map((found) => limit(add, ...found)));
      return {kind: 'known', panes};
    } catch (error) {
      limit.clearQueue();
      return isRefused(error, 'no_server') ? {kind: 'no_server'} : {kind: 'unknown', cause: (error as Error).message};
    }
  }

  /** Always with styles: to read plain history, Herdr may scroll the agent with the mouse wheel. */
  async #read({pane_id: id, scroll}: HerdrPane, history: number): Promise<string> {
    const lines = Math.min(MOST_LINES, history + (scroll?.viewport_rows ?? USUAL_ROWS));
    const isScreen = history === 0 && !scroll?.offset_from_bottom;
    const part = isScreen ? {source: 'visible'} : {source: 'recent_unwrapped', lines};
    const {read} = await this.call('pane.read', {pane_id: id, format: 'ansi', ...part});
    return read.text.replace(OTHER_SEQUENCES, '');
  }
}
