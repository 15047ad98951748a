import {Box} from 'ink';
import {useStore} from 'zustand';
import {uiStore} from '../../hooks/stores/ui.ts';
import {suggestLayout, type SuggestLayout} from '../../hooks/suggest/layout.ts';
import {suggestStore} from '../../hooks/suggest/store.ts';
import {Panel} from '../kit/panel.tsx';
import {Region} from '../kit/region.tsx';
import {aboutLines} from './about-lines.ts';
import {ItemList, listTitle} from './item-list.tsx';
import {noItems} from './no-items.ts';
import {itemBody, itemTitle} from './open-item.ts';
import {outputBody, outputTitle} from './run-output.ts';

const BORDERS = 2;

export function SuggestView() {
  const {focus} = useStore(uiStore);
  const {set, items} = useStore(suggestStore);
  const layout = suggestLayout();
  return (
    <Box flexDirection="column" flexGrow={1}>
      {set && <Region source={aboutLines} height={layout.aboutHeight} flexShrink={0} />}
      {items.length === 0 && (
        <Panel title={listTitle} isFocused flexGrow={1}>
          <Region source={noItems} flexGrow={1} />
        </Panel>
      )}
      {items.length > 0 && layout.pickerHeight > 0 && <Picker {...layout} isFocused={focus !== 'run'} />}
      {items.length > 0 && layout.output.height > 0 && (
        <Panel title={outputTitle} isFocused={focus === 'run'} flexGrow={1}>
          <Region source={outputBody} flexGrow={1} marginX={1} />
        </Panel>
      )}
    </Box>
  );
}

function Picker({isStacked, pickerHeight, list, isFocused}: SuggestLayout & {isFocused: boolean}) {
  return (
    <Box flexDirection={isStacked ? 'column' : 'row'} height={pickerHeight} flexShrink={0}>
      <Panel title={listTitle} isFocused={isFocused} {...list}>
        <ItemList width={list.width - BORDERS} height={list.height - BORDERS} />
      </Panel>
      <Panel title={itemTitle} isFocused={false} flexGrow={1}>
        <Region source={itemBody} flexGrow={1} marginX={1} />
      </Panel>
    </Box>
  );
}
