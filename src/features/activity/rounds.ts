import type {Logger} from 'pino';
import type {Hosts} from '../../platform/hosts/hosts.ts';
import type {PaneStatus} from '../../platform/hosts/terminal-host.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import {OutputMark} from '../agents/output-mark.ts';
import type {AgentRow, RunRow} from '../agents/rows.ts';
import type {Watcher} from './watcher.ts';

const PROCESS_CHECK_MS = 5000;
/** The screen of an agent at work is read no more often than this. */
const BUSY_GAP_MS = 900;
/** A pane keeps the size of the last terminal that showed it, in which a dialog may not fit. */
const ROOM_FOR_A_DIALOG = {columns: 120, rows: 40};
const FEWEST_ROWS = 30;

interface Needs {
  log: Logger;
  agents: AgentTable;
  hosts: Hosts;
  watcher: Watcher;
}

/** Decides, at each survey of the panes, whose screen is worth reading. A quiet one is not read again. */
export class Rounds {
  readonly #needs: Needs;
  /** By run. */
  readonly #marks = new Map<string, OutputMark>();
  #feltAt = -Infinity;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Has every screen read again, as when the rules have changed. */
  forget = (): void => this.#marks.clear();

  make = (runs: readonly RunRow[], panes: ReadonlyMap<string, PaneStatus>): void => {
    const {agents, watcher} = this.#needs;
    const live = new Map(agents.unfinished().map((agent) => [agent.run_id, agent]));
    for (const id of this.#marks.keys()) if (!panes.has(id)) this.#marks.delete(id);

    const pids = new Map<string, number>();
    for (const run of runs) {
      const [agent, pane] = [live.get(run.id), panes.get(run.id)];
      if (!agent || !pane || agent.state === 'failed' || agent.state === 'retrying') continue;
      if (run.pid !== null) pids.set(agent.id, run.pid);
      this.#visit(agent, pane);
    }
    if (performance.now() - this.#feltAt < PROCESS_CHECK_MS) return;
    this.#feltAt = performance.now();
    this.#inBackground(watcher.feel(pids));
  };

  #visit(agent: AgentRow, pane: PaneStatus): void {
    const {watcher, hosts} = this.#needs;
    const view = watcher.viewOf(agent);
    const now = performance.now();
    if (agent.state === 'paused' || agent.intent) {
      view.process = undefined;
      return view.noteProgress(now);
    }
    if (watcher.isLooking(agent.id)) return;

    const mark = this.#marks.get(agent.run_id) ?? new OutputMark();
    this.#marks.set(agent.run_id, mark);
    const isTooSoon = agent.activity === 'working' && now - mark.seenAt < BUSY_GAP_MS;
    if ((mark.hasNews(pane) && !isTooSoon) || view.isInDoubt) {
      mark.see(pane);
      this.#inBackground(watcher.look(agent.id).then((sight) => sight ?? mark.see(undefined)));
    } else if (view.reading) watcher.judge(agent);

    const mayShowDialog = agent.type !== 'command' && view.reading?.input === 'absent';
    if (mayShowDialog && !pane.isShown && pane.rows < FEWEST_ROWS) {
      this.#inBackground(hosts.of(agent).resize(pane.handle, ROOM_FOR_A_DIALOG));
    }
  }

  #inBackground(work: Promise<unknown>): void {
    work.catch((err: unknown) => this.#needs.log.warn({err}, 'an agent could not be looked at'));
  }
}
