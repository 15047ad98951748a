import * as z from 'zod';

export const beadStatuses = ['open', 'in_progress', 'closed'] as const;
export const noteKinds = ['note', 'plan', 'test', 'approval'] as const;
export const testResults = ['pass', 'fail', 'partial'] as const;
export type TestResult = (typeof testResults)[number];

export const beadEventKinds = [
  ...(['created', 'imported', 'updated', 'claimed', 'released', 'moved', 'closed', 'unblocked'] as const),
  ...noteKinds,
] as const;

/** A bead without its description. */
export const cardRecord = () =>
  z.object({
    id: z.string(),
    project: z.string(),
    title: z.string(),
    status: z.enum(beadStatuses),
    queue: z.string(),
    /** From 0, the most urgent, to 4. */
    priority: z.int(),
    labels: z.array(z.string()),
    /** Who holds it: a role, an agent, a name given with `--as`, or `operator`. */
    assignee: z.string().nullable(),
    /** The agent that holds it, if one does. */
    holder_id: z.string().nullable(),
    /** It grows with each claim. */
    fence: z.int(),
    /** The agent whose checkout has its work. */
    agent_id: z.string().nullable(),
    dependencies: z.array(z.string()),
    /** The dependencies that are not closed. */
    blocked_by: z.array(z.string()),
    /** What it waits for, or what became of it. */
    reason: z.string(),
    /** The commit that it was last moved with. */
    head: z.string().nullable(),
    /** The commit that landed it. */
    commit: z.string().nullable(),
    created_at: z.iso.datetime(),
    updated_at: z.iso.datetime(),
    closed_at: z.iso.datetime().nullable(),
  });
export type Card = z.infer<ReturnType<typeof cardRecord>>;

export const beadRecord = () => cardRecord().extend({description: z.string()});
export type Bead = z.infer<ReturnType<typeof beadRecord>>;

/** `marker` is the line for an agent to end its reply with. */
export const markedBeadRecord = () => beadRecord().extend({marker: z.string().nullable()});

export const beadEventRecord = () =>
  z.object({
    seq: z.int(),
    at: z.iso.datetime(),
    kind: z.enum(beadEventKinds),
    actor: z.string(),
    /** Where the bead was afterwards. */
    queue: z.string(),
    text: z.string(),
    result: z.enum(testResults).nullable(),
    /** The commit that a test or an approval is about. */
    commit: z.string().nullable(),
    on_stand: z.boolean(),
  });
export type BeadEvent = z.infer<ReturnType<typeof beadEventRecord>>;

export const moveRecord = () => z.object({to: z.string(), needs: z.array(z.string())});

export const beadDetailRecord = () =>
  beadRecord().extend({
    dependents: z.array(z.string()),
    /** Where it may go from here. */
    moves: z.array(moveRecord()),
    history: z.array(beadEventRecord()),
  });
export type BeadDetail = z.infer<ReturnType<typeof beadDetailRecord>>;

export const queueRecord = () =>
  z.object({
    name: z.string(),
    /** The roles that work on it. */
    owners: z.array(z.string()),
    /** A bead that enters a `landing` queue is landed, and one that enters a `closed` queue is closed. */
    kind: z.enum(['work', 'landing', 'closed']),
    /** `open`, `in_progress` and `closed` are on every board. */
    built_in: z.boolean(),
    count: z.int(),
  });
export type Queue = z.infer<ReturnType<typeof queueRecord>>;

/** It tells a client when to read a board again. */
export const boardSummaryRecord = () => z.object({revision: z.int(), unclosed: z.int()});
