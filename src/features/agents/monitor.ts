import {EventEmitter} from 'node:events';
import type {Logger} from 'pino';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import type {Hosts} from '../../platform/hosts/hosts.ts';
import type {PaneHandle, PaneStatus, TerminalHost} from '../../platform/hosts/terminal-host.ts';
import type {AgentTable} from './agent-table.ts';
import type {ChangeCounter} from './change-counter.ts';
import type {Lifecycle} from './lifecycle.ts';
import {hasPane, type RunRow} from './rows.ts';
import {warnOfSlowStart, type RunObserver} from './run-observer.ts';
import {paneOf} from './run-output.ts';
import type {Starter} from './starter.ts';
import {Surveys} from './surveys.ts';
import type {Turns} from './turns.ts';

const TICK_MS = 500;
const TICK_WHILE_STARTING_MS = 40;
/** Once nothing has happened for so many ticks, most only ask whether a pane has printed. */
const QUIET = {afterTicks: 20, fullTickEvery: 4};
/** A start that has taken longer than this is waiting for something slow, and need not be watched so closely. */
const CLOSE_WATCH_MS = 5000;
/** Among more runs than this, the quick ticks look only at those that are starting. */
const MANY_RUNS = 100;

interface Needs {
  config: LiveConfig;
  log: Logger;
  hosts: Hosts;
  agents: AgentTable;
  turns: Turns;
  starter: Starter;
  lifecycle: Lifecycle;
  changes: ChangeCounter;
  observe: (run: RunRow) => RunObserver;
}

/**
 * Compares what is stored with the world, again and again, with one question to each terminal host a tick.
 * Recovery after a restart is just the first tick.
 */
export class Monitor extends EventEmitter<{
  surveyed: [runs: readonly RunRow[], panes: ReadonlyMap<string, PaneStatus>];
}> {
  readonly #needs: Needs;
  readonly #surveys = new Surveys((err) => this.#needs.log.error({err}, 'a survey of a terminal host failed'));
  #observers = new Map<string, RunObserver>();
  #timer: NodeJS.Timeout | undefined;
  /** The runs that hold a place, as last read. A quiet fleet is not read from the store again. */
  #runs: RunRow[] | undefined;
  #quietTicks = 0;
  #observedAllAt = -Infinity;

  constructor(needs: Needs) {
    super();
    // Most features listen.
    this.setMaxListeners(0);
    this.#needs = needs;
  }

  async start(): Promise<void> {
    let isStarting = false;
    try {
      isStarting = await this.#tick();
    } catch (err) {
      this.#needs.log.error({err}, 'a tick of the monitor failed');
    }
    this.#schedule(isStarting ? TICK_WHILE_STARTING_MS : TICK_MS);
  }

  /** Brings the next tick forward, unless one is under way. */
  hurry(): void {
    if (this.#timer) this.#schedule(TICK_WHILE_STARTING_MS);
  }

  /** To be called when an agent or a ceiling has changed. */
  noteChange = (): void => {
    this.#runs = undefined;
    this.#quietTicks = 0;
  };

  #schedule(delayMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      void this.start();
    }, delayMs);
  }

  /** Resolves to whether an agent has just begun to start. */
  async #tick(): Promise<boolean> {
    const {agents, turns, starter, lifecycle, config} = this.#needs;
    this.#quietTicks += 1;
    for (const {id} of this.#isGlance() ? [] : agents.where('intent IS NOT NULL')) {
      this.#quietTicks = 0;
      if (!turns.isBusy(id)) turns.inBackground(id, () => lifecycle.finishIntent(id));
    }
    if (!this.#runs) {
      starter.admitQueue();
      this.#runs = agents.runsWhere("phase IN ('preparing', 'launched', 'ready')");
    }

    const runs = this.#runs;
    const starting = runs.filter(({phase}) => phase !== 'ready');
    if (starting.length > 0) this.#quietTicks = 0;
    for (const {agent_id: id, phase} of starting) {
      warnOfSlowStart(agents, id, config.current.agents.startup_warning_secs);
      if (phase === 'preparing' && !turns.isBusy(id)) starter.start(id);
    }
    await this.#observe(runs.filter(hasPane));
    return starting.some(({agent_id: id}) => Date.now() - Date.parse(agents.get(id).state_since) < CLOSE_WATCH_MS);
  }

  /** The runs were read before the survey, so each had its pane by then. */
  async #observe(runs: readonly RunRow[]): Promise<void> {
    const {observe, hosts} = this.#needs;
    this.#observers = new Map(runs.map((run) => [run.id, this.#observers.get(run.id) ?? observe(run)]));
    const isWhole = runs.length <= MANY_RUNS || performance.now() - this.#observedAllAt >= TICK_MS;
    if (isWhole) this.#observedAllAt = performance.now();
    const runsOn = new Map<TerminalHost, RunRow[]>();
    for (const run of isWhole ? runs : runs.filter(({phase}) => phase !== 'ready')) {
      const observer = this.#observers.get(run.id);
      const host = observer && hosts.of(observer.place);
      if (!host) continue;
      if (!runsOn.has(host)) runsOn.set(host, []);
      runsOn.get(host)?.push(run);
    }
    const panes = await this.#surveys.round([...runsOn.keys()], (host) =>
      this.#observeOn(host, runsOn.get(host) ?? []),
    );
    if (isWhole && !this.#isGlance()) this.emit('surveyed', runs, panes);
  }

  #isGlance(): boolean {
    return this.#quietTicks > QUIET.afterTicks && this.#quietTicks % QUIET.fullTickEvery !== 0;
  }

  /** Resolves to the host's panes, by run. */
  async #observeOn(host: TerminalHost, runs: readonly RunRow[]): Promise<[string, PaneStatus][]> {
    const {agents, turns, changes} = this.#needs;
    const survey = await host.survey(() => runs.flatMap(knownPane));
    for (const run of runs) {
      const observer = this.#observers.get(run.id);
      const pane = survey.kind === 'known' ? survey.panes.get(run.id) : undefined;
      if (turns.isBusy(run.agent_id) || !observer) continue;
      if (!observer.hasNews(run, pane) && (this.#isGlance() || !observer.hasExited())) continue;

      this.#quietTicks = 0;
      if (pane && run.phase === 'ready') changes.noteOutput(agents.get(run.agent_id).checkout_id);
      turns.inBackground(run.agent_id, async () => {
        const current = agents.runOf(run.agent_id);
        if (current.id === run.id && hasPane(current) && !agents.get(run.agent_id).intent) await observer.look(survey);
      });
    }
    return survey.kind === 'known' ? [...survey.panes] : [];
  }
}

function knownPane(run: RunRow): [string, PaneHandle][] {
  const pane = paneOf(run);
  return pane ? [[run.id, pane]] : [];
}
