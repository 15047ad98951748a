import {span, toRow, wrap, type Row} from '../screen/cells.ts';
import type {Span} from '../screen/style.ts';
import type {Theme} from '../screen/themes.ts';

const GUTTER = 2;

/** Shell text with every character in sight. The gutter tells a new line from the rest of a long one. */
export function commandRows(command: string, width: number, theme: Theme): Row[] {
  const lines = command.replace(/\n$/, '').split('\n');
  return lines.flatMap((line, number) =>
    wrap(toRow(...spansOf(line, theme)), width - GUTTER, {atWords: true}).map((row, part) => [
      ...toRow(part > 0 ? span('↳ ', theme.muted) : span(number === 0 ? '$ ' : '  ', theme.accent)),
      ...row,
    ]),
  );
}

/** Controls, characters of no width and spaces that a shell does not split at would all pass unnoticed. */
function spansOf(line: string, theme: Theme): Span[] {
  if (/^[ -~]*$/.test(line)) return [span(line, theme.strong)];
  const unseen = /((?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]|(?<![\p{L}\p{M}])\p{M})/u;
  return line.split(unseen).map((part, index) => {
    if (index % 2 === 0) return span(part, theme.strong);
    return part === '\t' ? span('→ ', theme.muted) : span(markFor(part.codePointAt(0) ?? 0), theme.found);
  });
}

function markFor(code: number): string {
  if (code < 32) return `^${String.fromCharCode(code + 64)}`;
  return `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;
}
