import {cursorAt, moveInColumn} from '../../hooks/board/cursor.ts';
import {boardStore, shownColumns} from '../../hooks/board/store.ts';
import {wheelLines} from '../../hooks/input/input.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {blanks, fit, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {slotsOf, type Slot} from './column-layout.ts';
import {paintColumn, type PaintedColumn} from './column.ts';

let painted: (Slot & PaintedColumn)[] = [];

/** The queues side by side. If some do not fit, a line above them names those. */
export const boardColumns: Source = {
  watches: [boardStore, fleetStore, themeStore],
  paint({width, height}) {
    const [columns, {cursor}, theme] = [shownColumns(), boardStore.getState(), themeStore.getState()];
    const indexOf = (queue: string | undefined) =>
      Math.max(
        0,
        columns.findIndex(({name}) => name === queue),
      );
    const slots = slotsOf(columns, indexOf(cursor.queue), indexOf(painted[0]?.column.name), width);
    const above = slots.length < columns.length ? [offScreenRow(slots, width, theme)] : [];

    const top = painted.find(({column}) => column.name === cursor.queue)?.top ?? 0;
    painted = slots.map((slot) => {
      const selected = slot.column.name === cursor.queue ? cursor.index : undefined;
      const picture = paintColumn(
        slot.column,
        {width: slot.width, height: height - above.length},
        {top, selected},
        theme,
      );
      return {...slot, ...picture, indexes: [...above.map(() => undefined), ...picture.indexes]};
    });
    const rows = Array.from({length: height - above.length}, (_, y) => painted.flatMap((one) => one.rows[y] ?? []));
    return {rows: [...above, ...rows]};
  },
  onMouse(mouse) {
    const hit = painted.findLast(({x}) => x <= mouse.x);
    const isInColumn = hit?.column.name === boardStore.getState().cursor.queue;
    if (!hit || uiStore.getState().focus === 'reader') return;
    if (wheelLines(mouse) !== 0 && isInColumn) moveInColumn(Math.sign(wheelLines(mouse)));
    else if (mouse.action === 'press' || wheelLines(mouse) !== 0) {
      boardStore.setState({cursor: cursorAt(hit.column, hit.indexes[mouse.y] ?? hit.top)});
    }
  },
};

/** The queues that lie to the left and to the right of the screen, with their counts. */
function offScreenRow(slots: readonly Slot[], width: number, theme: Theme): Row {
  const columns = shownColumns();
  const first = columns.findIndex((column) => column === slots[0]?.column);
  const named = (some: typeof columns) =>
    some.flatMap(({name, count}) => [span(` ${name}`, count > 0 ? {} : theme.muted), span(` ${count} `, theme.muted)]);
  const [before, after] = [named(columns.slice(0, first)), named(columns.slice(first + slots.length))];

  const left = before.length > 0 ? toRow(span(' ‹', theme.accent), ...before) : [];
  const right = toRow(...after);
  const end = after.length > 0 ? toRow(span('› ', theme.accent)) : [];
  const leftWidth = Math.min(left.length, Math.max(width >> 1, width - right.length - end.length));
  const rightWidth = Math.min(right.length, width - leftWidth - end.length);
  const gap = blanks(width - leftWidth - rightWidth - end.length);
  return [...fit(left, leftWidth), ...gap, ...fit(right, rightWidth), ...end];
}
