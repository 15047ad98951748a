import {useStore} from 'zustand';
import {sheetStore, sheetViewer} from '../../hooks/dialogs/sheet.ts';
import {span, toRow} from '../../hooks/screen/cells.ts';
import {useTheme} from '../../hooks/stores/theme.ts';
import {bar} from '../kit/bar.ts';
import {Dialog, useDialogRoom} from '../kit/dialog.tsx';
import {Region} from '../kit/region.tsx';
import {viewerSource} from '../kit/viewer-source.ts';

const body = viewerSource(sheetViewer);

const rest = bar([sheetViewer.store], (_, theme) => {
  const below = sheetViewer.document.length - sheetViewer.top - sheetViewer.size.height;
  return [{row: toRow(span(below > 0 ? `↓ ${below} more` : '', theme.muted))}];
});

export function SheetDialog() {
  const {title, width} = useStore(sheetStore);
  const content = useStore(sheetViewer.store, (state) => state.content);
  const room = useDialogRoom(width);
  const {length} = content(room.width, useTheme());
  const overflows = length > room.height;
  return (
    <Dialog title={title} width={width}>
      <Region source={body} height={overflows ? room.height - 1 : length} />
      {overflows && <Region source={rest} height={1} />}
    </Dialog>
  );
}
