import {shownAgent} from '../agents/selection.ts';
import {conversationStore} from '../conversation/conversation.ts';
import {conversationHints} from '../conversation/typing.ts';
import {paletteStore} from '../dialogs/palette.ts';
import {promptStore} from '../dialogs/prompt.ts';
import {sheetStore} from '../dialogs/sheet.ts';
import {REPLAY_HINTS} from '../history/replay.ts';
import {SEARCH_HINTS} from '../history/search.ts';
import {LEAVE_KEYS} from '../input/input.ts';
import {uiStore, type Dialog} from '../stores/ui.ts';
import {suggestStore} from '../suggest/store.ts';
import {runPaneStore} from '../suggest/typing.ts';
import {readerKeys} from '../viewer/reader.ts';
import type {Place} from './action.ts';
import {actionById, actionOfKey, currentPlace, inThisView, keyFor, perform, whyUnavailable} from './index.ts';

export interface Hint {
  key: string;
  label: string;
  run?: () => void;
}

/** The actions in the footer, in the order in which they are given room. */
const FOOTER = [
  ...[
    'type',
    'answer',
    ...['take', 'mission', 'report', 'steer', 'fold', 'stop_run', 'close_child'],
    'next_pane',
    'agent_bead',
    'compare',
    'new',
    'back',
    'sort',
    'last',
    'pause',
    'resume',
    'attach',
    'diff',
    'land',
    'stop',
  ],
  ...['send_comments', 'message'],
  ...['scroll_down', 'next_file'],
  ...['next_in_need', 'filter', 'scrollback', 'discard', 'undo_discard', 'logs', 'mark', 'zoom', 'shell', 'quit'],
  ...['fork', 'timeline', 'handoff', 'heartbeat'],
];
const WHILE_READING = ['scroll_down', 'next_file', 'scrollback', 'back'];
const TURNS = ['previous_turn', 'next_turn'];
const IN_PLACE: Record<Place, string[]> = {
  diff: ['review', 'diff_range', ...TURNS, 'answer', 'compare', 'land', 'send_comments', ...WHILE_READING, ...FOOTER],
  review: [
    ...['show_newer', 'open_file', 'comment', 'delete_comment', 'seen', ...TURNS, 'send_comments', 'back'],
    ...['next_file', 'diff_range', 'answer', 'land', 'other_side', 'search_diff'],
  ],
  lineage: ['open_lineage', 'capture', 'handoff', ...WHILE_READING, ...FOOTER],
  mission: ['edit_mission', 'mission_editor', 'stop_run', 'steer', 'switch_mission', ...WHILE_READING, ...FOOTER],
  landing: [
    ...['approve_landing', 'retry_landing', 'cancel_landing', 'landing_earlier', 'landing_later'],
    ...['landing_agent', 'landing_diff', 'back', 'scroll_down', 'scrollback', 'filter', 'quit'],
  ],
  board: [
    ...['bead_landing', 'new_bead', 'move_bead', 'edit_bead', 'assign_bead', 'bead_agent', 'note_bead', 'close_bead'],
    ...['read_bead', 'release_bead', 'bead_diff', 'launch_roles', 'message_role', 'why_idle', 'board_project'],
    ...['filter', 'back', 'scroll_down', 'quit'],
  ],
  suggest: [
    ...['run_suggestion', 'cancel_suggestion', 'later_set', 'undo_dismiss', 'dismiss_suggestion', 'edit_suggestion'],
    ...['copy_suggestion', 'ask_again', 'ask_with_prompt', 'browse_sets', 'ask_in_scope', 'suggestion_agent'],
    ...['back', 'scrollback', 'filter', 'quit'],
  ],
  nodes: ['node_agents', 'new_on_node', 'drain_node', 'forget_node', 'filter', 'back', 'quit'],
};
const IN_INBOX = ['type', 'down', 'diff', 'next_tab', 'scroll_down', 'back', 'filter', 'quit'];
const ALWAYS = ['palette', 'help'];
const ALWAYS_INLINE = ['quit', 'help'];

const DIALOG_HINTS: Record<Dialog['kind'], Record<string, string>> = {
  spawn: {enter: 'start', tab: 'next field', '←→': 'choose', esc: 'close', 'ctrl+j': 'new line', '↑': 'earlier goal'},
  bead: {enter: 'save', tab: 'next field', '←→': 'choose', esc: 'close', 'ctrl+j': 'new line'},
  palette: {enter: 'run', '↑↓': 'move', esc: 'close'},
  menu: {enter: 'choose', '↑↓': 'move', esc: 'cancel'},
  prompt: {enter: 'go ahead', esc: 'cancel'},
  letter: {enter: 'send', 'ctrl+j': 'new line', esc: 'close, and keep the draft'},
  sheet: {'↑↓': 'scroll', esc: 'close'},
  search: SEARCH_HINTS,
  replay: REPLAY_HINTS,
};

const hintsOf = (labels: Record<string, string>) => Object.entries(labels).map(([key, label]) => ({key, label}));

/** What the keys do just now. Those in `always` keep their place however narrow the screen is. */
export function currentHints(): {hints: Hint[]; always: Hint[]} {
  const {dialog, focus, isInline} = uiStore.getState();
  if (dialog) return {hints: hintsOf(dialogHints(dialog)), always: []};
  switch (focus) {
    case 'pane':
      if (conversationStore.getState().agentId) return {hints: hintsOf(conversationHints(shownAgent())), always: []};
      return {
        hints: [{key: LEAVE_KEYS.join(' or '), label: 'leaves the pane. Every other key goes to the agent.'}],
        always: [],
      };
    case 'run':
      if (!runPaneStore.getState().pane) return {hints: hintsOf({esc: 'goes back. The run has ended.'}), always: []};
      return {hints: hintsOf({[LEAVE_KEYS.join(' or ')]: 'leaves the run. Every other key goes to it.'}), always: []};
    case 'filter':
      return {hints: hintsOf({enter: 'keep', esc: 'clear'}), always: []};
    case 'reader':
      return {
        hints: readerKeys.flatMap(({keys: [key = ''], label, run}) => (label ? {key, label, run} : [])),
        always: [],
      };
    case 'list':
    case 'review':
    case 'lineage': {
      const always = isInline ? ALWAYS_INLINE : ALWAYS;
      const ids = [...new Set(footerIds())].filter((id) => !always.includes(id));
      return {hints: ids.flatMap(actionHint), always: always.flatMap(actionHint)};
    }
  }
}

function dialogHints({kind}: Dialog): Record<string, string> {
  const hints = DIALOG_HINTS[kind];
  if (kind === 'sheet' && sheetStore.getState().search) return {...hints, '/': 'search'};
  if (kind === 'palette') return {...hints, enter: paletteStore.getState().labels.verb};
  return kind === 'letter' ? {...hints, enter: promptStore.getState().letter?.verb ?? 'send'} : hints;
}

function footerIds(): string[] {
  const {view, tab, zoomed} = uiStore.getState();
  const place = currentPlace();
  if (place === 'suggest' && suggestStore.getState().asking) return ['back', ...IN_PLACE.suggest];
  if (place) return IN_PLACE[place];
  if (view === 'agents' && tab === 'report' && !zoomed) return ['answer', 'take', ...WHILE_READING, ...FOOTER];
  return view === 'inbox' ? IN_INBOX : [...(tab === 'pane' || zoomed ? [] : WHILE_READING), ...FOOTER];
}

function actionHint(id: string): Hint[] {
  const action = actionById(id);
  const key = keyFor(action);
  if (!key || actionOfKey(key) !== action) return [];
  const {label: wording} = inThisView(action);
  const label = typeof wording === 'function' ? wording() : wording;
  return label && !whyUnavailable(action) ? [{key, label, run: () => perform(action)}] : [];
}
