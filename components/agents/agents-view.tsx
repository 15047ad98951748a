import {Box} from 'ink';
import {useStore} from 'zustand';
import {useShallow} from 'zustand/react/shallow';
import {listingStore} from '../../hooks/agents/listing.ts';
import {valueOf} from '../../hooks/input/text-field.ts';
import {filterStore} from '../../hooks/stores/filter.ts';
import {layoutOf} from '../../hooks/stores/layout.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {feedStrip} from '../frame/feed-strip.ts';
import {Panel} from '../kit/panel.tsx';
import {Region} from '../kit/region.tsx';
import {detailTitle, statusLines} from './detail-bars.ts';
import {DetailBody} from './detail-body.tsx';
import {EmptyFleet} from './empty-fleet.tsx';
import {listTitle, sideList, stackedList, tableHeadings, zoomedTable} from './list.ts';

const openFeed = () => uiStore.setState({view: 'feed', focus: 'list'});

export function AgentsView() {
  const feedLines = useStore(uiStore, (ui) => layoutOf(ui).feedLines);
  return (
    <>
      <Fleet />
      <Region source={feedStrip} onClick={openFeed} height={feedLines} flexShrink={0} />
    </>
  );
}

function Fleet() {
  const zoomed = useStore(uiStore, (ui) => ui.zoomed);
  const isListFocused = useStore(uiStore, ({focus}) => focus === 'list' || focus === 'filter');
  const isEmpty = useStore(listingStore, ({agents}) => agents.length === 0);
  const isFiltered = useStore(filterStore, ({agents}) => valueOf(agents) !== '');
  const {
    isStacked,
    listExtent,
    statusLines: statusHeight,
  } = useStore(
    uiStore,
    useShallow((ui) => ({...layoutOf(ui), pane: undefined})),
  );

  if (isEmpty && !isFiltered && isListFocused) return <EmptyFleet />;
  if (zoomed) {
    return (
      <Panel title={listTitle} isFocused flexGrow={1}>
        <Region source={tableHeadings} height={1} />
        <Region source={zoomedTable} flexGrow={1} />
      </Panel>
    );
  }
  return (
    <Box flexDirection={isStacked ? 'column' : 'row'} flexGrow={1}>
      {listExtent > 0 && (
        <Panel
          title={listTitle}
          isFocused={isListFocused}
          {...(isStacked ? {height: listExtent} : {width: listExtent})}
        >
          <Region source={isStacked ? stackedList : sideList} flexGrow={1} />
        </Panel>
      )}
      <Panel title={detailTitle} isFocused={!isListFocused} flexGrow={1}>
        <Region source={statusLines} height={statusHeight} />
        <DetailBody />
      </Panel>
    </Box>
  );
}
