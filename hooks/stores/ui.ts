import {createStore} from 'zustand/vanilla';
import type {Typed} from '../input/input.ts';
import type {Size} from '../screen/area.ts';

/** A view keeps its digit as others are added. */
export const views = [
  {id: 'agents', title: 'Agents', key: '1'},
  {id: 'inbox', title: 'Inbox', key: '2'},
  {id: 'landing', title: 'Landing', key: '3'},
  {id: 'board', title: 'Board', key: '4'},
  {id: 'suggest', title: 'Suggest', key: '5'},
  {id: 'feed', title: 'Feed', key: '6'},
  {id: 'nodes', title: 'Nodes', key: '7'},
] as const;
export type View = (typeof views)[number]['id'];

export const tabs = [
  {id: 'pane', title: 'Pane'},
  {id: 'report', title: 'Report'},
  {id: 'mission', title: 'Mission'},
  {id: 'diff', title: 'Diff'},
  {id: 'lineage', title: 'Lineage'},
  {id: 'health', title: 'Health'},
  {id: 'logs', title: 'Logs'},
] as const;
export type Tab = (typeof tabs)[number]['id'];

/** Where keys go while no dialog is open. */
export type Focus = 'list' | 'review' | 'lineage' | 'pane' | 'run' | 'reader' | 'filter';

export interface Dialog {
  kind: 'spawn' | 'bead' | 'palette' | 'menu' | 'prompt' | 'letter' | 'sheet' | 'search' | 'replay';
  press: (input: Typed) => void;
}

export interface Ui {
  size: Size;
  view: View;
  tab: Tab;
  focus: Focus;
  dialog: Dialog | undefined;
  /** The list fills the screen, as a table. */
  zoomed: boolean;
  /** The pane fills the screen. Leaving it goes back to the cockpit, or ends `caco agent attach`. */
  attached: false | 'from_cockpit' | 'from_shell';
  /** The Suggest view stands alone, below the shell's prompt. */
  isInline: boolean;
  banner: string | undefined;
}

export const uiStore = createStore<Ui>(() => ({
  size: {width: 80, height: 24},
  view: 'agents',
  tab: 'pane',
  focus: 'list',
  dialog: undefined,
  zoomed: false,
  attached: false,
  isInline: false,
  banner: undefined,
}));

export function isShowingTab(wanted: Tab): boolean {
  const {view, tab, zoomed} = uiStore.getState();
  return view === 'agents' && tab === wanted && !zoomed;
}

export function isShowingDiff(): boolean {
  return isShowingTab('diff');
}

export function closeDialog(): void {
  uiStore.setState({dialog: undefined});
}

/** Whether something may open by itself without taking keys that are meant for something else. */
export function isAtRest(): boolean {
  const {dialog, focus} = uiStore.getState();
  return !dialog && focus === 'list';
}
