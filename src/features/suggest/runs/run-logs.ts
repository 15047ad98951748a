import type {Logger} from 'pino';
import {readTail} from '../../../platform/files/read-file.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import {redactSecrets} from '../../../platform/guard/redact.ts';
import type {PaneHandle, PaneStatus, TerminalHost} from '../../../platform/hosts/terminal-host.ts';
import {OutputMark} from '../../agents/output-mark.ts';
import {HISTORY_LINES, unlessHostError} from '../../agents/run-output.ts';
import type {RunRow} from '../rows.ts';
import {runFiles} from './run-files.ts';

const SAVE_EVERY_MS = 2000;
const MAX_LOG_BYTES = 8 * 1024 * 1024;

/** What runs have printed: in their panes while they last, and in files for ever. */
export class RunLogs {
  readonly #stateFolder: string;
  readonly #tmux: TerminalHost;
  readonly #log: Logger;
  readonly #marks = new Map<string, OutputMark>();

  constructor(stateFolder: string, tmux: TerminalHost, log: Logger) {
    this.#stateFolder = stateFolder;
    this.#tmux = tmux;
    this.#log = log;
  }

  /** With its colours. */
  async read(run: RunRow): Promise<string> {
    const live = run.status === 'running' ? await this.#capture(run) : undefined;
    return live ?? readTail(runFiles(this.#stateFolder, run).log, MAX_LOG_BYTES)?.trimEnd() ?? '';
  }

  /** So that little is lost with the tmux server. */
  async saveNowAndThen(run: RunRow, pane: PaneStatus): Promise<void> {
    const mark = this.#marks.get(run.id) ?? new OutputMark();
    this.#marks.set(run.id, mark);
    if (performance.now() - mark.seenAt < SAVE_EVERY_MS || !mark.hasNews(pane)) return;
    mark.see(pane);
    await this.#save(run);
  }

  async saveLast(run: RunRow): Promise<void> {
    this.#marks.delete(run.id);
    await this.#save(run);
  }

  async #save(run: RunRow): Promise<void> {
    const text = await this.#capture(run);
    try {
      if (text !== undefined) writeFile(runFiles(this.#stateFolder, run).log, `${text}\n`);
    } catch (err) {
      // A full disk must not keep a run from ending.
      this.#log.warn({err, run: run.id}, "the output of a suggestion's run could not be saved");
    }
  }

  async #capture({pane}: RunRow): Promise<string | undefined> {
    if (pane === null) return undefined;
    const options = {history: HISTORY_LINES, color: true};
    return this.#tmux.capture(JSON.parse(pane) as PaneHandle, options).then(redactSecrets, unlessHostError);
  }
}
