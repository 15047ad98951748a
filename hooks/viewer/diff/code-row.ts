import {diffWordsWithSpace} from 'diff';
import {crop, fit, restyle, span, toRow, type Cell, type Row} from '../../screen/cells.ts';
import type {Span, Style} from '../../screen/style.ts';
import type {Theme} from '../../screen/themes.ts';
import type {PatchLine} from './patch.ts';

const MAX_COLUMNS = 4000;
const MAX_WORD_EDITS = 60;
const INVERSE: Style = {inverse: true};

export interface CodeLine {
  line: PatchLine;
  spans: readonly Span[];
  /** Its line numbers. */
  gutter: string;
}

/**
 * A changed line has a tinted background under its syntax colours. Where the terminal's background is unknown, it is
 * green or red instead. Either way the words that changed stand out, and the sign says which it is.
 */
export function codeRow({line, spans, gutter}: CodeLine, width: number, left: number, theme: Theme): Row {
  const {tints} = theme;
  const isAdded = line.sign === '+';
  const ink = line.sign === ' ' ? undefined : isAdded ? theme.good : theme.bad;
  const text = line.text.slice(0, MAX_COLUMNS);
  const isPlain = (ink && !tints) || text !== line.text;

  const margin = toRow(span(gutter, theme.muted), span(`${line.sign} `, ink));
  let code: Cell[] = toRow(...(isPlain ? [span(text, tints ? undefined : ink)] : spans));
  code = code.concat(crop([], 0, left + width - code.length));
  if (ink && tints) code = restyle(code, isAdded ? tints.added : tints.removed);
  for (const [from, to] of changedColumns(line)) {
    code = restyle(code, (isAdded ? tints?.addedWord : tints?.removedWord) ?? INVERSE, from, to);
  }

  const room = width - margin.length;
  const overflows = code.slice(left + room).some((cell) => cell.text !== ' ');
  return [...margin, ...fit(crop(code, left, room + Number(overflows)), room)];
}

/** Where a line differs from its twin, unless they have little in common. */
function changedColumns({sign, text, twin}: PatchLine): [number, number][] {
  if (!twin || text.length + twin.text.length > MAX_COLUMNS) return [];
  const [before, after] = sign === '+' ? [twin.text, text] : [text, twin.text];
  const parts = diffWordsWithSpace(before, after, {maxEditLength: MAX_WORD_EDITS}) ?? [];
  const shared = parts.filter(({added, removed}) => !added && !removed).map(({value}) => value.trim());
  if (shared.join('').length < 0.4 * Math.min(before.trim().length, after.trim().length)) return [];

  const ranges: [number, number][] = [];
  let passed = '';
  for (const {value, added, removed} of parts.filter((part) => !(sign === '+' ? part.removed : part.added))) {
    if (added || removed) ranges.push([toRow(span(passed)).length, toRow(span(passed + value)).length]);
    passed += value;
  }
  return ranges;
}
