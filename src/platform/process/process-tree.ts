import {setTimeout as delay} from 'node:timers/promises';
import {linuxProcessTable} from './linux-process-table.ts';
import type {ProcessEntry, ProcessTable, RunMark} from './process-table.ts';
import {psProcessTable} from './ps-process-table.ts';

const FIRST_POLL_MS = 10;
const SLOWEST_POLL_MS = 200;
const SIGNAL_PATIENCE_MS = 5000;

export const systemTable = process.platform === 'linux' ? linuxProcessTable : psProcessTable;

/**
 * The processes of one run: those that carry its mark, their descendants and their sessions. No stored pid is ever
 * signalled, so a pid that was used again is safe.
 */
export class ProcessTree {
  readonly #mark: RunMark;
  readonly #table: ProcessTable;
  /** When each member started, by pid. A child with no mark would drop out of sight when its parent ends. */
  readonly #seen = new Map<number, string>();

  constructor(mark: RunMark, table: ProcessTable = systemTable) {
    this.#mark = mark;
    this.#table = table;
  }

  async members(): Promise<ProcessEntry[]> {
    const everyone = (await this.#table.read(this.#mark)).filter(({pid}) => pid !== process.pid);
    const pids = new Set(
      everyone.filter(({pid, marked, startedAt}) => marked || this.#seen.get(pid) === startedAt).map(({pid}) => pid),
    );
    for (let known = 0; known < pids.size;) {
      known = pids.size;
      for (const {pid, parent, session} of everyone) {
        if (pids.has(parent) || (session !== undefined && pids.has(session))) pids.add(pid);
      }
    }
    const members = everyone.filter(({pid}) => pids.has(pid));
    for (const {pid, startedAt} of members) this.#seen.set(pid, startedAt);
    return members;
  }

  /** Freezes every member but one, again and again until none is left that forked in between. */
  async freeze(except: number | undefined): Promise<void> {
    await this.#signalUntilNone('SIGSTOP', ({pid, frozen}) => pid !== except && !frozen);
  }

  async thaw(): Promise<void> {
    // Children first, so that no shell wakes to find its job stopped.
    signalAll((await this.members()).reverse(), 'SIGCONT');
  }

  /** Asks the members to end, kills those that outlast the grace, and returns any that outlast that too. */
  async end(graceMs: number, except?: number): Promise<ProcessEntry[]> {
    const isTarget = ({pid}: ProcessEntry) => pid !== except;
    const members = (await this.members()).filter(isTarget);
    if (members.length === 0) return [];

    signalAll(members, 'SIGTERM');
    signalAll(members, 'SIGCONT');
    const stubborn = await this.#waitUntilNone(isTarget, graceMs);
    return stubborn.length === 0 ? [] : this.#signalUntilNone('SIGKILL', isTarget);
  }

  #signalUntilNone(signal: NodeJS.Signals, isTarget: (entry: ProcessEntry) => boolean): Promise<ProcessEntry[]> {
    return this.#waitUntilNone(isTarget, SIGNAL_PATIENCE_MS, (targets) => signalAll(targets, signal));
  }

  async #waitUntilNone(
    isTarget: (entry: ProcessEntry) => boolean,
    patienceMs: number,
    onFound?: (targets: ProcessEntry[]) => void,
  ): Promise<ProcessEntry[]> {
    const deadline = performance.now() + patienceMs;
    for (let pause = FIRST_POLL_MS; ; pause = Math.min(2 * pause, SLOWEST_POLL_MS)) {
      const targets = (await this.members()).filter(isTarget);
      if (targets.length === 0 || performance.now() > deadline) return targets;
      onFound?.(targets);
      await delay(pause);
    }
  }
}

function signalAll(targets: readonly ProcessEntry[], signal: NodeJS.Signals): void {
  for (const {pid} of targets) {
    try {
      process.kill(pid, signal);
    } catch (error) {
      // It has just ended, or it became another user's and will be reported as a survivor.
      if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  }
}
