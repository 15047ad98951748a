import type {Agent} from '../../daemon-client/records/agent.ts';
import {isRefusal} from '../../daemon-client/errors.ts';
import {hasTerminal} from '../agents/groups.ts';
import {selectionStore, shownAgent} from '../agents/selection.ts';
import type {Picture, Size} from '../screen/area.ts';
import {fleetStore} from '../stores/fleet.ts';
import {layoutOf} from '../stores/layout.ts';
import {explain} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import type {Attachment} from './attachment.ts';

const RETRY_MS = {starting: 100, otherwise: 1000};

/** One run of one agent, for as long as it is on the screen. */
interface Showing {
  agentId: string;
  runId: string | null;
  attachment?: Attachment | undefined;
  /** What was typed before the terminal could take it. */
  typedAhead: string;
  problem?: string | undefined;
  retry?: NodeJS.Timeout;
}

/** Keeps one attachment: to the agent whose Pane tab is on the screen. */
class LivePane {
  readonly #listeners = new Set<() => void>();
  #showing: Showing | undefined;

  follow(signal: AbortSignal): void {
    for (const store of [uiStore, selectionStore, fleetStore]) {
      store.subscribe(() => this.#show(signal.aborted ? undefined : wantedAgent()));
    }
    signal.addEventListener('abort', () => this.#show(undefined));
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  get isShown(): boolean {
    return this.#showing !== undefined;
  }

  get wantsMouse(): boolean {
    return this.#showing?.attachment?.wantsMouse ?? false;
  }

  /** Why there is no picture, if something is wrong. */
  get problem(): string | undefined {
    return this.#showing?.problem;
  }

  picture(size: Size): Picture | undefined {
    const attachment = this.#showing?.attachment;
    return attachment?.isReady ? attachment.picture(size) : undefined;
  }

  send(bytes: string): void {
    const showing = this.#showing;
    if (showing?.attachment?.isReady) showing.attachment.send(bytes);
    else if (showing && !showing.problem) showing.typedAhead += bytes;
  }

  #show(agent: Agent | undefined): void {
    if (agent?.id === this.#showing?.agentId && agent?.run_id === this.#showing?.runId) return;
    clearTimeout(this.#showing?.retry);
    this.#showing?.attachment?.close();
    this.#showing = agent && {agentId: agent.id, runId: agent.run_id, typedAhead: ''};
    if (this.#showing) void this.#attach(this.#showing);
    this.#changed();
  }

  async #attach(showing: Showing): Promise<void> {
    try {
      const command = await surroundings.reader.call('agent.terminal', {agent: showing.agentId});
      const {Attachment} = await import('./attachment.ts');
      if (showing !== this.#showing) return;
      showing.attachment = new Attachment(command, layoutOf(uiStore.getState()).pane, {
        changed: () => this.#takeOutput(showing),
        exited: () => this.#retry(showing, 'Its terminal has closed.'),
      });
    } catch (error) {
      this.#retry(showing, isRefusal(error, 'agent_invalid_state') ? undefined : explain(error));
    }
  }

  #takeOutput(showing: Showing): void {
    if (showing.attachment?.isReady) {
      if (showing.typedAhead) showing.attachment.send(showing.typedAhead);
      Object.assign(showing, {typedAhead: '', problem: undefined});
    }
    this.#changed();
  }

  #retry(showing: Showing, problem: string | undefined): void {
    if (showing !== this.#showing) return;
    showing.attachment?.close();
    Object.assign(showing, {attachment: undefined, problem});
    showing.retry = setTimeout(() => void this.#attach(showing), problem ? RETRY_MS.otherwise : RETRY_MS.starting);
    this.#changed();
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }
}

function wantedAgent(): Agent | undefined {
  const {view, tab, zoomed} = uiStore.getState();
  const agent = view === 'agents' && tab === 'pane' && !zoomed ? shownAgent() : undefined;
  return agent && hasTerminal(agent) ? agent : undefined;
}

export const livePane = new LivePane();
