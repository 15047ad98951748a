import unicode11 from '@xterm/addon-unicode11';
import xterm, {type Terminal} from '@xterm/headless';
import {RESET, type Frame} from '../../daemon-client/replay/recording.ts';
import {terminalRows} from '../pane/terminal-rows.ts';
import type {Row} from '../screen/cells.ts';

/** Between two of these, keys are taken. */
const BATCH_LENGTH = 64 * 1024;

/** Shows the screen as it was at any frame, in an emulated terminal. Only cells come out of it. */
export class Projector {
  /** The screen at the last frame that was reached. */
  rows: Row[] = [];
  readonly #frames: readonly Frame[];
  readonly #onChange: () => void;
  readonly #terminal: Terminal;
  #written = 0;
  #wanted = 0;
  #isBusy = false;
  #isClosed = false;

  constructor(frames: readonly Frame[], onChange: () => void) {
    this.#frames = frames;
    this.#onChange = onChange;
    // Without scrollback, xterm would cut long lines when it narrows, where tmux wraps them.
    this.#terminal = new xterm.Terminal({scrollback: 200, allowProposedApi: true, logLevel: 'off'});
    this.#terminal.loadAddon(new unicode11.Unicode11Addon());
    this.#terminal.unicode.activeVersion = '11';
  }

  get isBehind(): boolean {
    return this.#isBusy;
  }

  show(index: number): void {
    this.#wanted = index + 1;
    if (!this.#isBusy && this.#written !== this.#wanted) void this.#catchUp();
  }

  close(): void {
    this.#isClosed = true;
    if (!this.#isBusy) this.#terminal.dispose();
  }

  async #catchUp(): Promise<void> {
    this.#isBusy = true;
    while (this.#written !== this.#wanted && !this.#isClosed) await this.#writeBatch();
    this.#isBusy = false;
    if (this.#isClosed) return this.#terminal.dispose();
    this.rows = terminalRows(this.#terminal, this.rows);
    this.#onChange();
  }

  /** A terminal cannot be wound back, so it starts again from the start of the run. */
  #writeBatch(): Promise<void> {
    const frames = this.#frames;
    const run = frames[this.#wanted - 1]?.run;
    const startsAfresh = this.#written > this.#wanted || frames[this.#written - 1]?.run !== run;
    if (startsAfresh) this.#written = frames.findIndex((frame) => frame.run === run);

    const {columns = 80, rows = 24} = frames[this.#written] ?? {};
    let text = startsAfresh ? RESET : '';
    while (this.#written < this.#wanted && text.length < BATCH_LENGTH) {
      const frame = frames[this.#written];
      if (frame?.columns !== columns || frame.rows !== rows) break;
      text += frame.text;
      this.#written += 1;
    }
    this.#terminal.resize(columns, rows);
    // xterm takes an empty write for the end of its queue.
    return text ? new Promise((resolve) => this.#terminal.write(text, resolve)) : Promise.resolve();
  }
}
