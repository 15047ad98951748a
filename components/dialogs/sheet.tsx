import {useStore} from 'zustand';
import {sheetStore} from '../../hooks/dialogs/sheet.ts';
import {Dialog, useDialogRoom} from '../kit/dialog.tsx';
import {ScrolledText} from '../kit/scrolled-text.tsx';

export function SheetDialog() {
  const {title, width} = useStore(sheetStore);
  return (
    <Dialog title={title} width={width}>
      <ScrolledText room={useDialogRoom(width)} />
    </Dialog>
  );
}
