import type {Row} from '../screen/cells.ts';
import type {Document} from './document.ts';

/** The nearest row from here in which a match starts, going round at the ends. Letter case is ignored. */
export function findRow(document: Document, query: string, from: number, direction: 1 | -1): number | undefined {
  const wanted = query.toLowerCase();
  for (let step = 0; wanted && step < document.length; step += 1) {
    const index = (from + step * direction + 2 * document.length) % document.length;
    const overflow = document.wraps?.(index) ? document.text(index + 1).slice(0, wanted.length - 1) : '';
    if ((document.text(index) + overflow).toLowerCase().includes(wanted)) return index;
  }
  return undefined;
}

/** The columns of each match in a row, as `[from, to)`. */
export function matchesIn(row: Row, query: string): [number, number][] {
  const wanted = query.toLowerCase();
  const texts = row.map(({text}) => text.toLowerCase());
  const columnOf = texts.flatMap((text, column) => new Array<number>(text.length).fill(column));
  const whole = texts.join('');

  const ranges: [number, number][] = [];
  for (let at = wanted ? whole.indexOf(wanted) : -1; at >= 0; at = whole.indexOf(wanted, at + wanted.length)) {
    ranges.push([columnOf[at] ?? 0, columnOf[at + wanted.length] ?? row.length]);
  }
  return ranges;
}

/** Rows as they were before they were wrapped. */
export function textBetween(document: Document, first: number, last: number): string {
  let text = '';
  for (let index = first; index <= last; index += 1) {
    text += document.wraps?.(index) && index < last ? document.text(index) : `${document.text(index).trimEnd()}\n`;
  }
  return text.slice(0, -1);
}
