import type {Bead, BeadEvent} from '../../../../daemon-client/records/bead.ts';
import type {QueueRules} from '../../../platform/config/board-rules.ts';
import {IN_PROGRESS} from '../../../platform/config/board-rules.ts';

export interface BeadRow extends Pick<
  Bead,
  | 'id'
  | 'project'
  | 'title'
  | 'description'
  | 'priority'
  | 'status'
  | 'queue'
  | 'assignee'
  | 'holder_id'
  | 'fence'
  | 'agent_id'
  | 'head'
  | 'created_at'
  | 'updated_at'
  | 'closed_at'
> {
  /** Two projects may have one ID, so other tables refer to this. */
  key: number;
  /** An array of strings, as JSON. */
  labels: string;
  previous_queue: string | null;
  /** The `seq` of the event with which it entered its queue. */
  entered: number;
  /** The `seq` of the last event that may have made it ready, by which a role is told of it once. */
  offered: number;
  /** How many of its dependencies are not closed. */
  blockers: number;
  claimed_at: string | null;
  /** The queue in which its commit was made, to which a landing that fails sends it back. */
  work_queue: string | null;
  /** It has made a move that needs a test. */
  was_tested: number;
  landed_commit: string | null;
  /** Why it is closed. */
  outcome: string | null;
  /** What it was imported from, so that a second import finds it. */
  source: string | null;
  /** What an import held that Caco has no use for, as JSON. An export gives it back. */
  extra: string | null;
}

export interface BeadEventRow extends Omit<BeadEvent, 'commit' | 'on_stand'> {
  bead: number;
  request_id: string | null;
  commit_id: string | null;
  on_stand: number;
}

/** As a condition on `beads`, in the words of the indexes. */
export const READY = "status = 'open' AND blockers = 0";

export function labelsOf({labels}: Pick<BeadRow, 'labels'>): string[] {
  return JSON.parse(labels) as string[];
}

/** The status of a bead that nobody holds. */
export function statusIn({name, kind}: QueueRules): BeadRow['status'] {
  if (kind === 'closed') return 'closed';
  return kind === 'landing' || name === IN_PROGRESS ? 'in_progress' : 'open';
}
