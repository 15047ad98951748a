import type {AgentRow} from '../agents/rows.ts';
import type {Below} from './below.ts';

const HOLDS_PLACE = `(state = 'retrying' OR run_id IN (SELECT id FROM runs WHERE phase IN ('preparing', 'launched', 'ready')))`;

type Needs = Pick<Below, 'agents' | 'directory' | 'starter' | 'watcher'>;

/**
 * Children count against the ceilings, so parents could fill every place and wait for ever. A parent that waits, and
 * has no child at work, therefore lends its own place to its next child.
 */
export class LentPlaces {
  readonly #needs: Needs;
  /** By parent: how many of its calls are waiting for a child, or asking after one. */
  readonly #calls = new Map<string, number>();

  constructor(needs: Needs) {
    this.#needs = needs;
    needs.starter.lenders.push(({parent_id: parent}) => parent !== null && this.#lends(parent));
  }

  /** The parent counts as waiting for as long as this takes. */
  async during<Result>(parent: AgentRow | undefined, work: () => Result | Promise<Result>): Promise<Result> {
    if (!parent) return work();
    this.#calls.set(parent.id, (this.#calls.get(parent.id) ?? 0) + 1);
    try {
      this.#needs.starter.admitQueue();
      return await work();
    } finally {
      const left = (this.#calls.get(parent.id) ?? 1) - 1;
      if (left > 0) this.#calls.set(parent.id, left);
      else this.#calls.delete(parent.id);
    }
  }

  #lends(parentId: string): boolean {
    const {agents, directory, watcher} = this.#needs;
    const [parent] = agents.where(`id = ? AND ${HOLDS_PLACE}`, parentId);
    if (!parent) return false;
    const isBusy = parent.activity === 'working' && !watcher.judgementOf(parentId)?.hasEndedTurn;
    if (isBusy && !this.#calls.has(parentId)) return false;
    // One that is blocked, or kept after its report, would never give its place up by itself.
    const placed = agents.where(`parent_id = ? AND ${HOLDS_PLACE}`, parentId);
    return placed.every((child) => !child.intent && directory.record(child).delegation?.outcome);
  }
}
