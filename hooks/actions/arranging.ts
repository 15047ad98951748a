import {listingStore, sortBy, sortColumns, sortStore} from '../agents/listing.ts';
import {clearMarks, moveSelection, selectedAgent, selectionStore, toggleMarks} from '../agents/selection.ts';
import {openMenu} from '../dialogs/menu.ts';
import {valueOf} from '../input/text-field.ts';
import {themeNames} from '../screen/themes.ts';
import {filterStore, setFilter} from '../stores/filter.ts';
import {surroundings} from '../stores/surroundings.ts';
import {tryTheme} from '../stores/theme.ts';
import {uiStore} from '../stores/ui.ts';
import {stopAsking} from '../suggest/asking.ts';
import {suggestStore} from '../suggest/store.ts';
import type {Action} from './action.ts';

const unlessEmpty = () => (selectedAgent() ? undefined : 'No agent is listed');

/** Each step undoes one thing, the most recent kind first. */
function wayBack(): {label: string | undefined; go: () => void} | undefined {
  const {view, zoomed, tab, focus, isInline} = uiStore.getState();
  if (focus === 'review' || focus === 'lineage') return {label: 'back', go: () => uiStore.setState({focus: 'list'})};
  const {asking, set} = suggestStore.getState();
  if (view === 'suggest' && asking) return {label: 'cancel', go: isInline && !set ? surroundings.quit : stopAsking};
  if (view === 'agents' && selectionStore.getState().marks.size > 0) return {label: 'unmark', go: clearMarks};
  if (valueOf(filterStore.getState()[view])) return {label: 'clear filter', go: () => setFilter(view, '')};
  if (isInline) return {label: undefined, go: surroundings.quit};
  if (view !== 'agents') return {label: 'back', go: () => uiStore.setState({view: 'agents'})};
  if (zoomed || tab !== 'pane') return {label: 'back', go: () => uiStore.setState({zoomed: false, tab: 'pane'})};
  return undefined;
}

function chooseSort(): void {
  uiStore.setState({zoomed: true});
  openMenu({
    title: 'Sort by',
    lines: ['The same column again reverses the order.'],
    index: sortColumns.indexOf(sortStore.getState().column),
    items: sortColumns.map((column) => ({label: column, run: () => sortBy(column)})),
  });
}

export const arrangingActions: Action[] = [
  {
    id: 'filter',
    keys: ['/'],
    summary: 'Filter: state:waiting type:codex login',
    label: 'filter',
    run: () => uiStore.setState({focus: 'filter'}),
  },
  {
    id: 'mark',
    keys: ['space'],
    summary: 'Mark or unmark the agent',
    label: 'mark',
    view: 'agents',
    whyNot: unlessEmpty,
    run() {
      toggleMarks([selectedAgent()?.id ?? '']);
      moveSelection(1);
    },
  },
  {
    id: 'mark_all',
    keys: ['*'],
    summary: 'Mark or unmark all that are shown',
    view: 'agents',
    whyNot: unlessEmpty,
    run: () => toggleMarks(listingStore.getState().agents.map(({id}) => id)),
  },
  {
    id: 'zoom',
    keys: ['+'],
    summary: 'Zoom the list into a table, or back',
    label: 'zoom',
    view: 'agents',
    run: () => uiStore.setState(({zoomed}) => ({zoomed: !zoomed})),
  },
  {
    id: 'sort',
    keys: ['S'],
    summary: 'Sort the table',
    label: () => (uiStore.getState().zoomed ? 'sort' : undefined),
    view: 'agents',
    run: chooseSort,
  },
  {
    id: 'back',
    keys: ['esc'],
    summary: 'Clear marks or the filter, or go back',
    label: () => wayBack()?.label,
    run: () => wayBack()?.go(),
  },
  {
    id: 'show_discarded',
    keys: [],
    summary: 'Show discarded agents',
    view: 'agents',
    run: () => setFilter('agents', 'state:discarded'),
  },
  {
    id: 'theme',
    keys: [],
    summary: 'Try another theme',
    run: () =>
      openMenu({
        title: 'Theme',
        lines: ['To keep it, set cockpit.theme in config.yaml.'],
        items: themeNames.map((name) => ({label: name, run: () => tryTheme(name)})),
      }),
  },
  {id: 'redraw', keys: ['ctrl+l'], summary: 'Redraw the screen', run: () => surroundings.redraw()},
];
