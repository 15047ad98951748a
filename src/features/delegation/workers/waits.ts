import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Wait} from '../../../../daemon-client/records/worker.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import {isDue, secondsAfter} from '../../../platform/time.ts';
import type {Shared} from '../below.ts';
import type {Traces} from './trace.ts';
import type {Wakes} from './wakes.ts';
import {END_YOUR_TURN, reviewWake, sleepWake} from './wording.ts';
import type {WorkerRow, Workers} from './workers.ts';

const LINES_IN_REVIEW = 3;

type Sleep = Pick<ParsedInput<'agi.sleep'>, 'until' | 'seconds' | 'note'>;
type Needs = Pick<Shared, 'config' | 'store' | 'agents' | 'missions'> & {
  workers: Workers;
  traces: Traces;
  wakes: Wakes;
};

/** What an orchestrator has ended its turn for. It has one wait at a time, which is part of its mission's row. */
export class Waits {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  nextReview(): string {
    return secondsAfter(Date.now(), this.#needs.config.current.agi.review_secs);
  }

  sleep(id: string, {until, seconds, note}: Sleep): Wait {
    const {config, store, workers, wakes} = this.#needs;
    const {review_secs: review, max_sleep_secs: cap} = config.current.agi;
    if (until === 'timer' && seconds === undefined) {
      throw new Refusal('invalid_request', 'A timer needs its seconds', {guidance: `Give seconds, up to ${cap}.`});
    }
    const worker = until === 'worker' ? workers.activeOf(id) : undefined;
    if (until === 'worker' && !worker) return this.#forNews(id);

    const longest = worker ? Math.min(seconds ?? review, review) : (seconds ?? (until === 'tick' ? review : cap));
    const dueAt = secondsAfter(Date.now(), Math.min(longest, cap));
    return store.transaction(() => {
      wakes.drop(id, {cause: 'time'});
      if (worker) workers.update(worker, {review_at: dueAt});
      const subject = worker ? `worker ${worker.name}` : until === 'user' ? 'the user' : `a ${until}`;
      return this.#begin(id, until, subject, dueAt, oneLine(note ?? '') || null);
    });
  }

  /** Waits for the review that the worker is due for anyway. */
  forWorker({parent_id: id, name, review_at: dueAt}: WorkerRow): Wait {
    return this.#begin(id, 'worker', `worker ${name}`, dueAt, null);
  }

  end(id: string): void {
    const {missions} = this.#needs;
    if (missions.find(id)?.next_wake_at) missions.update(id, {wait_reason: null, next_wake_at: null});
  }

  /** To be called only when the orchestrator could take a wake, so that a review is of that moment. */
  wakeIfDue(id: string): void {
    const {config, store, agents, missions, workers, traces, wakes} = this.#needs;
    const {next_wake_at: dueAt, wait_until: until, wait_note: note = null} = missions.find(id) ?? {};
    const {review_secs: review, max_sleep_secs: cap} = config.current.agi;
    if (!dueAt || !until || !isDue(dueAt, Math.max(review, cap), Date.now())) return;

    const worker = workers.activeOf(id);
    store.transaction(() => {
      this.end(id);
      if (until !== 'worker') return wakes.add(id, {cause: 'time', text: sleepWake(until, note)});
      if (!worker) return;
      const lines = traces.tail(worker.id, LINES_IN_REVIEW, worker.reviewed_seq);
      const text = reviewWake(worker, agents.get(worker.id), lines, note);
      wakes.add(id, {cause: 'time', workerId: worker.id, text});
      workers.update(worker, {review_at: this.nextReview(), reviewed_seq: lines.at(-1)?.seq ?? worker.reviewed_seq});
    });
  }

  /** A worker may finish in the very turn in which its orchestrator decides to wait for it. */
  #forNews(id: string): Wait {
    const hasNews = this.#needs.wakes.of(id).some(({cause}) => cause === 'news');
    if (hasNews) return {waiting_for: 'news of a worker that has just ended', seconds: 0, next: END_YOUR_TURN};
    throw new Refusal('worker_not_found', 'No worker is active, so there is none to wait for', {
      guidance: 'agi_workers lists them. To wait for something else, use agi_sleep with a timer.',
    });
  }

  #begin(id: string, until: Sleep['until'], subject: string, dueAt: string, note: string | null): Wait {
    const reason = note ? `${subject}: ${note}` : subject;
    this.#needs.missions.update(id, {wait_reason: reason, next_wake_at: dueAt, wait_until: until, wait_note: note});
    const seconds = Math.max(0, Math.ceil((Date.parse(dueAt) - Date.now()) / 1000));
    return {waiting_for: reason, seconds, next: END_YOUR_TURN};
  }
}
