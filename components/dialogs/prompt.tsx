import {useStore} from 'zustand';
import {promptStore} from '../../hooks/dialogs/prompt.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {Dialog} from '../kit/dialog.tsx';
import {Region} from '../kit/region.tsx';
import {lineInput} from '../kit/text-input.ts';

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
