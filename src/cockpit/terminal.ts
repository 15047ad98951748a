import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {writeSync} from 'node:fs';
import type {Size} from '../../hooks/screen/area.ts';
import type {Program} from '../../hooks/stores/surroundings.ts';
import type {Canvas} from './canvas.ts';

/** Each mode that the cockpit needs, as the sequences that set and reset it. */
const MODES = {
  noWrapping: ['\x1b[?7l', '\x1b[?7h'],
  bracketedPaste: ['\x1b[?2004h', '\x1b[?2004l'],
  focusReports: ['\x1b[?1004h', '\x1b[?1004l'],
  kittyKeys: ['\x1b[>1u', '\x1b[<u'],
  xtermKeys: ['\x1b[>4;2m', '\x1b[>4m'],
} as const;
const MOUSE = {on: '\x1b[?1000h\x1b[?1002h\x1b[?1006h', off: '\x1b[?1006l\x1b[?1002l\x1b[?1000l'};
const TITLE = {save: '\x1b[22;2t', restore: '\x1b[23;2t', set: (title: string) => `\x1b]2;${title}\x1b\\`};
const ASK_FOR_COLORS = '\x1b]10;?\x1b\\\x1b]11;?\x1b\\';
const ASK_FOR_MARGINS = '\x1b[?69$p';

/** The operator's real terminal. */
export class Terminal {
  readonly hasTrueColor = /^(truecolor|24bit)$/.test(process.env.COLORTERM ?? '');
  readonly canvas: Canvas;
  #isTaken = false;
  #wantsMouse = false;
  #title: string | undefined;

  constructor(canvas: Canvas) {
    this.canvas = canvas;
  }

  size(): Size {
    return this.canvas.size();
  }

  refit(): void {
    if (this.#isTaken) this.write(this.canvas.refit());
  }

  isReady(): boolean {
    return this.#isTaken && !process.stdout.writableNeedDrain;
  }

  write(text: string): void {
    process.stdout.write(text);
  }

  take(): void {
    this.#isTaken = true;
    process.stdin.setRawMode(true).setEncoding('utf8').resume();
    const modes = Object.values(MODES).map(([set]) => set);
    this.write(this.canvas.open() + modes.join('') + (this.#wantsMouse ? MOUSE.on : ''));
    if (this.#title) this.write(TITLE.save + TITLE.set(this.#title));
  }

  askForColors(): void {
    if (this.#isTaken) this.write(ASK_FOR_COLORS);
  }

  /** Ask before the first frame, which covers the letter that some terminals print when they do not know the question. */
  askForMargins(): void {
    if (this.#isTaken) this.write(ASK_FOR_MARGINS);
  }

  /** Synchronous, so that it can be the last thing that the process does. */
  readonly release = (): void => {
    if (!this.#isTaken) return;
    this.#isTaken = false;
    try {
      const resets = [this.canvas.close(), ...Object.values(MODES).map(([, reset]) => reset)];
      writeSync(process.stdout.fd, (this.#title ? TITLE.restore : '') + MOUSE.off + resets.toReversed().join(''));
      process.stdin.setRawMode(false).pause();
    } catch {
      // The terminal has been closed, so there is nothing to restore.
    }
  };

  useMouse(wanted: boolean): void {
    if (this.#isTaken && wanted !== this.#wantsMouse) this.write(wanted ? MOUSE.on : MOUSE.off);
    this.#wantsMouse = wanted;
  }

  setTitle(title: string | undefined): void {
    const before = this.#title;
    this.#title = title;
    if (!this.#isTaken || title === before) return;
    this.write(title ? (before ? '' : TITLE.save) + TITLE.set(title) : TITLE.restore);
  }

  get isLent(): boolean {
    return !this.#isTaken;
  }

  /** Lends the terminal to another program, and resolves to its exit status. */
  async lend({argv: [program, ...args], cwd, environment, greeting}: Program): Promise<number | null> {
    this.release();
    try {
      if (greeting) this.write(`${greeting}\n`);
      const [status] = (await once(spawn(program, args, {cwd, env: environment, stdio: 'inherit'}), 'exit')) as [
        number,
      ];
      return status;
    } finally {
      this.take();
      this.askForColors();
    }
  }
}
