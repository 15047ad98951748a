import * as z from 'zod';

export const landingModes = ['direct', 'pr_auto_merge', 'pr_review', 'artifact_only', 'none'] as const;
export type LandingMode = (typeof landingModes)[number];

/** While a landing has one of these, it is still to be decided. One that awaits approval holds up no other. */
const queuedStatuses = ['awaiting_approval', 'queued', 'checking', 'publishing'] as const;

export const landingStatuses = [
  ...queuedStatuses,
  'pr_open',
  'landed',
  'recorded',
  'skipped',
  'rejected',
  'cancelled',
] as const;
export type LandingStatus = (typeof landingStatuses)[number];

export function isInQueue(status: LandingStatus): boolean {
  return (queuedStatuses as readonly LandingStatus[]).includes(status);
}

/** The first two are the agent's to put right, and the others the operator's. */
export const rejectionCauses = [
  'conflict',
  'check_failed',
  'target_dirty',
  'target_busy',
  'publish_failed',
  'pr_closed',
  'setup_failed',
  'bead_not_held',
] as const;
export type RejectionCause = (typeof rejectionCauses)[number];

export const pullRequestRecord = () =>
  z.object({
    number: z.int(),
    url: z.string(),
    branch: z.string(),
    state: z.enum(['open', 'merged', 'closed']),
    checks: z.enum(['none', 'pending', 'passing', 'failing']),
    review: z.enum(['none', 'required', 'approved', 'changes_requested']),
    /** When GitHub last answered about it. */
    checked_at: z.iso.datetime(),
  });
export type PullRequest = z.infer<ReturnType<typeof pullRequestRecord>>;

export const landingRecord = () =>
  z.object({
    id: z.string(),
    agent_id: z.string(),
    agent_name: z.string(),
    /** The project that the work lands in. */
    project: z.string(),
    /** That project again, if it is a friend of the agent's own. */
    friend: z.string().nullable(),
    target: z.string(),
    mode: z.enum(landingModes),
    /** `complete` ends the agent once its work has landed, and `reintegrate` keeps it. */
    order: z.enum(['complete', 'reintegrate']),
    asked_by: z.enum(['operator', 'agent']),
    status: z.enum(landingStatuses),
    /** What it waits for, the step that it is at, or what became of it. */
    reason: z.string(),
    cause: z.enum(rejectionCauses).nullable(),
    /** The files that a rejection is about. */
    files: z.array(z.string()),
    /** Its place in its target's queue, from 1. */
    position: z.int().nullable(),
    /** It counts from 1, and starts again once the agent's work has landed or the operator has stepped in. */
    attempt: z.int(),
    /** The agent's own commit. */
    head: z.string(),
    /** The commit that was published. */
    commit: z.string().nullable(),
    pull_request: pullRequestRecord().nullable(),
    created_at: z.iso.datetime(),
    updated_at: z.iso.datetime(),
  });
export type Landing = z.infer<ReturnType<typeof landingRecord>>;

export const conflictRecord = () =>
  z.object({
    /** Two agents that conflict with each other, or one that conflicts with the target. */
    agents: z.array(z.string()),
    names: z.array(z.string()),
    project: z.string(),
    target: z.string(),
    files: z.array(z.string()),
  });
export type Conflict = z.infer<ReturnType<typeof conflictRecord>>;
