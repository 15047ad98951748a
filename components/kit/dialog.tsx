import {Box} from 'ink';
import {useMemo, type ReactNode} from 'react';
import {useStore} from 'zustand';
import {span, toRow} from '../../hooks/screen/cells.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {titleBar} from './bar.ts';
import {Panel} from './panel.tsx';
import {Region} from './region.tsx';

/** The border and the padding on both sides. */
const SIDES = 4;

/** The room inside a dialog that wants to be this wide. The footer stays in view below it. */
export function useDialogRoom(wanted: number) {
  const {width, height} = useStore(uiStore, ({size}) => size);
  return {width: Math.min(wanted, width - 2) - SIDES, height: height - 4};
}

export function Dialog({title, width, children}: {title: string; width: number; children: ReactNode}) {
  const room = useDialogRoom(width);
  const heading = useMemo(
    () => titleBar([], (theme) => ({name: toRow(span(title, theme.strong)), isFocused: true})),
    [title],
  );
  return (
    <Region opaque>
      <Panel title={heading} isFocused width={room.width + SIDES}>
        <Box flexDirection="column" paddingX={1}>
          {children}
        </Box>
      </Panel>
    </Region>
  );
}
