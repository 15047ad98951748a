import {useStore} from 'zustand';
import {movePalette, paletteStore, runEntry, type PaletteEntry} from '../../hooks/dialogs/palette.ts';
import {wheelLines} from '../../hooks/input/input.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {span, toRow} from '../../hooks/screen/cells.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {Dialog, useDialogRoom} from '../kit/dialog.tsx';
import {Region} from '../kit/region.tsx';
import {fitColumns, scrolledTo, tableRow, withCursor, type Column} from '../kit/table.ts';
import {lineInput} from '../kit/text-input.ts';

const WIDTH = 90;

const COLUMNS: Column<PaletteEntry>[] = [
  {
    title: 'what',
    width: 10,
    grow: 1,
    cell: ({title, whyNot}, theme) => toRow(whyNot ? span(`${title} (${whyNot})`, theme.muted) : span(title)),
  },
  {title: 'key', width: 9, align: 'right', cell: ({aside}, theme) => toRow(span(aside, theme.accent))},
];

const query: Source = {
  watches: [paletteStore],
  paint({width}) {
    const theme = themeStore.getState();
    return lineInput(
      toRow(span(': ', theme.accent)),
      paletteStore.getState().query,
      paletteStore.getState().labels.hint,
      width,
      theme,
    );
  },
};

let top = 0;

const results: Source = {
  watches: [paletteStore],
  paint({width, height}) {
    const [{matches, index}, theme] = [paletteStore.getState(), themeStore.getState()];
    if (matches.length === 0) return {rows: [toRow(span(' Nothing matches.', theme.muted))]};
    const columns = fitColumns(COLUMNS, width - 1);
    top = scrolledTo(top, [index, index], matches.length, height);
    const shown = matches.slice(top, top + height);
    return {
      rows: shown.map((entry, y) => withCursor(tableRow(columns, entry, theme), top + y === index, width, theme)),
    };
  },
  onMouse(mouse) {
    if (mouse.action === 'press') runEntry(paletteStore.getState().matches[top + mouse.y]);
    else movePalette(wheelLines(mouse));
  },
};

export function PaletteDialog() {
  const room = useDialogRoom(WIDTH);
  const title = useStore(paletteStore, ({labels}) => labels.title);
  return (
    <Dialog title={title} width={WIDTH}>
      <Region source={query} height={1} marginBottom={1} />
      <Region source={results} height={Math.min(16, room.height - 2)} />
    </Dialog>
  );
}
