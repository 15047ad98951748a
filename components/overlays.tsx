import {Box} from 'ink';
import type {ComponentType} from 'react';
import {useStore} from 'zustand';
import {isTooSmall} from '../hooks/stores/layout.ts';
import {noticeStore} from '../hooks/stores/notice.ts';
import {uiStore, type Dialog} from '../hooks/stores/ui.ts';
import {BeadDialog} from './dialogs/bead-form.tsx';
import {MenuDialog} from './dialogs/menu.tsx';
import {NoticeLines} from './dialogs/notice.tsx';
import {PaletteDialog} from './dialogs/palette.tsx';
import {LetterDialog, PromptDialog} from './dialogs/prompt.tsx';
import {SheetDialog} from './dialogs/sheet.tsx';
import {SpawnDialog} from './dialogs/spawn-form.tsx';
import {ReplayScreen} from './history/replay-screen.tsx';
import {SearchDialog} from './history/search-dialog.tsx';

const DIALOGS: Record<Dialog['kind'], ComponentType> = {
  spawn: SpawnDialog,
  bead: BeadDialog,
  palette: PaletteDialog,
  menu: MenuDialog,
  prompt: PromptDialog,
  letter: LetterDialog,
  sheet: SheetDialog,
  search: SearchDialog,
  replay: ReplayScreen,
};

/** What lies over the views. It is an Ink tree of its own, so that neither has to be drawn again for the other. */
export function Overlays() {
  const size = useStore(uiStore, (ui) => ui.size);
  const kind = useStore(uiStore, ({dialog}) => dialog?.kind);
  const notice = useStore(noticeStore, (state) => state.notice);
  if (isTooSmall(size) || !(kind ?? notice)) return null;

  const OpenDialog = kind && DIALOGS[kind];
  return (
    <Box flexDirection="column" width={size.width} height={size.height - 1}>
      <Box flexGrow={1} flexBasis={0} alignItems="center" justifyContent="center" paddingTop={1}>
        {OpenDialog && <OpenDialog />}
      </Box>
      {notice && <NoticeLines notice={notice} width={size.width} />}
    </Box>
  );
}
