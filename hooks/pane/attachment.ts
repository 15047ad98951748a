import unicode11 from '@xterm/addon-unicode11';
import xterm, {type Terminal} from '@xterm/headless';
import {spawn, type IDisposable, type IPty} from 'node-pty';
import type {Picture, Size} from '../screen/area.ts';
import type {Row} from '../screen/cells.ts';
import {surroundings} from '../stores/surroundings.ts';
import {terminalColors} from '../stores/theme.ts';
import {terminalRows} from './terminal-rows.ts';

/** Past this much unparsed output, the host is made to wait, and it skips frames instead. */
const MAX_BACKLOG = 256 * 1024;
const SHOW_CURSOR_MODE = 25;

export interface AttachCommand {
  program: string;
  args: string[];
}

/** A client of the terminal host, on a pty, drawing into an emulated terminal. Only cells come out of it. */
export class Attachment {
  readonly #terminal: Terminal;
  readonly #pty: IPty;
  readonly #listeners: IDisposable[];
  #rows: Row[] = [];
  #showsCursor = true;
  #backlog = 0;

  constructor({program, args}: AttachCommand, size: Size, events: Record<'ready' | 'changed' | 'exited', () => void>) {
    const dimensions = {cols: size.width, rows: size.height};
    this.#terminal = new xterm.Terminal({...dimensions, scrollback: 0, allowProposedApi: true, logLevel: 'off'});
    this.#terminal.loadAddon(new unicode11.Unicode11Addon());
    this.#terminal.unicode.activeVersion = '11';
    this.#answerQueries();

    const {PATH, HOME, TERMINFO, TERMINFO_DIRS} = surroundings.environment;
    const env = Object.fromEntries(Object.entries({PATH, HOME, TERMINFO, TERMINFO_DIRS}).filter(([, value]) => value));
    this.#pty = spawn(program, args, {...dimensions, name: 'xterm-256color', cwd: '/', env});
    this.#listeners = [
      this.#pty.onData((output) => this.#take(output, events.changed)),
      this.#pty.onExit(events.exited),
      this.#terminal.buffer.onBufferChange(() => this.isReady && queueMicrotask(events.ready)),
      this.#terminal.onData((input) => this.#pty.write(input)),
    ];
  }

  /** Until the client has taken over its terminal, what is typed would be echoed or lost. */
  get isReady(): boolean {
    return this.#terminal.buffer.active.type === 'alternate';
  }

  get wantsMouse(): boolean {
    return this.#terminal.modes.mouseTrackingMode !== 'none';
  }

  /** Going through the emulator makes it parse the echo at once, instead of on a timer. */
  send(bytes: string): void {
    this.#terminal.input(bytes, true);
  }

  picture({width, height}: Size): Picture {
    const terminal = this.#terminal;
    if (width !== terminal.cols || height !== terminal.rows) {
      terminal.resize(width, height);
      this.#pty.resize(width, height);
    }
    this.#rows = terminalRows(terminal, this.#rows);
    const {cursorX, cursorY} = terminal.buffer.active;
    return {rows: this.#rows, cursor: this.#showsCursor ? {x: Math.min(cursorX, width - 1), y: cursorY} : undefined};
  }

  close(): void {
    for (const listener of this.#listeners) listener.dispose();
    this.#pty.resume();
    this.#pty.kill();
    this.#terminal.dispose();
  }

  #take(output: string, changed: () => void): void {
    this.#backlog += output.length;
    if (this.#backlog > MAX_BACKLOG) this.#pty.pause();
    this.#terminal.write(output, () => {
      this.#backlog -= output.length;
      if (this.#backlog === 0) this.#pty.resume();
      changed();
    });
  }

  /** A newer tmux holds back Esc until it has been told the terminal's name and colours. */
  #answerQueries(): void {
    const {parser} = this.#terminal;
    const answer = (text: string) => {
      this.#pty.write(text);
      return true;
    };
    parser.registerCsiHandler({prefix: '>', final: 'q'}, () => answer('\x1bP>|Caco\x1b\\'));
    const {foreground = '#d0d0d0', background = '#000000'} = terminalColors;
    for (const [code, hex] of [
      [10, foreground],
      [11, background],
    ] as const) {
      const color = hex.slice(1).replace(/../g, '$&$&/').slice(0, -1);
      parser.registerOscHandler(code, (query) => query === '?' && answer(`\x1b]${code};rgb:${color}\x1b\\`));
    }
    for (const final of ['h', 'l']) {
      parser.registerCsiHandler({prefix: '?', final}, (modes) => {
        if (modes.includes(SHOW_CURSOR_MODE)) this.#showsCursor = final === 'h';
        return false;
      });
    }
  }
}
