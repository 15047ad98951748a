import {useStore} from 'zustand';
import {createStore} from 'zustand/vanilla';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {setFilter} from '../stores/filter.ts';
import {agentById, fleetStore} from '../stores/fleet.ts';
import {uiStore} from '../stores/ui.ts';
import {listingStore, spareFromFolds} from './listing.ts';

/** Longer than the gap between repeats of a held key. */
const SETTLE_MS = 60;

interface Selection {
  /** The agent under the cursor, which keys act on. */
  selectedId: string | undefined;
  /** The agent in the detail panel. It trails a moving cursor, so that no move waits for Ink or for tmux. */
  shownId: string | undefined;
  marks: ReadonlySet<string>;
}

export const selectionStore = createStore<Selection>(() => ({
  selectedId: undefined,
  shownId: undefined,
  marks: new Set(),
}));

let timer: NodeJS.Timeout | undefined;

export const selectedAgent = () => agentById(selectionStore.getState().selectedId);
export const shownAgent = () => agentById(selectionStore.getState().shownId);

/** A slice of the agent in the detail panel. */
export function useShownAgent<Slice>(pick: (agent: Agent) => Slice): Slice | undefined {
  const id = useStore(selectionStore, ({shownId}) => shownId);
  return useStore(fleetStore, ({agents}) => {
    const agent = id === undefined ? undefined : agents.get(id);
    return agent && pick(agent);
  });
}

/** Marked agents that the filter hides are left alone: nothing is done unseen. */
export function markedAgents(): Agent[] {
  const {marks} = selectionStore.getState();
  return marks.size === 0 ? [] : listingStore.getState().agents.filter(({id}) => marks.has(id));
}

export function select(id: string | undefined): void {
  clearTimeout(timer);
  selectionStore.setState({selectedId: id, shownId: id});
}

/** Shows an agent, whatever view, fold or filter was in the way. */
export function reveal(id: string): void {
  const isListed = () => listingStore.getState().agents.some((agent) => agent.id === id);
  spareFromFolds(id);
  if (!isListed()) setFilter('agents', agentById(id)?.state === 'discarded' ? 'state:discarded' : '');
  uiStore.setState({view: 'agents'});
  select(id);
}

export function settleSelection(): void {
  const {selectedId, shownId} = selectionStore.getState();
  if (selectedId !== shownId) select(selectedId);
}

export function moveSelection(steps: number): void {
  const {agents} = listingStore.getState();
  const {selectedId} = selectionStore.getState();
  const index = agents.findIndex(({id}) => id === selectedId);
  selectionStore.setState({selectedId: agents[Math.max(0, Math.min(agents.length - 1, index + steps))]?.id});
  clearTimeout(timer);
  timer = setTimeout(settleSelection, SETTLE_MS);
}

/** Marks them all, or unmarks them if all are marked. */
export function toggleMarks(ids: readonly string[]): void {
  const marks = new Set(selectionStore.getState().marks);
  const wereMarked = ids.every((id) => marks.has(id));
  for (const id of ids) marks[wereMarked ? 'delete' : 'add'](id);
  selectionStore.setState({marks});
}

export function clearMarks(): void {
  selectionStore.setState({marks: new Set()});
}

/** The selection stays with its agent as rows move, and passes to a neighbour when that agent leaves the list. */
export function followSelection(): void {
  listingStore.subscribe(keepSelectionListed);
  selectionStore.subscribe(({selectedId}) => spareFromFolds(selectedId));
  uiStore.subscribe(({focus}, before) => {
    if (focus !== before.focus) keepSelectionListed(listingStore.getState(), listingStore.getState());
  });
}

function keepSelectionListed({agents}: {agents: readonly Agent[]}, before: {agents: readonly Agent[]}): void {
  const {selectedId} = selectionStore.getState();
  const {focus} = uiStore.getState();
  // What is typed into one agent must never go on into another.
  if (['pane', 'reader', 'review'].includes(focus) || agents.some(({id}) => id === selectedId)) return;
  const index = before.agents.findIndex(({id}) => id === selectedId);
  select(agents[Math.max(0, Math.min(agents.length - 1, index))]?.id);
}
