import type {Size} from '../screen/area.ts';
import type {Row} from '../screen/cells.ts';

/** In fewer rows an agent CLI cuts its dialogs short, and the daemon cannot read them. */
const FEWEST_ROWS = 30;

/** The size of an agent's terminal. Only while it is typed into must that be exactly the room that shows it. */
export function terminalSize({width, height}: Size, isTyping: boolean): Size {
  return {width, height: isTyping ? height : Math.max(height, FEWEST_ROWS)};
}

/** The end of a screen that is taller than its room. Blank rows give way first. */
export function preview(rows: readonly Row[], height: number): Row[] {
  const isBlank = (row: Row | undefined) => row?.every(({text}) => text === ' ') ?? true;
  const used = rows.slice(0, rows.findLastIndex((row) => !isBlank(row)) + 1);
  if (used.length <= height) return rows.slice(0, height);
  return used.filter((row, index) => !isBlank(row) || !isBlank(used[index - 1])).slice(-height);
}
