import {lastMatch, oneLine, type Capture} from './capture.ts';
import type {BoxLayout} from './layout.ts';
import {styledRuns} from './styles.ts';

/** The places of its two edges among the lines. */
export interface InputBox {
  top: number;
  bottom: number;
}

const MAX_LINES_ABOVE = 6;

/** Only the lowest box can be the live one. */
export function findInputBox(lines: readonly string[], layout: BoxLayout): InputBox | undefined {
  const box = betweenEdges(lines, layout) ?? betweenBlanks(lines, layout);
  return box && !lines.slice(box.bottom + 1).some((line) => layout.leftover.test(line)) ? box : undefined;
}

function betweenEdges(lines: readonly string[], layout: BoxLayout): InputBox | undefined {
  const bottom = lastMatch(lines, layout.bottom);
  let top = lastMatch(lines, layout.top, bottom - 1);
  // A draft may hold a line like an edge, but a shorter one.
  const width = lines[bottom]?.length ?? 0;
  while (top >= 0 && (lines[top]?.length ?? 0) < width / 2) top = lastMatch(lines, layout.top, top);

  return top >= 0 && layout.prompt.test(lines[top + 1] ?? '') ? {top, bottom} : undefined;
}

/** The transcript shows a sent prompt in the same way, so the line above tells them apart. */
function betweenBlanks(lines: readonly string[], {prompt, paddedUnder}: BoxLayout): InputBox | undefined {
  if (!paddedUnder) return undefined;
  const first = lastMatch(lines, prompt);
  const above = lastMatch(lines, paddedUnder, first);
  if (above < 0 || first - above > MAX_LINES_ABOVE || lines[first - 1] !== '') return undefined;

  const footer = lines.findIndex((line, at) => at > first && /^ {0,2}\S/.test(line));
  return {top: first - 1, bottom: footer < 0 ? lines.length : Math.max(first + 1, footer - 1)};
}

export function readInput({lines, coloured}: Capture, {top, bottom}: InputBox, layout: BoxLayout): 'empty' | 'draft' {
  const content = lines.slice(top + 1, bottom).join('\n');
  if (layout.otherMode?.test(content)) return 'draft';
  const words = oneLine(content.replace(layout.prompt, ''));
  if (words === '') return 'empty';

  const readsAsPlaceholder = layout.placeholder?.test(words) === true;
  if (!coloured) return readsAsPlaceholder ? 'empty' : 'draft';

  const runs = styledRuns(coloured, top + 1, bottom);
  const letters = runs.flatMap((run) => Array.from(run.text.replace(/\s/g, ''), () => run));
  const shown = letters.slice(-Array.from(words.replaceAll(' ', '')).length);
  // A drawn cursor covers the first letter of a placeholder.
  const rest = shown.length > 1 && shown[0]?.isInverse ? shown.slice(1) : shown;
  return rest.every(({isDim, colour}) => isDim || (readsAsPlaceholder && colour !== 'default')) ? 'empty' : 'draft';
}
