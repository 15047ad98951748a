import {hash} from 'node:crypto';
import {EventEmitter} from 'node:events';
import {setTimeout as delay} from 'node:timers/promises';
import type {Logger} from 'pino';
import type {Conflict} from '../../../../daemon-client/records/landing.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import {git} from '../../../platform/git/git.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {targetRef} from '../../checkouts/canonical.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import {lineKey, type Line} from '../target-watch.ts';
import {Bases} from './bases.ts';
import {InheritedWork} from './inherited-work.ts';
import {Sweeper} from './sweeper.ts';

const LONGEST_REST_MS = 500;

/** An agent with work that has not landed. */
export interface Subject {
  agent: AgentRow;
  checkout: CheckoutRow;
  /** It runs, or its work is on its way to the target. */
  isLive: boolean;
}

interface Needs {
  log: Logger;
  checkouts: Checkouts;
  subjectsOn: (line: Line) => Subject[];
}

interface LineState {
  sweeper: Sweeper;
  bases: Bases;
  inherited: InheritedWork;
  conflicts: Conflict[] | undefined;
}

/** Knows the conflicts on each target. `before` is missing from a target's first news. */
export class Radar extends EventEmitter<{swept: [now: Conflict[], before: Conflict[] | undefined]}> {
  readonly #needs: Needs;
  readonly #lines = new Map<string, LineState>();
  readonly #sweeps = new KeyedQueue();
  readonly #due = new Set<string>();
  readonly #paced = new KeyedQueue();

  constructor(needs: Needs) {
    super();
    this.#needs = needs;
  }

  conflicts(): Conflict[] {
    return [...this.#lines.values()].flatMap(({conflicts = []}) => conflicts);
  }

  /** A burst of changes makes one sweep, and each is followed by a rest as long as itself. */
  sweepSoon(line: Line): void {
    const key = lineKey(line);
    if (this.#due.has(key)) return;
    this.#due.add(key);
    void this.#paced.run(key, async () => {
      this.#due.delete(key);
      const began = performance.now();
      await this.sweep(line).catch((err: unknown) => this.#needs.log.warn({err}, 'the radar could not sweep'));
      await delay(Math.min(performance.now() - began, LONGEST_REST_MS));
    });
  }

  sweep(line: Line): Promise<void> {
    return this.#sweeps.run(lineKey(line), async () => {
      const state = this.#stateOf(line);
      const subjects = this.#needs.subjectsOn(line);
      const before = state.conflicts;
      state.conflicts = subjects.length > 0 ? await this.#conflictsAmong(subjects, line, state) : [];
      if (JSON.stringify(state.conflicts) !== JSON.stringify(before)) this.emit('swept', state.conflicts, before);
    });
  }

  async #conflictsAmong(
    subjects: readonly Subject[],
    {canonical, target}: Line,
    state: LineState,
  ): Promise<Conflict[]> {
    const tip = await git(['--git-dir', canonical, 'rev-parse', targetRef(target)]);
    const sides = await state.bases.sidesOf(subjects, tip);

    const byId = new Map(subjects.map((subject) => [subject.agent.id, subject]));
    const found = await state.sweeper.sweep(sides, tip, ({id}) => Boolean(byId.get(id)?.isLive));
    const clashes = await state.inherited.excuse(found, (id) => byId.get(id)?.checkout);
    return clashes.flatMap(({ids, files}) => {
      const agents = ids.flatMap((id) => byId.get(id)?.agent ?? []);
      // Only one of a pair of rivals is meant to land.
      if (agents[0]?.comparison && agents[0].comparison === agents[1]?.comparison) return [];
      return {agents: ids, names: agents.map(({name}) => name), project: agents[0]?.project ?? '', target, files};
    });
  }

  #stateOf(line: Line): LineState {
    const key = lineKey(line);
    const state = this.#lines.get(key) ?? {
      sweeper: new Sweeper(line.canonical, hash('sha256', line.target).slice(0, 16)),
      bases: new Bases(line.canonical, (id) => this.#needs.checkouts.recount(id)),
      inherited: new InheritedWork(this.#needs.checkouts),
      conflicts: undefined,
    };
    this.#lines.set(key, state);
    return state;
  }
}
