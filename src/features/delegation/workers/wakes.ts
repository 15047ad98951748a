import {newId} from '../../agents/agent-table.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Shared} from '../below.ts';

/** `news` is of a worker. `time` is a review, a tick or a timer, which a user's message makes needless. */
type Cause = 'news' | 'time';

interface WakeRow {
  id: string;
  agent_id: string;
  worker_id: string | null;
  cause: Cause;
  body: string;
  /** Set once it is in the mailbox, with the run that the orchestrator had then. */
  message_id: string | null;
  run_id: string | null;
}

/**
 * What orchestrators have yet to be told. The mailbox gives up on an agent that has ended, so a wake is kept here until
 * a run has taken it. That is how a resumed orchestrator adopts its worker.
 */
export class Wakes {
  readonly #needs: Pick<Shared, 'store' | 'agents' | 'mailbox'>;

  constructor(needs: Pick<Shared, 'store' | 'agents' | 'mailbox'>) {
    this.#needs = needs;
  }

  /** It replaces whatever was still to be told of the same worker. */
  add(agentId: string, {cause, workerId, text}: {cause: Cause; workerId?: string | undefined; text: string}): void {
    if (workerId) this.drop(agentId, {workerId});
    const wake = {id: newId(), agent_id: agentId, worker_id: workerId ?? null, cause, body: `[caco-wake] ${text}`};
    this.#needs.store.insert('wakes', wake);
  }

  of(agentId: string): WakeRow[] {
    return this.#needs.store.all<WakeRow>('SELECT * FROM wakes WHERE agent_id = ? ORDER BY rowid', agentId);
  }

  /** One that is already on its way cannot be taken back. */
  drop(agentId: string, {cause, workerId}: {cause?: Cause; workerId?: string} = {}): void {
    const {store, mailbox} = this.#needs;
    for (const wake of this.of(agentId)) {
      if ((cause ?? wake.cause) !== wake.cause || (workerId ?? wake.worker_id) !== wake.worker_id) continue;
      store.transaction(() => {
        const message = wake.message_id ? mailbox.get(wake.message_id) : undefined;
        if (message?.status === 'queued') mailbox.settle(message, {status: 'undelivered', reason: 'it is out of date'});
        this.#forget(wake);
      });
    }
  }

  /** Forgets those that have arrived, and takes back those whose run ended first. */
  checkReceipts({id: agentId}: AgentRow): void {
    const {store, agents, mailbox} = this.#needs;
    for (const wake of this.of(agentId)) {
      const message = wake.message_id ? mailbox.get(wake.message_id) : undefined;
      if (!message?.settled) continue;
      const run = agents.runOf(agentId);
      const isMissed = message.status === 'undelivered' || Boolean(message.fate_unknown);
      const hasRunEnded = run.id !== wake.run_id || run.phase === 'ended';
      if (isMissed && hasRunEnded) store.update('wakes', wake.id, {message_id: null, run_id: null});
      else this.#forget(wake);
    }
  }

  /** Returns whether there were any. */
  post({id: agentId, run_id: runId, type}: AgentRow): boolean {
    const {store, mailbox} = this.#needs;
    const waiting = this.of(agentId).filter(({message_id: posted}) => posted === null);
    for (const {id, body: text} of waiting) {
      // A command may be a shell, which would run whatever the worker has written.
      const body = type === 'command' ? text.replace(/^/gm, '# ') : text;
      store.transaction(() => {
        const message = mailbox.post(agentId, {kind: 'wake', sender: 'caco', body});
        store.update('wakes', id, {message_id: message.id, run_id: runId});
      });
    }
    return waiting.length > 0;
  }

  #forget({id}: WakeRow): void {
    this.#needs.store.run('DELETE FROM wakes WHERE id = ?', id);
  }
}
