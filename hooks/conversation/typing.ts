import {createStore} from 'zustand/vanilla';
import type {Agent} from '../../daemon-client/records/agent.ts';
import type {Choice} from '../../daemon-client/records/choice.ts';
import {nameOf, type Typed} from '../input/input.ts';
import {edit, fieldWith, valueOf, type TextField} from '../input/text-field.ts';
import {fleetStore} from '../stores/fleet.ts';
import {inBackground, notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {openReader} from '../viewer/reader.ts';
import {reloadConversation} from './conversation.ts';

const PAGE_LINES = 10;
/** A path, such as `/etc/hosts`, is no command. */
const SLASH_COMMAND = /^\/[\w:.-]+(?:\s|$)/;

const HINTS = {
  'ctrl+q': 'leave',
  enter: 'send',
  esc: 'interrupt',
  'ctrl+j': 'new line',
  pageup: 'scrollback',
};

/** A driven turn takes no commands. */
export function conversationHints(agent: Agent | undefined): Record<string, string> {
  return agent?.driven ? HINTS : {...HINTS, '/caco-help': 'commands'};
}

interface Typing {
  /** By agent, so that leaving loses nothing. */
  drafts: Record<string, TextField>;
  /** No option is picked until the operator moves to one, so an Enter that was meant for a message answers nothing. */
  picked: {choice: string; option: number} | undefined;
}

export const typingStore = createStore<Typing>(() => ({drafts: {}, picked: undefined}));

/** What the last painting found. */
export const painted = {isPromptCut: false};

/** Each order waits for the one before, so that messages are queued as they were typed. */
let sending: Promise<unknown> = Promise.resolve();

export function draftOf({id}: Agent): TextField {
  return typingStore.getState().drafts[id] ?? fieldWith();
}

/** What the agent's program is waiting on. */
export function promptOf({id}: Agent): Choice | undefined {
  return fleetStore
    .getState()
    .choices.find(({agent_id: own, kind}) => own === id && (kind === 'permission' || kind === 'question'));
}

export function pickedOption(choice: Choice): number | undefined {
  const {picked} = typingStore.getState();
  return picked?.choice === choice.id ? picked.option : undefined;
}

export function pressInConversation(agent: Agent, input: Typed): void {
  const draft = draftOf(agent);
  const key = nameOf(input);
  if (key === 'enter') submit(agent, valueOf(draft).trim());
  else if (key === 'ctrl+c' && valueOf(draft)) setDraft(agent, fieldWith());
  else if (key === 'esc' || key === 'ctrl+c') interrupt(agent);
  else if (key === 'up' || key === 'down') pick(promptOf(agent), key === 'down' ? 1 : -1);
  else if (key === 'pageup') openReader({scrollBy: -PAGE_LINES});
  else setDraft(agent, edit(draft, input, {multiline: true}));
}

function setDraft({id}: Agent, draft: TextField): void {
  typingStore.setState(({drafts}) => ({drafts: {...drafts, [id]: draft}}));
}

function pick(choice: Choice | undefined, step: 1 | -1): void {
  if (!choice?.options.length) return;
  const {length} = choice.options;
  const option = ((pickedOption(choice) ?? (step === 1 ? -1 : 0)) + step + length) % length;
  typingStore.setState({picked: {choice: choice.id, option}});
}

function interrupt({id, name, activity}: Agent): void {
  if (activity === 'working' || activity === 'asking') {
    inBackground(surroundings.daemon.call('agent.interrupt', {agent: id}));
  } else notify(`${name} has no turn to interrupt. Ctrl+Q leaves.`);
}

function submit(agent: Agent, text: string): void {
  const choice = promptOf(agent);
  if (!text) return choice && choose(choice);

  setDraft(agent, fieldWith());
  const sent = sending.then(() => send(agent, text, choice));
  sending = sent.then(reloadConversation, () => {
    const since = valueOf(draftOf(agent));
    setDraft(agent, fieldWith(since ? `${text}\n${since}` : text));
  });
  inBackground(sent);
}

function send({id: agent, driven}: Agent, text: string, choice: Choice | undefined): Promise<unknown> {
  const {daemon} = surroundings;
  if (choice?.takes_text) return daemon.call('choices.resolve', {choice: choice.id, text});
  return SLASH_COMMAND.test(text) && !driven
    ? daemon.call('agent.slash', {agent, text})
    : daemon.call('msg.send', {agent, body: text});
}

function choose(choice: Choice): void {
  const option = pickedOption(choice);
  if (option === undefined) return notify('Pick an answer with the arrows first.', 'warning');
  if (painted.isPromptCut && choice.kind === 'permission' && choice.options[option] !== 'Deny') {
    return notify('It does not all fit here. Leave with Ctrl+Q, and read it in the Inbox.', 'warning');
  }
  typingStore.setState({picked: undefined});
  inBackground(surroundings.daemon.call('choices.resolve', {choice: choice.id, option: option + 1}));
}
