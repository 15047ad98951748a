import {existsSync} from 'node:fs';
import {isActive} from '../../../daemon-client/states.ts';
import type {Place} from '../../platform/hosts/hosts.ts';
import type {PaneStatus, Survey} from '../../platform/hosts/terminal-host.ts';
import {ProcessTree} from '../../platform/process/process-tree.ts';
import type {Logger} from 'pino';
import {agentFiles, runFiles, runMark, type RunFiles} from './agent-files.ts';
import type {AgentTable} from './agent-table.ts';
import {liveState} from './condition.ts';
import {endingAfterExit, endingAfterLoss, type Ending} from './endings.ts';
import {OutputMark} from './output-mark.ts';
import type {Reports} from './reports.ts';
import type {AgentRow, RunRow} from './rows.ts';
import {paneOf} from './run-output.ts';
import {readSentinels, type Sentinels} from './wrapper.ts';

/** A CLI that has reported nothing counts as started once it has lasted this long. */
const SETTLE_MS = 1500;
const SLOW_START = 'It is slow to start. Nothing has failed, and it goes on.';
const OUT_OF_REACH = 'its terminal does not answer, and its processes have not been touched';

interface Needs {
  stateFolder: string;
  log: Logger;
  agents: AgentTable;
  reports: Reports;
  close: (id: string, ending: Ending) => Promise<void>;
}

/** Follows one launched run, and records what its pane and its sentinels show. */
export class RunObserver {
  readonly place: Place;
  readonly #id: string;
  readonly #files: RunFiles;
  readonly #needs: Needs;
  readonly #output = new OutputMark();
  #executedAt: number | undefined;

  constructor(run: RunRow, needs: Needs) {
    const agent = needs.agents.get(run.agent_id);
    this.place = {host: agent.host, host_server: agent.host_server};
    this.#id = agent.id;
    this.#needs = needs;
    this.#files = runFiles(agentFiles(needs.stateFolder, agent), run);
  }

  /** Cheap enough to ask of every run on every tick. */
  hasNews(run: RunRow, pane: PaneStatus | undefined): boolean {
    if (run.phase !== 'ready' || !pane) return true;
    return this.#output.hasNews(pane);
  }

  hasExited(): boolean {
    return existsSync(this.#files.exit);
  }

  async look(survey: Survey): Promise<void> {
    const {agents, reports, close, log} = this.#needs;
    const run = agents.runOf(this.#id);
    const pane = survey.kind === 'known' ? survey.panes.get(run.id) : undefined;
    this.#output.see(pane);
    // A Herdr that is upgraded in place gives each terminal a new ID.
    if (pane && pane.handle.pane !== paneOf(run)?.pane) agents.updateRun(run, {pane: JSON.stringify(pane.handle)});
    try {
      reports.takeUnsent(this.#id, this.#files);
    } catch (err) {
      log.warn({err, agent: this.#id}, 'a report that a hook left behind could not be read');
    }

    const sentinels = readSentinels(this.#files);
    // Another agent's start may have made a new server before the loss of the old one was seen.
    const lostServer =
      survey.kind === 'no_server' || (survey.kind === 'known' && survey.launched?.has(run.id) === false);
    const wasShutDown = sentinels.wasTerminated && lostServer;
    if (wasShutDown) return close(this.#id, endingAfterLoss('server', this.place.host));
    if (sentinels.exitCode !== undefined) return this.#recordExit(sentinels);
    if (pane) return this.#recordLife(sentinels);

    // "Unknown" is never "dead": only a wrapper that is gone ends a run.
    if (survey.kind === 'unknown' || (await this.#wrapperLives(run, sentinels))) {
      const {state, reason} = agents.get(this.#id);
      if (isActive(state) && reason !== OUT_OF_REACH) agents.changeState(this.#id, 'stale', OUT_OF_REACH);
      return;
    }
    const lastWord = readSentinels(this.#files);
    if (lastWord.exitCode !== undefined) return this.#recordExit(lastWord);
    await close(this.#id, endingAfterLoss(lostServer ? 'server' : 'pane', this.place.host));
  }

  async #recordExit(sentinels: Sentinels): Promise<void> {
    const {agents, close} = this.#needs;
    const agent = agents.get(this.#id);
    const run = agents.runOf(this.#id);
    const hadStarted = sentinels.pid !== undefined && (agent.type === 'command' || run.reported_at !== null);
    if (run.phase === 'launched' && hadStarted) this.#markReady(agent, run, sentinels);
    await close(this.#id, endingAfterExit(agent.type, sentinels, run.phase === 'ready' || hadStarted));
  }

  #recordLife(sentinels: Sentinels): void {
    const {agents} = this.#needs;
    const agent = agents.get(this.#id);
    const run = agents.runOf(this.#id);
    if (agent.reason === OUT_OF_REACH) agents.changeState(this.#id, ...liveState(agent));
    if (run.phase === 'ready') return;

    if (sentinels.pid !== undefined) this.#executedAt ??= performance.now();
    const hasSettled = performance.now() - (this.#executedAt ?? Infinity) > SETTLE_MS;
    const showsLife = agent.type === 'command' || run.reported_at !== null || agent.activity === 'asking';
    if (sentinels.pid !== undefined && (showsLife || hasSettled)) return this.#markReady(agent, run, sentinels);

    const step =
      sentinels.step === 'checkout_bootstrap' || sentinels.step === 'pre_install' || sentinels.step === 'on_start'
        ? `running ${sentinels.step}`
        : `launching ${agent.type}`;
    if (step !== agent.reason) agents.changeState(this.#id, 'starting', step);
  }

  #markReady(agent: AgentRow, run: RunRow, {pid}: Sentinels): void {
    const {agents} = this.#needs;
    agents.together(() => {
      agents.updateRun(run, {phase: 'ready', pid, ready_at: new Date().toISOString()});
      agents.dropWarning(agent.id, SLOW_START);
      agents.changeState(agent.id, ...liveState(agent));
    });
  }

  async #wrapperLives(run: RunRow, {wrapperPid}: Sentinels): Promise<boolean> {
    const members = await new ProcessTree(runMark(run, this.#files)).members();
    return members.some(({pid}) => wrapperPid === undefined || pid === wrapperPid);
  }
}

/** A slow start is a warning, never a failure. */
export function warnOfSlowStart(agents: AgentTable, id: string, patienceSecs: number): void {
  const {state, state_since: since} = agents.get(id);
  if (state === 'starting' && Date.now() - Date.parse(since) >= patienceSecs * 1000) agents.warn(id, SLOW_START);
}

export function isSlowToStart(agents: AgentTable, id: string): boolean {
  return agents.warnings(id).includes(SLOW_START);
}
