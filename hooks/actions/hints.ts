import {LEAVE_KEYS} from '../input/input.ts';
import {uiStore, type Dialog} from '../stores/ui.ts';
import {readerKeys} from '../viewer/reader.ts';
import {actionById, inThisView, keyFor, perform, whyUnavailable} from './index.ts';

export interface Hint {
  key: string;
  label: string;
  run?: () => void;
}

/** The actions in the footer, in the order in which they are given room. */
const FOOTER = [
  ...['type', 'answer', 'new', 'back', 'sort', 'last', 'pause', 'resume', 'attach', 'diff', 'stop', 'message'],
  ...['scroll_down', 'next_file'],
  ...['next_in_need', 'filter', 'scrollback', 'discard', 'undo_discard', 'logs', 'mark', 'zoom', 'shell', 'quit'],
  'heartbeat',
];
const WHILE_READING = ['scroll_down', 'next_file', 'scrollback', 'back'];
const IN_INBOX = ['type', 'down', 'next_tab', 'scroll_down', 'back', 'filter', 'quit'];
const ALWAYS = ['palette', 'help'];

const DIALOG_HINTS: Record<Dialog['kind'], Record<string, string>> = {
  spawn: {enter: 'start', tab: 'next field', '←→': 'choose', esc: 'close', 'ctrl+j': 'new line', '↑': 'earlier goal'},
  palette: {enter: 'run', '↑↓': 'move', esc: 'close'},
  menu: {enter: 'choose', '↑↓': 'move', esc: 'cancel'},
  prompt: {enter: 'go ahead', esc: 'cancel'},
  letter: {enter: 'send', 'ctrl+j': 'new line', esc: 'close, and keep the draft'},
  sheet: {'↑↓': 'scroll', esc: 'close'},
};

const hintsOf = (labels: Record<string, string>) => Object.entries(labels).map(([key, label]) => ({key, label}));

/** What the keys do just now. Those in `always` keep their place however narrow the screen is. */
export function currentHints(): {hints: Hint[]; always: Hint[]} {
  const {dialog, focus, view, tab, zoomed} = uiStore.getState();
  if (dialog) return {hints: hintsOf(DIALOG_HINTS[dialog.kind]), always: []};
  switch (focus) {
    case 'pane':
      return {
        hints: [{key: LEAVE_KEYS.join(' or '), label: 'leaves the pane. Every other key goes to the agent.'}],
        always: [],
      };
    case 'filter':
      return {hints: hintsOf({enter: 'keep', esc: 'clear'}), always: []};
    case 'reader':
      return {
        hints: readerKeys.flatMap(({keys: [key = ''], label, run}) => (label ? {key, label, run} : [])),
        always: [],
      };
    case 'list': {
      const ids = new Set(
        view === 'inbox' ? IN_INBOX : [...(tab === 'pane' || zoomed ? [] : WHILE_READING), ...FOOTER],
      );
      return {hints: [...ids].flatMap(actionHint), always: ALWAYS.flatMap(actionHint)};
    }
  }
}

function actionHint(id: string): Hint[] {
  const action = actionById(id);
  const key = keyFor(action);
  const {label: wording} = inThisView(action);
  const label = typeof wording === 'function' ? wording() : wording;
  return key && label && !whyUnavailable(action) ? [{key, label, run: () => perform(action)}] : [];
}
