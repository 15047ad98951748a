import {createStore} from 'zustand/vanilla';
import {nameOf, type Typed} from '../input/input.ts';
import {inBackground} from '../stores/notice.ts';
import {closeDialog, uiStore} from '../stores/ui.ts';

export interface MenuItem {
  label: string;
  /** A key that chooses it at once. */
  key?: string;
  run?: () => void | Promise<void>;
}

export interface Menu {
  title: string;
  lines: readonly string[];
  items: readonly MenuItem[];
  index: number;
  isDangerous: boolean;
}

const STEPS: Record<string, number> = {j: 1, down: 1, right: 1, tab: 1, k: -1, up: -1, left: -1, 'shift+tab': -1};

export const menuStore = createStore<Menu>(() => ({title: '', lines: [], items: [], index: 0, isDangerous: false}));

export function openMenu(menu: Pick<Menu, 'title' | 'items'> & Partial<Menu>): void {
  menuStore.setState({...menuStore.getInitialState(), ...menu});
  uiStore.setState({dialog: {kind: 'menu', press}});
}

/** Names what will be touched, with Cancel selected. */
export function confirm(title: string, lines: readonly string[], action: Required<Omit<MenuItem, 'key'>>): void {
  openMenu({
    title,
    lines,
    isDangerous: true,
    items: [
      {label: 'Cancel', key: 'n'},
      {...action, key: 'y'},
    ],
  });
}

export function choose(item: MenuItem | undefined): void {
  closeDialog();
  inBackground(item?.run?.());
}

function press(input: Typed): void {
  const {items, index} = menuStore.getState();
  const name = nameOf(input);
  const step = STEPS[name];
  const named = items.find(({key}) => key === name);
  if (named) choose(named);
  else if (step) menuStore.setState({index: (index + step + items.length) % items.length});
  else if (name === 'enter') choose(items[index]);
  else if (['esc', 'q', 'ctrl+c'].includes(name)) closeDialog();
}
