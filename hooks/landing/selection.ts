import {createStore} from 'zustand/vanilla';
import {selectionStore} from '../agents/selection.ts';
import {valueOf} from '../input/text-field.ts';
import {filterStore} from '../stores/filter.ts';
import {agentById, fleetStore} from '../stores/fleet.ts';
import {uiStore} from '../stores/ui.ts';
import {isUnderWay, itemsOf, type Item} from './items.ts';

/** The rows of the Landing view while it is open, and the one under the cursor. */
export const landingStore = createStore<{items: readonly Item[]; key: string | undefined}>(() => ({
  items: [],
  key: undefined,
}));

export function selectedItem(): Item | undefined {
  const {items, key} = landingStore.getState();
  return items.find((item) => item.key === key);
}

export function moveInLandings(steps: number): void {
  const {items, key} = landingStore.getState();
  const index = items.findIndex((item) => item.key === key) + steps;
  landingStore.setState({key: items[Math.max(0, Math.min(items.length - 1, index))]?.key});
}

export function followLandings(): void {
  fleetStore.subscribe(({landings, conflicts}, before) => {
    if (landings !== before.landings || conflicts !== before.conflicts) relist();
  });
  filterStore.subscribe(({landing}, before) => landing !== before.landing && relist());
  uiStore.subscribe(({view}, before) => view !== before.view && relist({isOpening: true}));
}

/** The cursor stays with its row as that moves. The view opens on the selected agent, if that is being landed or was just rejected. */
function relist({isOpening = false} = {}): void {
  if (uiStore.getState().view !== 'landing') return;
  const {landings, conflicts} = fleetStore.getState();
  const items = itemsOf(landings, conflicts, valueOf(filterStore.getState().landing));
  const before = landingStore.getState();
  const {selectedId = ''} = selectionStore.getState();

  const own = agentById(selectedId)?.landing;
  const wanted = isOpening
    ? items.find(({key}) => own && key === own.id && (isUnderWay(own) || own.status === 'rejected'))
    : (items.find(({key}) => key === before.key) ?? items[before.items.findIndex(({key}) => key === before.key)]);
  landingStore.setState({items, key: (wanted ?? items[0])?.key});
}
