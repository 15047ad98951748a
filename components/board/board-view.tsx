import {Box} from 'ink';
import {useStore} from 'zustand';
import {boardStore} from '../../hooks/board/store.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {Panel} from '../kit/panel.tsx';
import {Region} from '../kit/region.tsx';
import {NARROWEST_COLUMN} from './column-layout.ts';
import {boardColumns} from './columns.ts';
import {noBeads, noBeadsTitle} from './no-beads.ts';
import {beadBody, beadTitle} from './open-bead.ts';
import {teamLineCount, teamLines} from './team-lines.ts';

const SIDE = {least: 56, most: 90, share: 0.36};
const STRIP = {least: 5, share: 0.3, shareWhileRead: 0.6};

export function BoardView() {
  const hasCards = useStore(boardStore, ({board}) => board?.columns.some(({count}) => count > 0));
  return (
    <>
      <Region source={teamLines} height={useStore(boardStore, teamLineCount)} flexShrink={0} />
      {hasCards ? (
        <Cards />
      ) : (
        <Panel title={noBeadsTitle} isFocused flexGrow={1}>
          <Region source={noBeads} flexGrow={1} marginX={1} marginTop={1} />
        </Panel>
      )}
    </>
  );
}

/** The selected bead is beside the columns if they leave room for it, and else below them. */
function Cards() {
  const {width, height} = useStore(uiStore, ({size}) => size);
  const isRead = useStore(uiStore, ({focus}) => focus === 'reader');
  const spare = width - NARROWEST_COLUMN * useStore(boardStore, ({board}) => board?.columns.length ?? 0);
  const isBeside = spare >= SIDE.least;
  const extent = isBeside
    ? {width: Math.min(spare, SIDE.most, Math.max(SIDE.least, Math.round(width * SIDE.share)))}
    : {height: Math.max(STRIP.least, Math.round(height * (isRead ? STRIP.shareWhileRead : STRIP.share)))};
  return (
    <Box flexDirection={isBeside ? 'row' : 'column'} flexGrow={1}>
      <Region source={boardColumns} flexGrow={1} />
      <Panel title={beadTitle} isFocused={isRead} {...extent}>
        <Region source={beadBody} flexGrow={1} marginX={1} />
      </Panel>
    </Box>
  );
}
