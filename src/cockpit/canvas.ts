import type {Size} from '../../hooks/screen/area.ts';

const INLINE_ROWS = 20;

/** The part of the terminal that is drawn on. Each method but `size` gives the sequence that does its work. */
export interface Canvas {
  /** A scroll has to name rows of the screen by number. */
  readonly canScroll: boolean;
  size(): Size;
  open(): string;
  close(): string;
  /** After the terminal has changed its size. */
  refit(): string;
  moveTo(x: number, y: number): string;
}

export const wholeScreen: Canvas = {
  canScroll: true,
  size: () => ({width: process.stdout.columns || 80, height: process.stdout.rows || 24}),
  open: () => '\x1b[?1049h',
  close: () => '\x1b[0m\x1b[?25h\x1b[?1049l',
  refit: () => '',
  moveTo: (x, y) => `\x1b[${y + 1};${x + 1}H`,
};

/** Some rows below the shell's prompt. It moves by steps, and so need not know where on the screen they are. */
export class BelowPrompt implements Canvas {
  readonly canScroll = false;
  #y = 0;

  size(): Size {
    const {width, height} = wholeScreen.size();
    return {width, height: Math.min(INLINE_ROWS, height)};
  }

  /** Line feeds scroll what is above out of the way. */
  open(): string {
    this.#y = this.size().height - 1;
    return '\n'.repeat(this.#y) + this.#erase();
  }

  close(): string {
    return `${this.#erase()}\x1b[?25h`;
  }

  refit(): string {
    return this.#erase() + this.open();
  }

  moveTo(x: number, y: number): string {
    const steps = y - this.#y;
    this.#y = y;
    return `${steps === 0 ? '' : `\x1b[${Math.abs(steps)}${steps < 0 ? 'A' : 'B'}`}\x1b[${x + 1}G`;
  }

  /** From the screen's first cell, tmux would save what it erases in the scrollback, so that cell is erased apart. */
  #erase(): string {
    return `${this.moveTo(1, 0)}\x1b[0m\x1b[J\r\x1b[K`;
  }
}
