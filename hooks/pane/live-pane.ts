import type {Agent} from '../../daemon-client/records/agent.ts';
import {hasTerminal} from '../agents/groups.ts';
import {selectionStore, shownAgent} from '../agents/selection.ts';
import {fleetStore} from '../stores/fleet.ts';
import {layoutOf} from '../stores/layout.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isShowingTab, uiStore} from '../stores/ui.ts';
import {PaneSession} from './pane-session.ts';
import {terminalSize} from './preview.ts';
import {shownFork, shownForkStore} from './shown-fork.ts';

/** Keeps one session: with the agent whose Pane tab is on the screen. */
class LivePane {
  session: PaneSession | undefined;
  /** The agent, run and fork that the session is with. */
  #subject: string | undefined;
  readonly #listeners = new Set<() => void>();

  follow(signal: AbortSignal): void {
    const update = () => this.#show(signal.aborted ? undefined : wantedAgent());
    for (const store of [uiStore, selectionStore, fleetStore, shownForkStore]) store.subscribe(update);
    signal.addEventListener('abort', update);
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #show(agent: Agent | undefined): void {
    const fork = agent && shownFork(agent)?.number;
    const subject = agent && [agent.id, agent.run_id, fork].join();
    if (subject === this.#subject) return;
    this.#subject = subject;
    this.session?.leave();
    this.session = agent && new PaneSession(terminalOf(agent, fork), this.#announce);
    this.#announce();
  }

  readonly #announce = (): void => {
    for (const listener of this.#listeners) listener();
  };
}

function terminalOf({id}: Agent, fork: number | undefined) {
  return {
    locate: () => surroundings.reader.call('agent.terminal', {agent: id, fork}),
    size: () => terminalSize(layoutOf(uiStore.getState()).pane, uiStore.getState().focus === 'pane'),
  };
}

function wantedAgent(): Agent | undefined {
  const agent = isShowingTab('pane') ? shownAgent() : undefined;
  return agent && hasTerminal(agent) && agent.host !== 'none' ? agent : undefined;
}

export const livePane = new LivePane();
