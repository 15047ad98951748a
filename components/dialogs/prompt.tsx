import {useStore} from 'zustand';
import {promptStore} from '../../hooks/dialogs/prompt.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {Dialog} from '../kit/dialog.tsx';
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

export function LetterDialog() {
  return (
    <Dialog title={useStore(promptStore, ({title}) => title)} width={76}>
      <Region source={box} height={6} marginTop={1} />
    </Dialog>
  );
}
