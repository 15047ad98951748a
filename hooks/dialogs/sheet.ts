import {createStore} from 'zustand/vanilla';
import {nameOf, type Typed} from '../input/input.ts';
import {closeDialog, uiStore} from '../stores/ui.ts';
import type {Content} from '../viewer/document.ts';
import {Viewer} from '../viewer/viewer.ts';

interface Sheet {
  title: string;
  width: number;
  /** What `/` opens in its place. */
  search?: (() => void) | undefined;
}

export const sheetViewer = new Viewer();
export const sheetStore = createStore<Sheet>(() => ({title: '', width: 80}));

/** A dialog that is only read: the help, or a report. */
export function openSheet(title: string, content: Content, width = 80, search?: () => void): void {
  sheetViewer.open(content, 'start');
  sheetStore.setState({title, width, search});
  uiStore.setState({dialog: {kind: 'sheet', press}});
}

/** How much of the open dialog's text has still to be scrolled to. */
export function linesBelow(): number {
  return sheetViewer.document.length - sheetViewer.top - sheetViewer.size.height;
}

function press(input: Typed): void {
  const page = sheetViewer.size.height - 1;
  const steps: Record<string, number> = {
    ...{j: 1, down: 1, pagedown: page, space: page, G: Infinity, end: Infinity},
    ...{k: -1, up: -1, pageup: -page, g: -Infinity, home: -Infinity},
  };
  const step = steps[nameOf(input)];
  if (step) sheetViewer.scrollBy(step);
  else if (nameOf(input) === '/') sheetStore.getState().search?.();
  else if (['esc', 'enter', 'q', '?', 'ctrl+c'].includes(nameOf(input))) closeDialog();
}
