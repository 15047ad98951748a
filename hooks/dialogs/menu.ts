import {createStore} from 'zustand/vanilla';
import {nameOf, type Typed} from '../input/input.ts';
import {inBackground, notify} from '../stores/notice.ts';
import {closeDialog, uiStore} from '../stores/ui.ts';
import type {Content} from '../viewer/document.ts';
import {linesBelow, sheetViewer} from './sheet.ts';

export interface MenuItem {
  label: string;
  /** A key that chooses it at once. */
  key?: string;
  /** It agrees to the menu's text, so that must have been scrolled to its end. */
  needsReading?: boolean;
  run?: () => void | Promise<void>;
}

export interface Menu {
  title: string;
  lines: readonly string[];
  /** Text that may be too long for the screen, in place of `lines`. */
  content: Content | undefined;
  items: readonly MenuItem[];
  index: number;
  isDangerous: boolean;
  /** In place of the usual one. */
  width: number | undefined;
}

const STEPS: Record<string, number> = {j: 1, down: 1, right: 1, tab: 1, k: -1, up: -1, left: -1, 'shift+tab': -1};
const PAGES: Record<string, number> = {J: 1, pagedown: 1, K: -1, pageup: -1};

export const menuStore = createStore<Menu>(() => ({
  title: '',
  lines: [],
  content: undefined,
  items: [],
  index: 0,
  isDangerous: false,
  width: undefined,
}));

export function openMenu(menu: Pick<Menu, 'title' | 'items'> & Partial<Menu>): void {
  if (menu.content) sheetViewer.open(menu.content, 'start');
  menuStore.setState({...menuStore.getInitialState(), ...menu});
  uiStore.setState({dialog: {kind: 'menu', press}});
}

/** Names what will be touched, with Cancel selected. */
export function confirm(
  title: string,
  text: readonly string[] | Content,
  action: Required<Pick<MenuItem, 'label' | 'run'>>,
): void {
  openMenu({
    title,
    ...(typeof text === 'function' ? {content: text} : {lines: text}),
    isDangerous: true,
    items: [
      {label: 'Cancel', key: 'n'},
      {...action, key: 'y'},
    ],
  });
}

/** Holds the keys while a menu is worked out, so that those typed ahead do nothing. Esc gives it up. */
export async function whileWaiting<Result>(
  title: string,
  work: Promise<Result>,
  then: (result: Result) => void,
): Promise<void> {
  openMenu({title, lines: ['Looking…'], items: []});
  const {dialog} = uiStore.getState();
  const isOpen = () => uiStore.getState().dialog === dialog;
  try {
    const result = await work;
    if (isOpen()) then(result);
  } finally {
    if (isOpen()) closeDialog();
  }
}

export function choose(item: MenuItem | undefined): void {
  if (item?.needsReading && linesBelow() > 0) {
    turnPage(1);
    return notify('There is more of it. Read to the end, then choose.');
  }
  closeDialog();
  inBackground(item?.run?.());
}

function turnPage(pages: number): void {
  const {height} = sheetViewer.size;
  sheetViewer.scrollBy(pages * (height > 1 ? height - 1 : height));
}

function press(input: Typed): void {
  const {items, index, content} = menuStore.getState();
  const name = nameOf(input);
  const step = STEPS[name];
  const named = items.find(({key}) => key === name);
  if (named) choose(named);
  else if (['esc', 'q', 'ctrl+c'].includes(name)) closeDialog();
  else if (content && PAGES[name]) turnPage(PAGES[name]);
  else if (step) menuStore.setState({index: (index + step + items.length) % items.length});
  else if (name === 'enter' && items[index]) choose(items[index]);
}
