import {useSyncExternalStore} from 'react';
import {pointTitle} from '../../daemon-client/lineage-text.ts';
import {selectionStore} from '../../hooks/agents/selection.ts';
import {wheelLines} from '../../hooks/input/input.ts';
import {
  currentStop,
  enterOutline,
  moveInOutline,
  outlineStore,
  shownTimeline,
  type Stop,
} from '../../hooks/lineage/outline.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {span, toRow} from '../../hooks/screen/cells.ts';
import {clockStore} from '../../hooks/stores/clock.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {layoutOf} from '../../hooks/stores/layout.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {detailViewer} from '../../hooks/viewer/viewer.ts';
import {bar, spread} from '../kit/bar.ts';
import {Region} from '../kit/region.tsx';
import {scrolledTo, withCursor} from '../kit/table.ts';
import {viewerSource} from '../kit/viewer-source.ts';
import {outlineLines} from './lineage-rows.ts';

/** In fewer rows than this, the outline leaves no room for a preview. */
const LEAST_FOR_BOTH = 12;
const WATCHED = [outlineStore, fleetStore, selectionStore, uiStore];

let top = 0;

const outline: Source = {
  watches: [...WATCHED, clockStore, themeStore],
  paint({width, height}) {
    const [lines, theme] = [outlineLines(), themeStore.getState()];
    const isBrowsed = uiStore.getState().focus === 'lineage' || outlineStore.getState().cursor !== undefined;
    const wanted = isBrowsed ? currentStop()?.key : selectionStore.getState().shownId;
    const [first, last] = [lines.findIndex(({key}) => key === wanted), lines.findLastIndex(({key}) => key === wanted)];
    top = scrolledTo(isBrowsed ? top : 0, [first - 1, last + 1], lines.length, height);
    const visible = lines.slice(top, top + height);
    return {
      rows: visible.map(({key, draw}) => withCursor(draw(width - 1, theme), isBrowsed && key === wanted, width, theme)),
    };
  },
  onMouse(mouse) {
    if (uiStore.getState().focus === 'reader') return;
    const key = outlineLines()[top + mouse.y]?.key;
    if (mouse.action === 'press' && key) enterOutline(key);
    if (wheelLines(mouse) !== 0) moveInOutline(Math.sign(wheelLines(mouse)));
  },
};

const previewTitle = bar(WATCHED, (width, theme) => {
  const stop = currentStop();
  const title = toRow(span('┄ ', theme.border), span(titleOf(stop), {...theme.accent, bold: true}), span(' '));
  const points = shownTimeline()?.points ?? [];
  const index = points.findIndex(({id}) => id === stop?.key);
  const position = toRow(span(index < 0 ? '' : ` ${index + 1} of ${points.length} `, theme.muted));
  return spread([{row: title}], [{row: position}], width, toRow(span('┄', theme.border))[0]);
});

const preview = viewerSource(detailViewer);

function titleOf(stop: Stop | undefined): string {
  if (!stop?.point) return stop?.member.agent.name ?? '';
  const isStep = stop.point.kind === 'turn' || stop.point.kind === 'commit';
  return isStep ? `What ${pointTitle(stop.point)} changed` : `All the work at ${pointTitle(stop.point)}`;
}

function subscribe(listener: () => void): () => void {
  const withdrawals = WATCHED.map((store) => store.subscribe(listener));
  return () => withdrawals.forEach((withdraw) => withdraw());
}

/** Nothing, if it takes the whole tab. */
function outlineHeight(): number | undefined {
  const ui = uiStore.getState();
  const {height} = layoutOf(ui).pane;
  if (height < LEAST_FOR_BOTH && ui.focus !== 'reader') return undefined;
  return Math.min(outlineLines().length, Math.floor(height / 2));
}

/** The family and the timeline, above the diff or the history of whatever the cursor is on. */
export function LineageBody() {
  const height = useSyncExternalStore(subscribe, outlineHeight);
  if (height === undefined) return <Region source={outline} flexGrow={1} />;
  return (
    <>
      <Region source={outline} height={height} flexShrink={0} />
      <Region source={previewTitle} height={1} flexShrink={0} />
      <Region source={preview} flexGrow={1} />
    </>
  );
}
