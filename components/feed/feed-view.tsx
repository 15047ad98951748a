import {reveal} from '../../hooks/agents/selection.ts';
import {valueOf} from '../../hooks/input/text-field.ts';
import {span, toRow} from '../../hooks/screen/cells.ts';
import {filterStore} from '../../hooks/stores/filter.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {shownEvents} from '../../hooks/viewer/feed.ts';
import {feedViewer} from '../../hooks/viewer/viewer.ts';
import {titleBar} from '../kit/bar.ts';
import {Panel} from '../kit/panel.tsx';
import {Region} from '../kit/region.tsx';
import {viewerSource} from '../kit/viewer-source.ts';

const title = titleBar([feedViewer.store, filterStore, fleetStore], (theme) => {
  const filter = valueOf(filterStore.getState().feed);
  const isFollowing = feedViewer.store.getState().top === 'end';
  const unseen = filter ? 0 : (fleetStore.getState().feed.at(-1)?.seq ?? 0) - (shownEvents.at(-1)?.seq ?? 0);
  return {
    name: toRow(span('Feed', theme.strong), span(filter && ` /${filter}`, theme.warning)),
    aside: toRow(
      isFollowing ? span('following', theme.muted) : span(`paused${unseen ? `, ${unseen} new` : ''}`, theme.warning),
    ),
    isFocused: true,
  };
});

const events = viewerSource(feedViewer, (index) => {
  const id = shownEvents[index]?.agent_id;
  if (id) reveal(id);
});

export function FeedView() {
  return (
    <Panel title={title} isFocused flexGrow={1}>
      <Region source={events} flexGrow={1} />
    </Panel>
  );
}
