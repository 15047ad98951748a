import type {Agent} from '../../../../daemon-client/records/agent.ts';
import type {Snapshot} from '../../../../daemon-client/records/fleet.ts';

/** The parts of a snapshot in which every node has a share. */
export const LISTS = ['choices', 'allow_rules', 'landings', 'conflicts'] as const;
export type Parts = Pick<Snapshot, (typeof LISTS)[number] | 'board'>;

/** Another node's fleet, as it was last heard. */
export class Mirror {
  readonly agents = new Map<string, Agent>();
  readonly parts: Parts = {
    choices: [],
    allow_rules: [],
    landings: [],
    conflicts: [],
    board: {revision: 0, unclosed: 0},
  };

  apply(change: Partial<Snapshot>): this {
    for (const agent of change.agents ?? []) this.agents.set(agent.id, agent);
    Object.assign(this.parts, partsIn(change));
    return this;
  }

  toJSON(): Partial<Snapshot> {
    return {agents: [...this.agents.values()], ...this.parts};
  }
}

export function partsIn(change: Partial<Snapshot>): Partial<Parts> {
  return Object.fromEntries([...LISTS, 'board' as const].flatMap((key) => (change[key] ? [[key, change[key]]] : [])));
}
