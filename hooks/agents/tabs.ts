import type {Agent} from '../../daemon-client/records/agent.ts';
import {fleetStore} from '../stores/fleet.ts';
import {tabs, uiStore, type Tab} from '../stores/ui.ts';
import {selectionStore, shownAgent} from './selection.ts';

/** The tabs that only some agents have. */
const IS_FOR: Partial<Record<Tab, (agent: Agent) => boolean>> = {
  report: ({delegation}) => delegation !== null,
  mission: ({mission}) => mission !== null,
};

export function tabsOf(agent: Agent | undefined): (typeof tabs)[number][] {
  return tabs.filter(({id}) => !IS_FOR[id] || (agent && IS_FOR[id](agent)));
}

/** Between an orchestrator and its worker, Mission and Report stand in for each other. Any other agent shows its pane. */
export function followTabs(): void {
  function keepTabOffered(): void {
    const offered = tabsOf(shownAgent()).map(({id}) => id);
    if (!offered.includes(uiStore.getState().tab)) uiStore.setState({tab: offered.find((id) => IS_FOR[id]) ?? 'pane'});
  }
  for (const store of [selectionStore, fleetStore]) store.subscribe(keepTabOffered);
}
