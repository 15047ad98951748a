import {useStore} from 'zustand';
import {promptStore} from '../../hooks/dialogs/prompt.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {span, toRow} from '../../hooks/screen/cells.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {bar} from '../kit/bar.ts';
import {Dialog, useDialogRoom} from '../kit/dialog.tsx';
import {Region} from '../kit/region.tsx';
import {boxInput, lineInput} from '../kit/text-input.ts';

const input: Source = {
  watches: [promptStore],
  paint({width}) {
    const {field, placeholder} = promptStore.getState();
    return lineInput([], field, placeholder, width, themeStore.getState());
  },
};

export function PromptDialog() {
  return (
    <Dialog title={useStore(promptStore, ({title}) => title)} width={72}>
      <Region source={input} height={1} marginY={1} />
    </Dialog>
  );
}

const box: Source = {
  watches: [promptStore],
  paint(size) {
    const {field, placeholder} = promptStore.getState();
    return boxInput(field, placeholder, size, themeStore.getState());
  },
};

const quote = bar([promptStore], (_, theme) => [
  {row: toRow(span(`> ${promptStore.getState().letter?.quote?.trim().slice(0, 200)}`, theme.muted))},
]);

const LETTER = {width: 76, rows: 6};

export function LetterDialog() {
  const rows = useStore(promptStore, ({letter}) => letter?.rows ?? LETTER.rows);
  const room = useDialogRoom(LETTER.width);
  const hasQuote = useStore(promptStore, ({letter}) => letter?.quote !== undefined);
  return (
    <Dialog title={useStore(promptStore, ({title}) => title)} width={LETTER.width}>
      {hasQuote && <Region source={quote} height={1} />}
      <Region source={box} height={Math.min(rows, room.height - 2)} marginTop={1} />
    </Dialog>
  );
}
