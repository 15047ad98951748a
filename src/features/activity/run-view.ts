import type {ProcessState} from '../../platform/process/process-table.ts';
import type {Report, Trouble} from '../../platform/runtimes/runtime.ts';
import type {Reading} from '../../platform/screens/reading.ts';
import {newId} from '../agents/agent-table.ts';
import type {AgentRow, RunRow} from '../agents/rows.ts';
import type {Facts} from './facts.ts';
import {promptOf} from './prompt.ts';
import {readSignal, withoutAsked, withReport, type Asked, type Signal} from './signal.ts';

const RESTLESS = {changes: 3, withinMs: 3500};
/** Between two retries a CLI shows only its spinner. */
const RETRY_GAP_MS = 15_000;
/** A CLI whose pane is resized shows nothing for a moment. */
const REDRAW_MS = 800;
/** A CLI draws the end of a turn after its hook has told of it. */
const WIND_DOWN_MS = 1500;

/** What has been heard and seen of one run. Times are those of `performance.now()`. */
export class RunView {
  readonly runId: string;
  signal: Signal;
  reading: Reading | undefined;
  process: ProcessState | undefined;
  unmergedFiles: readonly string[] = [];

  readonly #isCommand: boolean;
  #signalAt = -Infinity;
  #changes: number[] = [];
  #changedAt: number;
  #progressAt: number;
  #shownTrouble: {trouble: Trouble; at: number} | undefined;
  /** While a dialog is shown: the request that it stands for, or all that it might. */
  #shownAsked: readonly Asked[] | undefined;
  #dialogGoneAt: number | undefined;

  constructor(agent: AgentRow, run: RunRow, now: number) {
    this.runId = run.id;
    this.signal = readSignal(run.signal);
    this.#isCommand = agent.type === 'command';
    this.#changedAt = now;
    // A restart of the daemon is no sign of life.
    this.#progressAt = agent.diagnosis === 'frozen' ? -Infinity : now;
  }

  hear(report: Report, now: number): void {
    this.signal = withReport(this.signal, report, newId());
    if (report.activity) this.#signalAt = now;
    if (report.activity === 'idle') this.#changes = [];
    if (report.modelAnswered) this.#shownTrouble = undefined;
    this.noteProgress(now);
  }

  see(reading: Reading, now: number): void {
    const before = this.reading;
    this.reading = reading;
    if (before && before.body !== reading.body) {
      this.#changedAt = now;
      const isWindingDown = this.signal.activity === 'idle' && now - this.#signalAt < WIND_DOWN_MS;
      if (!isWindingDown) this.#changes = [...this.#changes, now].slice(-RESTLESS.changes);
      if (this.#isCommand || words(before.body) !== words(reading.body)) this.noteProgress(now);
    }
    if (before?.background && !reading.background) this.signal = {...this.signal, background: undefined};
    this.#followDialog(reading, now);
    this.#followTrouble(reading, now);
  }

  /** A dialog has left the screen, and only another reading can tell whether it is over. */
  get isInDoubt(): boolean {
    return this.#shownAsked !== undefined && this.#dialogGoneAt !== undefined;
  }

  noteProgress(now: number): void {
    this.#progressAt = now;
  }

  facts({type, activity}: AgentRow, staleAfterMs: number, now: number): Facts {
    const {signal, reading, process, unmergedFiles} = this;
    const [oldestChange = -Infinity] = this.#changes.length === RESTLESS.changes ? this.#changes : [];
    return {
      ...{type, signal, reading, process, unmergedFiles, staleAfterMs},
      before: activity,
      signalAgeMs: now - this.#signalAt,
      stillMs: now - this.#changedAt,
      isRestless: now - oldestChange < RESTLESS.withinMs,
      silentMs: now - this.#progressAt,
      shownTrouble: this.#shownTrouble?.trouble,
    };
  }

  #followDialog({dialog, input}: Reading, now: number): void {
    this.#dialogGoneAt = dialog ? undefined : (this.#dialogGoneAt ?? now);
    const mayBeRedrawing = !this.#isCommand && input === 'absent' && now - (this.#dialogGoneAt ?? now) < REDRAW_MS;
    if (!dialog && mayBeRedrawing) return;

    const before = this.#shownAsked;
    const asked = dialog && promptOf(this.signal, dialog)?.asked;
    const isOver = !dialog || (asked !== undefined && !before?.some(({id}) => id === asked.id));
    if (before && isOver) this.signal = withoutAsked(this.signal, before);
    this.#shownAsked = dialog && (asked ? [asked] : this.signal.asked);
  }

  #followTrouble({screen, isBusy, evidence}: Reading, now: number): void {
    if (screen === 'rate_limited' || screen === 'auth_failed') {
      this.#shownTrouble = {trouble: {kind: screen, detail: evidence[0]?.text ?? ''}, at: now};
    } else if (!isBusy || now - (this.#shownTrouble?.at ?? now) > RETRY_GAP_MS) this.#shownTrouble = undefined;
  }
}

/** A spinner's glyph and its counters change while nothing happens. */
function words(text: string): string {
  return text.replace(/\d+[hmsk]?|\P{L}/gu, '');
}
