import {useStore} from 'zustand';
import {linesBelow, sheetViewer} from '../../hooks/dialogs/sheet.ts';
import type {Size} from '../../hooks/screen/area.ts';
import {span, toRow} from '../../hooks/screen/cells.ts';
import {useTheme} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {bar} from './bar.ts';
import {Region} from './region.tsx';
import {viewerSource} from './viewer-source.ts';

const body = viewerSource(sheetViewer);

const rest = bar([sheetViewer.store], (_, theme) => {
  // In a menu, the arrows are taken.
  const how = uiStore.getState().dialog?.kind === 'menu' ? ': J and K scroll' : '';
  return [{row: toRow(span(linesBelow() > 0 ? `↓ ${linesBelow()} more${how}` : '', theme.muted))}];
});

/** The text of the open dialog, in no more room than it needs. */
export function ScrolledText({room}: {room: Size}) {
  const content = useStore(sheetViewer.store, (state) => state.content);
  const {length} = content(room.width, useTheme());
  const overflows = length > room.height;
  return (
    <>
      <Region source={body} height={overflows ? room.height - 1 : length} />
      {overflows && <Region source={rest} height={1} />}
    </>
  );
}
