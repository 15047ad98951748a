import type {IBufferCell, IBufferLine, Terminal} from '@xterm/headless';
import {printable} from '../../daemon-client/text.ts';
import type {Cell, Row} from '../screen/cells.ts';

/** The screen of an emulated terminal. A row that has not changed is returned as the same object, which is free to paint. */
export function terminalRows(terminal: Terminal, previous: readonly Row[]): Row[] {
  const buffer = terminal.buffer.active;
  const scratch = buffer.getNullCell();
  return Array.from({length: terminal.rows}, (_, y) => {
    const line = buffer.getLine(buffer.baseY + y);
    return line ? readRow(line, terminal.cols, scratch, previous[y] ?? []) : [];
  });
}

function readRow(line: IBufferLine, width: number, scratch: IBufferCell, previous: Row): Row {
  let row: Cell[] | undefined = previous.length === width ? undefined : [];
  for (let x = 0; x < width; x += 1) {
    line.getCell(x, scratch);
    const text = scratch.getWidth() === 0 ? '' : textOf(scratch);
    const sgr = scratch.isAttributeDefault() ? '' : sgrOf(scratch);
    if (!row && previous[x]?.text === text && previous[x]?.sgr === sgr) continue;
    row ??= previous.slice(0, x);
    row.push({text, sgr});
  }
  return row ?? previous;
}

function textOf(cell: IBufferCell): string {
  const text = cell.getChars();
  if (text === '' || cell.isInvisible()) return ' ';
  if (text.length === 1 && text >= ' ' && text <= '~') return text;
  // A mark that reorders text has no width, so it rides on the character before it.
  return printable(text).replace(/(?!^)\ufffd/g, '');
}

function sgrOf(cell: IBufferCell): string {
  let sgr = '';
  if (cell.isBold()) sgr += ';1';
  if (cell.isDim()) sgr += ';2';
  if (cell.isItalic()) sgr += ';3';
  if (cell.isUnderline()) sgr += ';4';
  if (cell.isInverse()) sgr += ';7';
  if (cell.isStrikethrough()) sgr += ';9';
  if (!cell.isFgDefault()) sgr += colorSgr(30, cell.getFgColor(), cell.isFgRGB());
  if (!cell.isBgDefault()) sgr += colorSgr(40, cell.getBgColor(), cell.isBgRGB());
  return sgr;
}

function colorSgr(base: 30 | 40, color: number, isRgb: boolean): string {
  if (isRgb) return `;${base + 8};2;${color >> 16};${(color >> 8) & 255};${color & 255}`;
  if (color < 8) return `;${base + color}`;
  return color < 16 ? `;${base + 52 + color}` : `;${base + 8};5;${color}`;
}
