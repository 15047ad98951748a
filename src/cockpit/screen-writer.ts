import {isSimple} from '../../daemon-client/text.ts';
import type {Point} from '../../hooks/screen/area.ts';
import type {Cell, Row} from '../../hooks/screen/cells.ts';
import {wholeScreen, type Canvas} from './canvas.ts';
import {changedStretches} from './row-changes.ts';
import {findScroll, scrolled, scrollSequence, type Box} from './scrolling.ts';

/** Remembers what the terminal shows, and gives the shortest output that it cheaply can to change that. */
export class ScreenWriter {
  /** Whether the terminal has said that it can scroll between a left and a right margin. */
  hasMargins = false;
  readonly #hasTrueColor: boolean;
  readonly #canvas: Canvas;
  #shown: readonly Row[] = [];
  #cursor = '';
  #sgr: string | undefined;

  constructor({hasTrueColor, canvas = wholeScreen}: {hasTrueColor: boolean; canvas?: Canvas}) {
    this.#canvas = canvas;
    this.#hasTrueColor = hasTrueColor;
  }

  /** After a resize or another program, nothing is known of the screen. */
  forget(): void {
    this.#shown = [];
    this.#cursor = '';
    this.#sgr = undefined;
  }

  /** `boxes` are the parts of the screen whose rows may have moved. */
  update(rows: readonly Row[], cursor: Point | undefined, boxes: readonly Box[] = []): string {
    const scrolls = this.#canvas.canScroll ? boxes.map((box) => this.#scroll(rows, box)).join('') : '';
    const changes = scrolls + rows.map((row, y) => this.#updateRow(row, this.#shown[y], y)).join('');
    const place = cursor ? `${cursor.x},${cursor.y}` : 'hidden';
    if (!changes && place === this.#cursor) return '';
    // A hidden cursor rests on the first cell, which can then be found again when a resize has moved the rows.
    const parking = this.#canvas.moveTo(cursor?.x ?? 0, cursor?.y ?? 0) + (cursor ? '\x1b[?25h' : '\x1b[?25l');
    this.#shown = rows;
    this.#cursor = place;
    return `\x1b[?2026h${changes}${parking}\x1b[?2026l`;
  }

  #scroll(rows: readonly Row[], box: Box): string {
    const scroll = findScroll(this.#shown, rows, box, this);
    if (!scroll) return '';
    this.#shown = scrolled(this.#shown, scroll);
    // The rows that come in take the current background.
    return this.#changeStyle('') + scrollSequence(scroll, rows[0]?.length ?? 0);
  }

  #updateRow(row: Row, old: Row | undefined, y: number): string {
    const stretches = changedStretches(row, old);
    if (stretches.length === 0) return '';

    // Terminals disagree on the width of emoji and joined letters, so such a row may have spilled anywhere.
    const isPlain = [row, old ?? []].every((cells) => cells.every(({text}) => text !== '' && isSimple(text)));
    if (!isPlain) return this.#write(row, y, 0, row.length);
    return stretches.map(({from, to}) => this.#write(row, y, from, to)).join('');
  }

  #write(row: Row, y: number, from: number, to: number): string {
    let output = this.#canvas.moveTo(from, y);
    for (let x = from; x < to; x += 1) {
      const {text, sgr} = row[x] as Cell;
      output += this.#changeStyle(sgr);
      let width = 1;
      while (row[x + width]?.text === '') width += 1;
      // Whatever width the terminal gives this character, its cells are cleared and the next one is in its column.
      output += width === 1 && isSimple(text) ? text : `\x1b[${width}X${text}${this.#canvas.moveTo(x + width, y)}`;
      x += width - 1;
    }
    return output;
  }

  #changeStyle(sgr: string): string {
    if (sgr === this.#sgr) return '';
    this.#sgr = sgr;
    return styleSequence(sgr, this.#hasTrueColor);
  }
}

/** A row as a line of ordinary output. */
export function lineOf(row: Row, {hasTrueColor}: {hasTrueColor: boolean}): string {
  const cells = row.map(({text, sgr}, x) => (sgr === row[x - 1]?.sgr ? text : styleSequence(sgr, hasTrueColor) + text));
  return cells.join('') + styleSequence('', hasTrueColor);
}

function styleSequence(sgr: string, hasTrueColor: boolean): string {
  return `\x1b[0${hasTrueColor ? sgr : sgr.replace(/;[34]8;(?:5;\d+|2;(\d+);(\d+);(\d+))/g, toPalette)}m`;
}

/** The nearest of the 256 colours: a step of the grey ramp, or a corner of the 6x6x6 cube. */
function toPalette(color: string, ...groups: string[]): string {
  if (groups[0] === undefined) return color;
  const [red = 0, green = 0, blue = 0] = groups.slice(0, 3).map(Number);
  const step = (value: number) => (value < 48 ? 0 : Math.max(1, Math.round((value - 55) / 40)));
  const isGrey = Math.max(red, green, blue) - Math.min(red, green, blue) < 16 && green > 4 && green < 244;
  const grey = 232 + Math.min(23, Math.max(0, Math.round((green - 8) / 10)));
  return `${color.slice(0, 4)}5;${isGrey ? grey : 16 + 36 * step(red) + 6 * step(green) + step(blue)}`;
}
