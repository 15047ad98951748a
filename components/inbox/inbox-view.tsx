import {Box} from 'ink';
import {useStore} from 'zustand';
import {inboxStore} from '../../hooks/inbox/inbox.ts';
import {layoutOf} from '../../hooks/stores/layout.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {Panel} from '../kit/panel.tsx';
import {Region} from '../kit/region.tsx';
import {entryList, listTitle} from './entry-list.ts';
import {entryBody, entryTitle} from './open-entry.ts';

const MOST_STACKED_ROWS = 5;
const BORDERS = 2;

export function InboxView() {
  const length = useStore(inboxStore, ({entries}) => Math.min(entries.length, MOST_STACKED_ROWS));
  const isStacked = useStore(uiStore, (ui) => layoutOf(ui).isStacked);
  const listWidth = useStore(uiStore, (ui) => layoutOf(ui).listExtent);
  const extent = isStacked ? {height: length + BORDERS} : {width: listWidth};

  return (
    <Box flexDirection={isStacked ? 'column' : 'row'} flexGrow={1}>
      <Panel title={listTitle} isFocused={length === 0} {...(length === 0 ? {flexGrow: 1} : extent)}>
        <Region source={entryList} flexGrow={1} />
      </Panel>
      {length > 0 && (
        <Panel title={entryTitle} isFocused flexGrow={1}>
          <Region source={entryBody} flexGrow={1} marginX={1} />
        </Panel>
      )}
    </Box>
  );
}
