import {createStore} from 'zustand/vanilla';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {clockTime, oneLine} from '../../daemon-client/text.ts';
import {hasTerminal} from '../agents/groups.ts';
import {selectionStore, shownAgent} from '../agents/selection.ts';
import {missionPanels, reportPanels} from '../delegation/panels.ts';
import {shownFork} from '../pane/shown-fork.ts';
import {showsConversation} from '../conversation/conversation.ts';
import {reviewStore} from '../review/review.ts';
import {fleetStore} from '../stores/fleet.ts';
import {explain} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore, type Tab} from '../stores/ui.ts';
import {message, type Content} from './document.ts';
import {factsContent, type Panel} from './facts-document.ts';
import {healthPanels} from './health.ts';
import {textContent} from './text-document.ts';
import {detailViewer} from './viewer.ts';

const POLL_MS = 1500;
const LOG_LINES = 2000;

/** `version` tells whether anything has changed since the last time. */
type Loader = (agent: Agent) => Promise<{version: string; show: () => void}>;

const toShow = (content: Content) => () => detailViewer.update(content);

const ofPanels =
  (panelsOf: (agent: Agent) => Promise<Panel[]>): Loader =>
  async (agent) => {
    const panels = await panelsOf(agent);
    return {version: JSON.stringify(panels), show: toShow(factsContent(panels))};
  };

const LOADERS: Record<Tab, Loader> = {
  async pane(agent) {
    const {id, state, reason} = agent;
    const {text} = await surroundings.reader.call('agent.logs', {
      agent: id,
      color: true,
      fork: shownFork(agent)?.number,
    });
    return {version: text, show: toShow(text.trim() ? textContent([{text}]) : message(`${state}: ${reason}`))};
  },

  async diff({id}) {
    const {loadReview} = await import('../review/loading.ts');
    return loadReview(id);
  },

  async lineage(agent) {
    const {loadTimeline} = await import('../lineage/loading.ts');
    return loadTimeline(agent);
  },

  report: ofPanels(reportPanels),
  mission: ofPanels(missionPanels),
  health: ofPanels(healthPanels),

  async logs({id}) {
    const {reader} = surroundings;
    const [events, startUp, output] = await Promise.all([
      reader.call('feed', {agent: id}),
      reader.call('agent.logs', {agent: id, bootstrap: true, lines: LOG_LINES}),
      reader.call('agent.logs', {agent: id, lines: LOG_LINES}),
    ]);
    const sections = [
      {heading: 'Events', text: events.map(({at, text}) => `${clockTime(at)} ${oneLine(text)}`).join('\n')},
      {heading: 'Start-up', text: startUp.text},
      {heading: 'Output', text: output.text},
    ];
    return {version: JSON.stringify(sections), show: toShow(textContent(sections))};
  },
};

/** One tab of one agent, for as long as it is on the screen. */
interface Showing {
  subject: string;
  version?: string | undefined;
  /** It is loaded afresh when the agent's state, comments, landing, task or run change, and not polled once it has ended. */
  state?: string | undefined;
  next?: NodeJS.Timeout;
  request?: symbol;
}

let showing: Showing | undefined;

export const detailStore = createStore(() => ({isLoading: false}));

/** Keeps the detail viewer filled with the tab that is on the screen. */
export function followDetail(signal: AbortSignal): void {
  for (const store of [uiStore, selectionStore, fleetStore, reviewStore])
    store.subscribe(() => signal.aborted || refresh());
  signal.addEventListener('abort', () => clearTimeout(showing?.next));
}

/** For a change that no record shows. */
export function reloadDetail(): void {
  if (showing) showing.state = undefined;
  refresh();
}

function refresh(): void {
  const {view, tab, zoomed, focus} = uiStore.getState();
  const agent = view === 'agents' && !zoomed ? shownAgent() : undefined;
  const isLivePane = agent && tab === 'pane' && (hasTerminal(agent) || showsConversation(agent)) && focus !== 'reader';
  const subject =
    agent && !isLivePane ? `${agent.id} ${tab} ${JSON.stringify(reviewStore.getState().range)}` : undefined;

  if (subject !== showing?.subject) {
    clearTimeout(showing?.next);
    showing = subject === undefined ? undefined : {subject};
    detailViewer.open(
      message(subject ? 'Loading…' : ''),
      ['diff', 'health', 'report', 'mission'].includes(tab) ? 'start' : 'end',
    );
    detailStore.setState({isLoading: subject !== undefined});
  }
  const delegated = tab === 'report' ? agent?.delegation : tab === 'mission' && agent?.mission;
  const {awaySince} = fleetStore.getState();
  const state = JSON.stringify([agent?.state, agent?.comments, agent?.landing?.status, delegated, awaySince]);
  if (!agent || !showing || showing.state === state) return;
  showing.state = state;
  void load(showing, agent, LOADERS[tab]);
}

async function load(target: Showing, agent: Agent, loader: Loader): Promise<void> {
  clearTimeout(target.next);
  const request = (target.request = Symbol());
  const startedAt = performance.now();
  const loaded = await loader(agent).catch((error: unknown) => ({
    version: undefined,
    show: toShow(
      agent.state === 'pending' || agent.state === 'starting' ? message(agent.reason) : message(explain(error), 'bad'),
    ),
  }));
  if (target !== showing || target.request !== request) return;

  // Nothing moves under a reader, and old data stays while the daemon is away, as the header says.
  const isHeld = uiStore.getState().focus === 'reader' || fleetStore.getState().awaySince !== undefined;
  const isNew = loaded.version === undefined || loaded.version !== target.version;
  if (isNew && (!isHeld || detailStore.getState().isLoading)) {
    target.version = loaded.version;
    loaded.show();
  }
  detailStore.setState({isLoading: false});
  // A worker outlives its orchestrator.
  if (hasEnded(agent.state) && !agent.mission?.worker && loaded.version === target.version) return;

  // A large repository is asked less often, so that it is busy for at most a tenth of the time.
  const pauseMs = Math.max(POLL_MS, 10 * (performance.now() - startedAt));
  target.next = setTimeout(() => void load(target, agent, loader), Math.min(pauseMs, 10 * POLL_MS)).unref();
}
