import stringWidth from 'string-width';
import {oneLine} from '../../../daemon-client/text.ts';

const PLAIN_WORDS = /^([!-~]+( [!-~]+)*)?$/;

/** Aligns cells under their headings. The last column is left as long as it is. */
export function table(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map(cellOf));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.width ?? 0), 0),
  );
  const pad = ({text, width}: {text: string; width: number}, column: number) =>
    text + ' '.repeat((widths[column] ?? 0) - width);
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

function cellOf(given: string): {text: string; width: number} {
  if (PLAIN_WORDS.test(given)) return {text: given, width: given.length};
  const text = oneLine(given);
  return {text, width: stringWidth(text)};
}

/** Labels and their values, one a line. A value that is missing is left out. */
export function facts(values: Record<string, string | number | null | undefined>): string {
  const entries = Object.entries(values).filter(([, value]) => value !== null && value !== undefined && value !== '');
  const width = Math.max(...entries.map(([label]) => label.length)) + 2;
  return entries
    .map(([label, value]) => label.padEnd(width) + String(value).replaceAll('\n', `\n${' '.repeat(width)}`))
    .join('\n');
}

export function indented(text: string): string {
  return text.trimEnd().replace(/^/gm, '    ');
}

export function warningLines(warnings: readonly string[]): string[] {
  return warnings.map((text) => `warning: ${text}`);
}
