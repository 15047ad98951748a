import type {Row} from '../../hooks/screen/cells.ts';

/** About what it takes to move the cursor. Fewer cells than this are quicker to write again than to step over. */
const MOVE_BYTES = 8;
const STYLE_BYTES = 7;

interface Stretch {
  from: number;
  to: number;
}

/** The parts of a row that must be written, on a terminal that shows `old`. */
export function changedStretches(row: Row, old: Row | undefined): Stretch[] {
  const stretches: Stretch[] = [];
  if (row === old) return stretches;
  row.forEach(({text, sgr}, x) => {
    if (text === old?.[x]?.text && sgr === old[x].sgr) return;
    const last = stretches.at(-1);
    if (last && x - last.to < MOVE_BYTES) last.to = x + 1;
    else stretches.push({from: x, to: x + 1});
  });
  return stretches;
}

/** About how many bytes turn these rows into those. */
export function costOfChange(shown: readonly Row[], wanted: readonly Row[]): number {
  let bytes = 0;
  wanted.forEach((row, y) => {
    for (const {from, to} of changedStretches(row, shown[y])) {
      bytes += MOVE_BYTES + to - from;
      for (let x = from + 1; x < to; x += 1) if (row[x]?.sgr !== row[x - 1]?.sgr) bytes += STYLE_BYTES;
    }
  });
  return bytes;
}
