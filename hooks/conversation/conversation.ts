import {createStore} from 'zustand/vanilla';
import type {Agent} from '../../daemon-client/records/agent.ts';
import type {Conversation} from '../../daemon-client/records/conversation.ts';
import {hasEnded, isActive} from '../../daemon-client/states.ts';
import {selectionStore, shownAgent} from '../agents/selection.ts';
import {fleetStore} from '../stores/fleet.ts';
import {explain} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isShowingTab, uiStore} from '../stores/ui.ts';

/** Enough to fill a tall screen. The scrollback has the rest. */
const ENTRIES = 60;
const POLL_MS = {working: 120, otherwise: 1000};

interface Shown {
  /** The agent whose conversation is on the screen. */
  agentId: string | undefined;
  conversation: Conversation | undefined;
  /** Why there is none. */
  problem: string | undefined;
}

export const conversationStore = createStore<Shown>(() => ({
  agentId: undefined,
  conversation: undefined,
  problem: undefined,
}));

/** An agent that has ended shows its logs, as any other does. */
export function showsConversation({host, state}: Agent): boolean {
  return host === 'none' && !hasEnded(state);
}

let latest: {agent: Agent; next?: NodeJS.Timeout} | undefined;

/** Keeps the store filled with the conversation whose Pane tab is on the screen. */
export function followConversation(signal: AbortSignal): void {
  const update = () => {
    const agent = signal.aborted ? undefined : wantedAgent();
    if (agent !== latest?.agent) show(agent);
  };
  for (const store of [uiStore, selectionStore, fleetStore]) store.subscribe(update);
  signal.addEventListener('abort', update);
}

export function reloadConversation(): void {
  show(latest?.agent);
}

function wantedAgent(): Agent | undefined {
  const agent = isShowingTab('pane') ? shownAgent() : undefined;
  return agent && showsConversation(agent) ? agent : undefined;
}

function show(agent: Agent | undefined): void {
  clearTimeout(latest?.next);
  if (agent?.id !== conversationStore.getState().agentId) {
    conversationStore.setState({agentId: agent?.id, conversation: undefined, problem: undefined});
  }
  latest = agent && {agent};
  if (latest) void load(latest);
}

async function load(request: NonNullable<typeof latest>): Promise<void> {
  const {id, state, activity} = request.agent;
  const loaded = await surroundings.reader.call('agent.conversation', {agent: id, limit: ENTRIES}).then(
    (conversation) => ({conversation, problem: undefined}),
    (error: unknown) => ({problem: explain(error)}),
  );
  if (request !== latest) return;

  const before = conversationStore.getState();
  if (JSON.stringify({...before, ...loaded}) !== JSON.stringify(before)) conversationStore.setState(loaded);
  // Whatever changes a dormant agent's conversation wakes it, and so changes its record.
  if (state === 'dormant' && !loaded.problem) return;
  const isMoving = isActive(state) && (activity === 'working' || Boolean(before.conversation?.queued.length));
  request.next = setTimeout(() => void load(request), isMoving ? POLL_MS.working : POLL_MS.otherwise).unref();
}
