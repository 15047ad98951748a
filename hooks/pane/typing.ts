import type {Agent} from '../../daemon-client/records/agent.ts';
import {hasTerminal} from '../agents/groups.ts';
import {shownAgent} from '../agents/selection.ts';
import {showsConversation} from '../conversation/conversation.ts';
import {pressInConversation} from '../conversation/typing.ts';
import {LEAVE_KEYS, nameOf, wheelLines, type Mouse, type Typed} from '../input/input.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore, type Ui} from '../stores/ui.ts';
import {openReader} from '../viewer/reader.ts';
import {livePane} from './live-pane.ts';
import {noteKeyInPane} from './pointing.ts';
import {hasLostItsFork, showFork} from './shown-fork.ts';

/** The host would take these for the keys that leave, and Esc could end the paste early. */
const UNSAFE_IN_PASTE = /[\x11\x1d\x1b]/g;

export function whyNotType(agent: Agent): string | undefined {
  if (agent.host === 'none') return showsConversation(agent) ? undefined : `is ${agent.state}, and takes no messages`;
  if (agent.state === 'paused') return 'is paused, and takes no keys until it is unpaused';
  return hasTerminal(agent) ? undefined : `is ${agent.state}, and has no terminal`;
}

export function enterPane(attached: Ui['attached'] = false): void {
  const agent = shownAgent();
  if (agent && hasLostItsFork(agent)) showFork(agent.id, undefined);
  uiStore.setState({view: 'agents', tab: 'pane', zoomed: false, focus: 'pane', attached});
}

function leavePane(): void {
  if (uiStore.getState().attached === 'from_shell') surroundings.quit();
  else uiStore.setState({focus: 'list', attached: false});
}

/** With Alt, the host would leave too. */
export function isLeaveKey(input: Typed): boolean {
  return LEAVE_KEYS.includes(nameOf(input).replace('alt+', ''));
}

/** What a program in a pane is sent. */
export function bytesOf(input: Typed): string {
  return input.kind === 'key' ? input.bytes : `\x1b[200~${input.text.replace(UNSAFE_IN_PASTE, '')}\x1b[201~`;
}

export function pressInPane(input: Typed): void {
  if (isLeaveKey(input)) return leavePane();

  // The focus stays when an agent ends, or the rest of a sentence would be taken for the cockpit's keys.
  const agent = shownAgent();
  const why = agent && (hasLostItsFork(agent) ? 'no longer has that fork' : whyNotType(agent));
  if (why && nameOf(input) === 'esc') return leavePane();
  if (why) return notify(`${agent.name} ${why}. Esc leaves it.`, 'warning');
  if (agent?.host === 'none') return pressInConversation(agent, input);

  noteKeyInPane(nameOf(input));
  livePane.session?.send(bytesOf(input));
}

/** A program that asks for the mouse gets it while it has the focus. Otherwise the wheel opens the scrollback. */
export function pointInPane(mouse: Mouse): void {
  const {focus} = uiStore.getState();
  const agent = shownAgent();
  if (focus === 'pane' && livePane.session?.ready?.wantsMouse) {
    livePane.session?.send(
      `\x1b[<${mouse.code};${mouse.x + 1};${mouse.y + 1}${mouse.action === 'release' ? 'm' : 'M'}`,
    );
  } else if (mouse.action === 'wheel_up') openReader({scrollBy: wheelLines(mouse)});
  else if (mouse.action === 'press' && focus !== 'pane' && agent && !whyNotType(agent)) enterPane();
}
