import {Box} from 'ink';
import {useStore} from 'zustand';
import {landingStore} from '../../hooks/landing/selection.ts';
import {layoutOf} from '../../hooks/stores/layout.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {Panel} from '../kit/panel.tsx';
import {Region} from '../kit/region.tsx';
import {itemList, linesOf, listTitle} from './item-list.ts';
import {itemBody, itemTitle} from './open-item.ts';

const BORDERS = 2;
const WIDEST_LIST = 84;

export function LandingView() {
  const {width, height} = useStore(uiStore, ({size}) => size);
  const isStacked = useStore(uiStore, (ui) => layoutOf(ui).isStacked);
  const lines = useStore(landingStore, ({items}) => linesOf(items).length);
  const extent = isStacked
    ? {height: Math.min(lines + BORDERS, Math.round(height * 0.42))}
    : {width: Math.min(WIDEST_LIST, Math.round(width * 0.42))};

  return (
    <Box flexDirection={isStacked ? 'column' : 'row'} flexGrow={1}>
      <Panel title={listTitle} isFocused {...(lines === 0 ? {flexGrow: 1} : extent)}>
        <Region source={itemList} flexGrow={1} />
      </Panel>
      {lines > 0 && (
        <Panel title={itemTitle} isFocused={false} flexGrow={1}>
          <Region source={itemBody} flexGrow={1} marginX={1} />
        </Panel>
      )}
    </Box>
  );
}
