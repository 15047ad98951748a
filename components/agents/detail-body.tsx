import {useStore} from 'zustand';
import {hasTerminal} from '../../hooks/agents/groups.ts';
import {shownAgent, useShownAgent} from '../../hooks/agents/selection.ts';
import {showsConversation} from '../../hooks/conversation/conversation.ts';
import {livePane} from '../../hooks/pane/live-pane.ts';
import {preview, terminalSize} from '../../hooks/pane/preview.ts';
import {pointInPane} from '../../hooks/pane/typing.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {paragraph} from '../../hooks/screen/cells.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {detailViewer} from '../../hooks/viewer/viewer.ts';
import {Region} from '../kit/region.tsx';
import {viewerSource} from '../kit/viewer-source.ts';
import {conversationBody} from './conversation-body.ts';
import {diffBar, diffBody} from './diff-body.ts';
import {LineageBody} from './lineage-body.tsx';

const documentBody = viewerSource(detailViewer);

const paneBody: Source = {
  watches: [livePane, uiStore, fleetStore],
  paint(size) {
    // The scrollback opens at this size, before it is first painted.
    detailViewer.size = size;
    const isTyping = uiStore.getState().focus === 'pane';
    const picture = livePane.session?.ready?.picture(terminalSize(size, isTyping));
    if (picture) return isTyping ? picture : {rows: preview(picture.rows, size.height)};

    const agent = shownAgent();
    const away = agent?.unreachable_since
      ? `${agent.node} is out of reach. The pane comes back when it does.`
      : undefined;
    const text = away ?? livePane.session?.problem ?? (agent?.state === 'starting' ? `${agent.reason}…` : 'Loading…');
    return {rows: paragraph(`\n ${text}`, size.width, themeStore.getState().muted)};
  },
  onMouse: pointInPane,
};

/** The live pane, or the document of the tab. */
export function DetailBody() {
  const wantsPane = useStore(uiStore, ({tab, focus}) => tab === 'pane' && focus !== 'reader');
  const isLive = useShownAgent(hasTerminal);
  const isConversation = useShownAgent(showsConversation);
  const isDiff = useStore(uiStore, ({tab}) => tab === 'diff');
  const isLineage = useStore(uiStore, ({tab}) => tab === 'lineage');
  if (isLineage) return <LineageBody />;
  if (isDiff) {
    return (
      <>
        <Region source={diffBar} height={1} flexShrink={0} />
        <Region source={diffBody} flexGrow={1} />
      </>
    );
  }
  if (wantsPane && isConversation) return <Region source={conversationBody} flexGrow={1} />;
  return <Region source={wantsPane && isLive ? paneBody : documentBody} flexGrow={1} />;
}
