import type {ChangedFile} from '../../../daemon-client/records/diff.ts';
import type {LineSpot} from '../../review/review.ts';
import {blanks, span, toRow} from '../../screen/cells.ts';
import type {Span} from '../../screen/style.ts';
import type {Theme} from '../../screen/themes.ts';
import {codeRow} from './code-row.ts';
import type {Entry} from './entry.ts';
import {pairLines, type Hunk, type PatchLine} from './patch.ts';
import {highlight} from './syntax.ts';

const NARROWEST_SIDE_BY_SIDE = 130;

export function hunkEntries({lines}: Hunk, file: ChangedFile, width: number, theme: Theme): Entry[] {
  const pairs = pairLines(lines);
  const last = lines.at(-1);
  const digits = Math.max(3, String(Math.max(last?.oldNumber ?? 0, last?.newNumber ?? 0)).length) + 1;
  let colored: Map<PatchLine, Span[]> | undefined;
  const draw = (line: PatchLine | undefined, number: number | undefined, columns: number, left: number) => {
    if (!line) return blanks(columns);
    colored ??= colorLines(lines, file.path, theme);
    const gutter = `${String(number).padStart(digits)} `;
    return codeRow({line, gutter, spans: colored.get(line) ?? []}, columns, left, theme);
  };

  // A file that is all new or all gone has nothing to stand beside.
  if (width < NARROWEST_SIDE_BY_SIDE || file.status === 'added' || file.status === 'deleted') {
    return lines.map((line) => ({
      text: line.sign + line.text,
      spots: [spotOf(line, file.path)],
      row: (left) => draw(line, line.sign === '-' ? line.oldNumber : line.newNumber, width, left),
    }));
  }
  const half = Math.floor((width - 1) / 2);
  const halves: Record<PatchLine['sign'], LineSpot['columns']> = {
    '-': [0, half],
    '+': [half + 1, width],
    ' ': undefined,
  };
  return pairs.map(([before, after]) => {
    const shown = [...new Set([before, after])].filter((line) => line !== undefined);
    return {
      text: shown.map((line) => line.sign + line.text).join('\n'),
      spots: shown.map((line) => ({...spotOf(line, file.path), columns: halves[line.sign]})),
      row: (left) => [
        ...draw(before, before?.oldNumber, half, left),
        ...toRow(span('│', theme.border)),
        ...draw(after, after?.newNumber, width - half - 1, left),
      ],
    };
  });
}

function spotOf({sign, text, oldNumber, newNumber}: PatchLine, path: string): LineSpot {
  const isOld = sign === '-';
  return {kind: 'line', path, text, side: isOld ? 'old' : 'new', number: isOld ? oldNumber : newNumber};
}

/** The old and the new text are coloured apart, since together they are not a program. */
function colorLines(lines: readonly PatchLine[], path: string, theme: Theme): Map<PatchLine, Span[]> {
  const colored = new Map<PatchLine, Span[]>();
  for (const otherSign of ['+', '-']) {
    const side = lines.filter(({sign}) => sign !== otherSign);
    const spans = highlight(
      side.map(({text}) => text),
      path,
      theme,
    );
    side.forEach((line, index) => colored.set(line, spans[index] ?? []));
  }
  return colored;
}
