import {Box, Text} from 'ink';
import type {ComponentType} from 'react';
import {useStore} from 'zustand';
import {isTooSmall, SMALLEST_SCREEN} from '../hooks/stores/layout.ts';
import {uiStore, type View} from '../hooks/stores/ui.ts';
import {AgentsView} from './agents/agents-view.tsx';
import {attachedStatus} from './agents/detail-bars.ts';
import {DetailBody} from './agents/detail-body.tsx';
import {BoardView} from './board/board-view.tsx';
import {FeedView} from './feed/feed-view.tsx';
import {footer} from './frame/footer.ts';
import {header} from './frame/header.ts';
import {InboxView} from './inbox/inbox-view.tsx';
import {Region} from './kit/region.tsx';
import {LandingView} from './landing/landing-view.tsx';
import {NodesView} from './nodes/nodes-view.tsx';
import {SuggestView} from './suggest/suggest-view.tsx';

const VIEWS: Record<View, ComponentType> = {
  agents: AgentsView,
  inbox: InboxView,
  landing: LandingView,
  board: BoardView,
  suggest: SuggestView,
  feed: FeedView,
  nodes: NodesView,
};

export function App() {
  const size = useStore(uiStore, (ui) => ui.size);
  const attached = useStore(uiStore, (ui) => ui.attached);
  return (
    <Box flexDirection="column" {...size}>
      {attached ? <Attached /> : isTooSmall(size) ? <TooSmall /> : <Cockpit />}
    </Box>
  );
}

function Cockpit() {
  const CurrentView = VIEWS[useStore(uiStore, ({view}) => view)];
  const isInline = useStore(uiStore, (ui) => ui.isInline);
  return (
    <>
      {!isInline && <Region source={header} height={1} flexShrink={0} />}
      <CurrentView />
      <Region source={footer} height={1} flexShrink={0} />
    </>
  );
}

function Attached() {
  const isReading = useStore(uiStore, ({focus}) => focus === 'reader');
  return (
    <>
      <Region source={attachedStatus} height={1} />
      <DetailBody />
      {isReading && <Region source={footer} height={1} />}
    </>
  );
}

function TooSmall() {
  return <Text>{`Caco needs a terminal of at least ${SMALLEST_SCREEN.width}x${SMALLEST_SCREEN.height}.`}</Text>;
}
