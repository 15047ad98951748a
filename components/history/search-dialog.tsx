import {placeOf, type Hit} from '../../daemon-client/records/history.ts';
import {count} from '../../daemon-client/text.ts';
import {chooseHit, foundHits, moveSearch, searchStore, type Outcome} from '../../hooks/history/search.ts';
import {markedExcerpt} from '../../hooks/history/visit-hit.ts';
import {wheelLines} from '../../hooks/input/input.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {paragraph, span, toRow} from '../../hooks/screen/cells.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {bar} from '../kit/bar.ts';
import {Dialog, useDialogRoom} from '../kit/dialog.tsx';
import {Region} from '../kit/region.tsx';
import {fitColumns, scrolledTo, tableRow, withCursor, type Column} from '../kit/table.ts';
import {lineInput} from '../kit/text-input.ts';

const WIDTH = 130;
const NAME_WIDTH = 18;
const PLACE_WIDTH = 10;

const NO_HITS = {unasked: 'Press Enter to search.', searching: 'Searching…', found: 'Nothing matches.'};

/** No more than half the room goes to what comes before the match. */
function columnsFor(width: number): Column<Hit>[] {
  const lead = Math.floor((width - NAME_WIDTH - PLACE_WIDTH) / 2);
  const excerpt: Column<Hit>['cell'] = (hit, theme) => markedExcerpt(hit, theme, Math.max(0, hit.match.start - lead));
  const columns: Column<Hit>[] = [
    {title: 'agent', width: NAME_WIDTH, cell: (hit) => toRow(span(hit.agent_name))},
    {title: 'where', width: PLACE_WIDTH, cell: (hit, theme) => toRow(span(placeOf(hit), theme.muted))},
    {title: 'text', width: 10, grow: 1, cell: excerpt},
  ];
  return fitColumns(columns, width);
}

const query: Source = {
  watches: [searchStore],
  paint({width}) {
    const theme = themeStore.getState();
    const prompt = toRow(span('/ ', theme.accent));
    return lineInput(prompt, searchStore.getState().query, 'text in a goal, a log or a transcript', width, theme);
  },
};

let top = 0;

const results: Source = {
  watches: [searchStore],
  paint({width, height}) {
    const [{outcome, index}, hits, theme] = [searchStore.getState(), foundHits(), themeStore.getState()];
    if (outcome.kind === 'failed') return {rows: paragraph(outcome.reason, width, theme.bad)};
    if (hits.length === 0) return {rows: paragraph(` ${NO_HITS[outcome.kind]}`, width, theme.muted)};

    const columns = columnsFor(width - 1);
    top = scrolledTo(top, [index, index], hits.length, height);
    const shown = hits.slice(top, top + height);
    return {rows: shown.map((hit, y) => withCursor(tableRow(columns, hit, theme), top + y === index, width, theme))};
  },
  onMouse: (mouse) => (mouse.action === 'press' ? chooseHit(top + mouse.y) : moveSearch(wheelLines(mouse))),
};

const summary = bar([searchStore], (_, theme) => [
  {row: toRow(span(summaryOf(searchStore.getState().outcome), theme.muted))},
]);

function summaryOf(outcome: Outcome): string {
  if (outcome.kind !== 'found' || outcome.hits.length === 0) return '';
  const {hits} = outcome;
  const omitted = hits.reduce((sum, hit) => sum + hit.omitted, 0);
  return [
    ` ${count(hits.length, 'hit')} in ${count(new Set(hits.map((hit) => hit.agent_id)).size, 'agent')}`,
    ...(omitted > 0 ? [`${omitted} earlier left out`] : []),
    ...(hits.at(-1)?.is_cut ? ['the search stopped early'] : []),
  ].join(' · ');
}

export function SearchDialog() {
  const room = useDialogRoom(WIDTH);
  return (
    <Dialog title="Search" width={WIDTH}>
      <Region source={query} height={1} marginBottom={1} />
      <Region source={results} height={Math.min(20, room.height - 3)} />
      <Region source={summary} height={1} />
    </Dialog>
  );
}
