import * as z from 'zod';
import {agentRecord, agentTypes, changesRecord} from './agent.ts';

export const decisionPointRecord = () =>
  z.object({
    /** Such as `turn-3`, `commit-9c41e07a1b2d`, `capture-5` or `checkpoint-6`. It holds for one agent. */
    id: z.string(),
    agent_id: z.string(),
    /** A `checkpoint` was taken as a run ended, or before a rebase. */
    kind: z.enum(['turn', 'commit', 'capture', 'checkpoint']),
    turn: z.int().nullable(),
    /** The turn's prompt, the commit's subject, the capture's note or the checkpoint's reason. */
    summary: z.string(),
    /** The bead that the agent was working on. */
    bead: z.string().nullable(),
    branch: z.string(),
    /** The agent's own last commit. */
    head: z.string(),
    /** The commit that holds the files, uncommitted ones included. */
    checkpoint: z.string(),
    /** What a turn or a commit changed. For the other kinds, all the work that has not landed. */
    changes: changesRecord().nullable(),
    /** These two are redacted and cut short. `summary_only` leaves them empty. */
    diff_excerpt: z.string(),
    session_excerpt: z.string(),
    at: z.iso.datetime(),
  });
export type DecisionPoint = z.infer<ReturnType<typeof decisionPointRecord>>;

/** A rewind or a handoff, planned or done. */
export const successionRecord = () =>
  z.object({
    dry_run: z.boolean(),
    agent_id: z.string(),
    /** A handoff's dry run captures nothing, so it has none. */
    decision_point: decisionPointRecord().nullable(),
    plan: z.object({
      name: z.string(),
      type: z.enum(agentTypes),
      profile: z.string(),
      model: z.string().nullable(),
      goal: z.string(),
      base: z.string(),
      /** The original's branch, and the commit that the successor's own will start at. */
      branch: z.string(),
      head: z.string(),
      /** The first hundred of the files that the successor finds uncommitted. */
      uncommitted: z.array(z.string()),
      /** The beads whose claims pass to the successor. */
      beads: z.array(z.string()),
      stops_original: z.boolean(),
    }),
    /** What the successor is told after its goal. */
    brief: z.string(),
    successor: agentRecord().nullable(),
  });
export type Succession = z.infer<ReturnType<typeof successionRecord>>;
