import type {Logger} from 'pino';
import {isRefusal, messageOf} from '../../../../daemon-client/errors.ts';
import {GitError} from '../../../platform/git/git.ts';
import {failpoint} from '../../../platform/process/failpoint.ts';
import {endChecks} from '../checks/run-check.ts';
import {Rejection} from '../destination.ts';
import type {Success} from './lander.ts';
import type {LandingRow, Landings} from './landings.ts';

/** As when the disk is full, and not even a rejection can be stored. */
const PAUSE_AFTER_FAULT_MS = 5000;

/** A landing's place at the head of a line that other nodes share. */
export interface Turn {
  /** Aborted if the turn is taken away. The landing then waits for another. */
  lost: AbortSignal;
  end: () => void;
  /** Set if the one who gives the turn will not have the work. */
  rejection?: Rejection | undefined;
}

/** Resolves when it is the landing's turn, or once the signal is aborted. */
export type TurnGiver = (landing: LandingRow, cancelled: AbortSignal) => Promise<Turn | undefined>;

interface Needs {
  turnGivers: readonly TurnGiver[];
  log: Logger;
  landings: Landings;
  land: (id: string, signal: AbortSignal) => Promise<Success>;
  succeed: (id: string, success: Success) => Promise<void>;
  reject: (id: string, rejection: Rejection) => Promise<void>;
}

/** Works through each target's queue, one landing at a time. The store is the queue, so a restart loses no place. */
export class MergeQueue {
  readonly #needs: Needs;
  readonly #busyQueues = new Set<string>();
  readonly #underWay = new Map<string, AbortController>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  start(): void {
    const {landings} = this.#needs;
    landings.on('changed', ({id, status, queue}) => {
      if (status === 'cancelled') this.#underWay.get(id)?.abort();
      if (status === 'queued') this.#wake(queue);
    });
    for (const {queue} of landings.unfinished()) this.#wake(queue);
  }

  #wake(queue: string): void {
    if (this.#busyQueues.has(queue)) return;
    this.#busyQueues.add(queue);
    this.#drain(queue).catch((err: unknown) => {
      this.#needs.log.error({err}, 'a merge queue has halted, and will go on');
      setTimeout(() => this.#wake(queue), PAUSE_AFTER_FAULT_MS);
    });
  }

  async #drain(queue: string): Promise<void> {
    const first = () => this.#needs.landings.lineUp(queue)[0];
    try {
      // Whoever queued it is still announcing that.
      await Promise.resolve();
      for (let landing = first(); landing; landing = first()) await this.#take(landing);
    } finally {
      this.#busyQueues.delete(queue);
    }
  }

  async #take(landing: LandingRow): Promise<void> {
    const {id, status} = landing;
    const {turnGivers, land, succeed, reject} = this.#needs;
    failpoint('landing.stored');
    const controller = new AbortController();
    this.#underWay.set(id, controller);
    const turns: Turn[] = [];
    try {
      if (status === 'checking') await endChecks(id);
      for (const giveTurn of turnGivers) {
        const turn = await giveTurn(landing, controller.signal);
        if (turn) turns.push(turn);
      }
      if (controller.signal.aborted) return;
      const refused = turns.find(({rejection}) => rejection)?.rejection;
      if (refused) return await reject(id, refused);

      const signal = AbortSignal.any([controller.signal, ...turns.map(({lost}) => lost)]);
      const outcome = await land(id, signal).catch((error: unknown) => this.#asRejection(error, signal));
      if (controller.signal.aborted || (signal.aborted && outcome instanceof Rejection)) return;
      await (outcome instanceof Rejection ? reject(id, outcome) : succeed(id, outcome));
    } finally {
      this.#underWay.delete(id);
      for (const {end} of turns) end();
    }
  }

  #asRejection(error: unknown, signal: AbortSignal): Rejection {
    if (error instanceof Rejection) return error;
    if (isRefusal(error, 'repository_unreachable')) return new Rejection('publish_failed', error.message);
    if (!isRefusal(error) && !(error instanceof GitError) && !signal.aborted) {
      this.#needs.log.error({err: error}, 'a landing failed');
    }
    return new Rejection('setup_failed', messageOf(error));
  }
}
