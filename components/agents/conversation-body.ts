import type {Agent} from '../../daemon-client/records/agent.ts';
import type {Choice} from '../../daemon-client/records/choice.ts';
import {shownAgent} from '../../hooks/agents/selection.ts';
import {conversationStore} from '../../hooks/conversation/conversation.ts';
import {draftOf, painted, pickedOption, promptOf, typingStore} from '../../hooks/conversation/typing.ts';
import {pointInPane} from '../../hooks/pane/typing.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {paragraph, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {detailViewer} from '../../hooks/viewer/viewer.ts';
import {boxInput} from '../kit/text-input.ts';
import {conversationRows, promptRows} from './conversation-rows.ts';

const MOST_INPUT_ROWS = 6;
const MARGIN = 3;

/** The Pane tab of an agent that has no pane: its conversation, what it asks, and a line to type in. */
export const conversationBody: Source = {
  watches: [conversationStore, typingStore, uiStore, fleetStore, themeStore],
  paint(size) {
    // The scrollback opens at this size, before it is first painted.
    detailViewer.size = size;
    const {width, height} = size;
    const [agent, theme] = [shownAgent(), themeStore.getState()];
    if (!agent) return {rows: []};

    const isTyping = uiStore.getState().focus === 'pane';
    const choice = promptOf(agent);
    const box = {width: width - MARGIN, height: Math.max(1, Math.min(MOST_INPUT_ROWS, height >> 2))};
    const input = boxInput(draftOf(agent), placeholder(agent, choice, isTyping), box, theme);
    const mark = span(' › ', isTyping ? theme.accent : theme.muted);
    const foot = [
      toRow(span('─'.repeat(width), isTyping ? theme.accent : theme.border)),
      ...input.rows.slice(0, box.height).map((row, index) => [...toRow(index === 0 ? mark : span('   ')), ...row]),
    ];

    const prompt = choice && promptRows(choice, pickedOption(choice), width, height - foot.length, theme);
    painted.isPromptCut = prompt?.isCut ?? false;
    const asked = prompt?.rows ?? [];
    const room = Math.max(0, height - foot.length - asked.length);
    const {conversation, problem} = conversationStore.getState();
    const staleness = problem
      ? paragraph(` This may be old. ${problem}`, width, theme.warning).slice(0, room >> 1)
      : [];
    const said = conversation
      ? [...conversationRows(conversation, width, room - staleness.length - (prompt ? 1 : 0), theme), ...staleness]
      : paragraph(` ${problem ?? 'Loading…'}`, width, theme.muted).slice(0, room);

    const gap = new Array<Row>(room - said.length).fill([]);
    const rows = [...said, ...gap, ...asked, ...foot];
    const cursor = {x: MARGIN + input.cursor.x, y: rows.length - foot.length + 1 + input.cursor.y};
    return {rows, cursor: isTyping ? cursor : undefined};
  },
  onMouse: pointInPane,
};

function placeholder({state, activity}: Agent, choice: Choice | undefined, isTyping: boolean): string {
  if (!isTyping) return choice ? 'Enter, to answer here' : 'Enter, to type a message';
  if (choice?.options.length === 0) return 'Type your answer';
  if (choice) return `↑↓ and Enter answer${choice.takes_text ? ', or type your own' : ''}`;
  if (state === 'dormant') return 'A message wakes it';
  if (state === 'paused') return 'A message waits until it is unpaused';
  return activity === 'working' ? 'Working. A message waits for its turn to end' : 'Type a message';
}
