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
import {Sweeper, type Side} from './sweeper.ts';

const LONGEST_REST_MS = 500;

/** An agent with work that has not landed. */
export interface Subject {
  agent: AgentRow;
  checkout: CheckoutRow;
  /** It runs, or its work is on its way to the target. */
  isLive: boolean;
}

/** The work of a live agent, as another node needs to know it. */
export interface Trace extends Side {
  node: string;
  project: string;
  name: string;
  target: string;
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
  traces: Trace[];
}

/** Knows the conflicts on each target. `before` is missing from a target's first news. */
export class Radar extends EventEmitter<{swept: [now: Conflict[], before: Conflict[] | undefined]}> {
  /** By `lineKey`: the work of other nodes, whose commits are in the canonical repository. */
  readonly visitors = new Map<string, Trace[]>();
  /** Each brings `visitors` up to date, for one project or all, and sweeps. */
  readonly refreshers: ((project: string | undefined) => Promise<void>)[] = [];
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

  /** Of this node's own agents, as at the last sweep. */
  traces(): Trace[] {
    return [...this.#lines.values()].flatMap(({traces}) => traces);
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
      const visitors = this.visitors.get(lineKey(line)) ?? [];
      if (subjects.length === 0) state.traces = [];
      const hasWork = subjects.length > 0 || visitors.length > 0;
      state.conflicts = hasWork ? await this.#conflictsAmong(subjects, visitors, line, state) : [];
      if (JSON.stringify(state.conflicts) !== JSON.stringify(before)) this.emit('swept', state.conflicts, before);
    });
  }

  async #conflictsAmong(
    subjects: readonly Subject[],
    visitors: readonly Trace[],
    {canonical, target}: Line,
    state: LineState,
  ): Promise<Conflict[]> {
    const tip = await git(['--git-dir', canonical, 'rev-parse', targetRef(target)]);
    const sides = await state.bases.sidesOf(subjects, tip);

    const byId = new Map(subjects.map((subject) => [subject.agent.id, subject]));
    state.traces = sides.flatMap(({id, base, checkpoint}) => {
      const {agent, isLive} = byId.get(id) ?? {};
      return agent && isLive
        ? {id, base, checkpoint, node: agent.node, project: agent.project, name: agent.name, target}
        : [];
    });
    const visitorOf = (id: string | undefined) => visitors.find((visitor) => visitor.id === id);
    const found = await state.sweeper.sweep([...sides, ...visitors], tip, ({id}) => byId.get(id)?.isLive ?? true);
    const clashes = await state.inherited.excuse(found, (id) => byId.get(id)?.checkout);
    return clashes.flatMap(({ids, files}) => {
      const [one, other] = ids.map((id) => byId.get(id)?.agent.comparison);
      // Only one of a pair of rivals is meant to land.
      if (one && one === other) return [];
      // A node reports by itself what involves no other.
      const node = visitorOf(ids[0])?.node;
      if (node && ids.every((id) => visitorOf(id)?.node === node)) return [];
      const agents = ids.flatMap((id) => byId.get(id)?.agent ?? visitorOf(id) ?? []);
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
      traces: [],
    };
    this.#lines.set(key, state);
    return state;
  }
}
