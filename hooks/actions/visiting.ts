import {existsSync} from 'node:fs';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {oneLine} from '../../daemon-client/text.ts';
import {selectedAgent} from '../agents/selection.ts';
import {selectedCard} from '../board/store.ts';
import {openSpawnForm} from '../dialogs/spawn-form.ts';
import {answerOpenEntry} from '../inbox/answer.ts';
import {openEntry} from '../inbox/inbox.ts';
import {runEditor} from '../input/editor.ts';
import {enterPane, whyNotType} from '../pane/typing.ts';
import {enterReview} from '../review/cursor.ts';
import {openDiff, revealDiff} from '../review/visit.ts';
import {fleetStore} from '../stores/fleet.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isShowingDiff, uiStore, type Tab} from '../stores/ui.ts';
import {chosen} from '../suggest/store.ts';
import {openReader} from '../viewer/reader.ts';
import type {Action} from './action.ts';
import {NO_AGENT} from './bulk.ts';

/** The parts of an action on the selected agent alone. `whyNot` gives the rest of a sentence that starts with its name. */
export function onSelected(
  run: (agent: Agent) => void | Promise<void>,
  whyNot?: (agent: Agent) => string | undefined,
): Pick<Action, 'view' | 'whyNot' | 'run'> {
  return {
    view: 'agents',
    whyNot() {
      const agent = selectedAgent();
      const why = agent && whyNot?.(agent);
      return agent ? why && `${agent.name} ${why}` : NO_AGENT;
    },
    run() {
      const agent = selectedAgent();
      return agent && run(agent);
    },
  };
}

function unlessCheckedOut({checkout, node}: Agent): string | undefined {
  const {cluster, node: here} = fleetStore.getState();
  if (cluster && node !== here?.name) return `has its checkout on ${node}`;
  return existsSync(checkout) ? undefined : 'has no checkout';
}
const showing = (tab: Tab) => ({
  ...onSelected(() => uiStore.setState({tab, zoomed: false})),
  label: () => (uiStore.getState().tab === tab ? undefined : tab),
});

function asker(): string | undefined {
  const entry = openEntry();
  return entry?.kind === 'prompt' ? entry.first.agent_id : undefined;
}

async function openShell({name, checkout}: Agent): Promise<void> {
  const {environment} = surroundings;
  const greeting = `A shell in the checkout of ${oneLine(name)}. Exit it to return to Caco.`;
  await surroundings.run({argv: [environment.SHELL || '/bin/sh'], cwd: checkout, environment, greeting});
}

async function openEditor({checkout}: Agent): Promise<void> {
  await runEditor('.', checkout);
}

/** A child whose pane is gone still has its report. */
const hasOnlyReport = (agent: Agent | undefined) => Boolean(agent?.delegation && hasEnded(agent.state));

function enter(agent: Agent): void {
  if (hasOnlyReport(agent)) uiStore.setState({tab: 'report', zoomed: false});
  else enterPane();
}

function enterLabel(): string | undefined {
  const {tab, zoomed} = uiStore.getState();
  if (!hasOnlyReport(selectedAgent())) return 'type';
  return tab === 'report' && !zoomed ? undefined : 'report';
}

function copy(what: string, text: string): void {
  surroundings.copy(text);
  notify(`Copied the ${what}: ${text}`);
}

export const visitingActions: Action[] = [
  {id: 'new', keys: ['n'], summary: 'Start a new agent', label: 'new', run: () => openSpawnForm()},
  {
    id: 'type',
    keys: ['enter'],
    summary: 'Type into the pane; in the Inbox, answer',
    label: enterLabel,
    ...onSelected(enter, (agent) => (hasOnlyReport(agent) ? undefined : whyNotType(agent))),
    inInbox: {label: 'answer', whyNot: () => (openEntry() ? undefined : 'Nothing waits for you'), run: answerOpenEntry},
  },
  {
    id: 'attach',
    keys: ['a'],
    summary: 'Attach, full screen',
    label: 'attach',
    ...onSelected(() => enterPane('from_cockpit'), whyNotType),
  },
  {
    id: 'diff',
    keys: ['d'],
    summary: 'Show the diff',
    ...showing('diff'),
    run: () => (isShowingDiff() ? enterReview() : openDiff()),
    inInbox: {
      label: 'diff',
      whyNot: () => (asker() ? undefined : 'No prompt is open'),
      run: () => revealDiff(asker() ?? ''),
    },
  },
  {id: 'health', keys: ['i'], summary: 'Show the health', ...showing('health')},
  {id: 'logs', keys: ['l'], summary: 'Show the logs', ...showing('logs')},
  {
    id: 'scrollback',
    keys: ['v'],
    summary: 'Scroll back, search and copy',
    label: () => (uiStore.getState().view === 'agents' && uiStore.getState().tab === 'pane' ? 'scrollback' : 'search'),
    whyNot() {
      const {view} = uiStore.getState();
      if (view === 'nodes') return 'There is nothing to scroll back in here';
      if (view === 'board') return selectedCard() ? undefined : 'No bead is selected';
      if (view === 'suggest') return chosen() ? undefined : 'No suggestion is selected';
      return view !== 'agents' || selectedAgent() ? undefined : NO_AGENT;
    },
    run: () => openReader(),
  },
  {
    id: 'shell',
    keys: ['s'],
    summary: 'Open a shell in the checkout',
    label: 'shell',
    ...onSelected(openShell, unlessCheckedOut),
  },
  {
    id: 'editor',
    keys: ['e'],
    summary: 'Open $EDITOR in the checkout',
    label: 'edit',
    ...onSelected(openEditor, unlessCheckedOut),
  },
  {id: 'copy_id', keys: [], summary: "Copy the agent's ID", ...onSelected(({id}) => copy('ID', id))},
  {
    id: 'copy_path',
    keys: [],
    summary: 'Copy the path of the checkout',
    ...onSelected(({checkout}) => copy('path', checkout)),
  },
];
