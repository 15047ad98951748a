import {once} from 'node:events';
import {isRefusal} from '../../../../daemon-client/errors.ts';
import {isBeyondReach} from '../../messages/readiness.ts';
import type {Board} from '../index.ts';
import {isWaiting, type LeaseRow, type Leases} from './leases.ts';

interface Needs extends Pick<Board, 'store' | 'log' | 'agents' | 'mailbox' | 'beads' | 'rulebook'> {
  leases: Leases;
  /** The last lines of its deploy's output. */
  lastOutput: (lease: LeaseRow) => string;
}

/** Tells each holder once what has become of its lease: as the answer to its request, or else as a message. */
export class Herald {
  readonly #needs: Needs;
  /** By lease, how many requests wait for it. */
  readonly #waiters = new Map<number, number>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Resolves to the lease as it is once it no longer waits, or the time is up. */
  async answer(id: number, seconds: number, hungUp: AbortSignal): Promise<LeaseRow> {
    const {leases} = this.#needs;
    const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
    const signal = AbortSignal.any([hungUp, deadline]);
    this.#countWaiter(id, 1);
    try {
      while (seconds > 0 && isWaiting(leases.get(id)) && !hungUp.aborted && !deadline.aborted) {
        await once(leases, 'changed', {signal}).catch((error: unknown) => {
          if (!signal.aborted) throw error;
        });
      }
      const lease = leases.get(id);
      if (!hungUp.aborted) {
        this.withdraw(lease, 'its holder has asked, and was answered');
        leases.amend(id, {is_news: 0});
      }
      return lease;
    } finally {
      this.#countWaiter(id, -1);
      this.postNews();
    }
  }

  postNews = (): void => {
    const {store, log, leases} = this.#needs;
    for (const {id} of leases.where('is_news = 1').filter(({id}) => !this.#waiters.has(id))) {
      try {
        store.transaction(() => this.#post(leases.get(id)));
      } catch (err) {
        if (!isRefusal(err, 'message_queue_full')) throw err;
        log.warn({err, lease: id}, 'the holder of a lease cannot be told of it yet');
      }
    }
  };

  /** A message that is out of date would cost a driven agent a turn. */
  withdraw(lease: LeaseRow, reason: string): void {
    const {mailbox} = this.#needs;
    const message = lease.holder_id === null ? undefined : mailbox.waitingOn(lease.holder_id, topicOf(lease));
    if (message?.status === 'queued') mailbox.update(message, {status: 'undelivered', reason, settled: 1});
    // One that is on its way must not stand for the next.
    else if (message) mailbox.update(message, {topic: null});
  }

  #post(lease: LeaseRow): void {
    const {agents, mailbox, leases} = this.#needs;
    if (!lease.is_news) return;
    leases.amend(lease.id, {is_news: 0});
    if (lease.holder_id === null || isBeyondReach(agents.get(lease.holder_id))) return;
    mailbox.post(lease.holder_id, {kind: 'stand', sender: 'caco', body: this.#news(lease), topic: topicOf(lease)});
  }

  #news(lease: LeaseRow): string {
    const {beads, rulebook, lastOutput} = this.#needs;
    const {id} = beads.get(lease.bead);
    const {port} = rulebook.of(lease.project).stand;
    const again = `\`caco stand lease ${id}\` asks for the stand again.`;
    if (lease.status === 'ready') {
      const where = port === undefined ? '' : ` on port ${port}`;
      return `The stand is ready${where}, with commit ${lease.commit_id.slice(0, 7)} of ${id}, until ${lease.expires_at}. Test it, then run \`caco stand release --result pass|fail|partial --note 'WHAT YOU SAW'\`.`;
    }
    if (lease.status === 'queued') {
      return `The stand has gone down, so stop testing ${id} on it. Your lease is first in its queue, and you will be told when it is ready again.`;
    }
    if (lease.status !== 'failed') return `Your lease of the stand for ${id} ${lease.reason}. ${again}`;
    const output = lastOutput(lease);
    return `${id} ${lease.reason}. Your lease has ended, and ${again}${output && `\n\nThe deploy's last output:\n${output}`}`;
  }

  #countWaiter(id: number, change: number): void {
    const count = (this.#waiters.get(id) ?? 0) + change;
    if (count === 0) this.#waiters.delete(id);
    else this.#waiters.set(id, count);
  }
}

function topicOf({id}: LeaseRow): string {
  return `stand ${id}`;
}
