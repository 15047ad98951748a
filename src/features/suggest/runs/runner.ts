import {once} from 'node:events';
import {rmSync} from 'node:fs';
import type {Logger} from 'pino';
import {messageOf} from '../../../../daemon-client/errors.ts';
import type {LiveConfig} from '../../../platform/config/config-file.ts';
import type {PaneHandle, Survey, TerminalHost} from '../../../platform/hosts/terminal-host.ts';
import {failpoint} from '../../../platform/process/failpoint.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import {ProcessTree} from '../../../platform/process/process-tree.ts';
import {unlessHostError} from '../../agents/run-output.ts';
import {readNumber} from '../../agents/wrapper.ts';
import type {RunRow} from '../rows.ts';
import {forestall, markOf, paneCommand, runFiles, sessionOf, type RunFiles} from './run-files.ts';
import type {RunLogs} from './run-logs.ts';
import type {Ending, RunTable} from './run-table.ts';

const TICK_MS = 200;

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  log: Logger;
  tmux: TerminalHost;
  runs: RunTable;
  logs: RunLogs;
}

/** Brings each claimed run to its end. It compares the store with tmux, so recovery is just its first round. */
export class Runner {
  readonly #needs: Needs;
  readonly #turns = new KeyedQueue();
  #isWatching = false;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Takes a run as far as it can go now. */
  advance({id}: RunRow): Promise<void> {
    this.watch();
    return this.#turns.run(id, async () => {
      const run = this.#needs.runs.find(id);
      if (run?.status !== 'running') return;

      const files = runFiles(this.#needs.stateFolder, run);
      if (run.cancel_reason !== null) await this.#cancel(run, files, run.cancel_reason);
      else if (run.pane === null) await this.#launch(run, files);
      else await this.#observe(run, files, await this.#needs.tmux.survey());
    });
  }

  async cancel(run: RunRow, reason: string): Promise<void> {
    this.#needs.runs.update(run, {cancel_reason: reason});
    await this.advance(run);
  }

  async untilEnded({id}: RunRow, signal: AbortSignal): Promise<void> {
    const {runs} = this.#needs;
    try {
      while (runs.find(id)?.status === 'running') await once(runs, 'changed', {signal});
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /** It ticks only while something runs. */
  watch(): void {
    const {runs, log} = this.#needs;
    if (this.#isWatching) return;
    this.#isWatching = true;
    setTimeout(() => {
      this.#isWatching = false;
      const live = runs.live();
      if (live.length > 0) this.watch();
      for (const run of live.filter(({id}) => this.#turns.length(id) === 0)) {
        this.advance(run).catch((err: unknown) => log.error({err, run: run.id}, "a suggestion's run was not followed"));
      }
    }, TICK_MS);
  }

  /** A second launch finds the first pane. Failing that, the second wrapper finds the `started` of the first. */
  async #launch(run: RunRow, files: RunFiles): Promise<void> {
    const {tmux, runs} = this.#needs;
    const size = JSON.parse(run.size) as {columns: number; rows: number};
    try {
      const pane = await tmux.launch({session: sessionOf(run), run: run.id, argv: paneCommand(run, files), ...size});
      failpoint('suggestion.launched');
      runs.update(run, {pane: JSON.stringify(pane)});
    } catch (error) {
      if (forestall(files)) {
        runs.release(run, messageOf(error));
        rmSync(files.folder, {recursive: true, force: true});
      }
      throw error;
    }
  }

  async #observe(run: RunRow, files: RunFiles, survey: Survey): Promise<void> {
    const pane = survey.kind === 'known' ? survey.panes.get(run.id) : undefined;
    if (readNumber(files.exit) === undefined) {
      if (pane) return this.#needs.logs.saveNowAndThen(run, pane);
      // "Unknown" is never "dead": only a wrapper that is gone ends a run.
      if (survey.kind === 'unknown' || (await wrapperLives(run, files))) return;
    }
    await this.#finish(run, files, endingOf(readNumber(files.exit), survey));
  }

  async #cancel(run: RunRow, files: RunFiles, reason: string): Promise<void> {
    const {tmux, config} = this.#needs;
    const survey = await tmux.survey();
    const found = survey.kind === 'known' ? survey.panes.get(run.id)?.handle : undefined;
    const launched = {...run, pane: run.pane ?? (found ? JSON.stringify(found) : null)};

    forestall(files);
    const tree = new ProcessTree(markOf(run, files));
    const graceMs = config.current.agents.stop_grace_secs * 1000;
    // The wrapper goes last, since it holds the pane open.
    const survivors = await tree.end(graceMs, readNumber(files.started));
    const left = survivors.length > 0 ? `; these would not end: ${survivors.map(({pid}) => pid).join(' ')}` : '';
    await this.#finish(launched, files, {status: 'cancelled', reason: reason + left, exit_code: null});
    await tree.end(graceMs);
  }

  /** The pane closes before the end is stored, so that a daemon that is killed in between leaves none behind. */
  async #finish(run: RunRow, files: RunFiles, ending: Ending): Promise<void> {
    const {tmux, runs, logs} = this.#needs;
    await logs.saveLast(run);
    if (run.pane !== null) await tmux.close(JSON.parse(run.pane) as PaneHandle).catch(unlessHostError);
    rmSync(files.variables, {force: true});
    failpoint('suggestion.closed');
    runs.end(run, ending);
  }
}

async function wrapperLives(run: RunRow, files: RunFiles): Promise<boolean> {
  const wrapper = readNumber(files.started);
  const members = await new ProcessTree(markOf(run, files)).members();
  return members.some(({pid}) => wrapper === undefined || pid === wrapper);
}

function endingOf(code: number | undefined, survey: Survey): Ending {
  if (code !== undefined) {
    return {status: code === 0 ? 'succeeded' : 'failed', reason: `it exited with code ${code}`, exit_code: code};
  }
  const cause = survey.kind === 'no_server' ? 'the tmux server has gone, as after a reboot' : 'its terminal was closed';
  return {status: 'interrupted', reason: `${cause}, and it is not started again`, exit_code: null};
}
