import * as z from 'zod';
import {changesRecord} from './agent.ts';

export const checkpointRecord = () =>
  z.object({
    number: z.int(),
    /** The turn that it ended, from 1. */
    turn: z.int().nullable(),
    /** `turn`, or the state in which a run ended. */
    reason: z.string(),
    commit: z.string(),
    /** What its turn changed. */
    changes: changesRecord().nullable(),
    at: z.iso.datetime(),
  });
export type Checkpoint = z.infer<ReturnType<typeof checkpointRecord>>;

export const commentRecord = () =>
  z.object({
    id: z.string(),
    agent_id: z.string(),
    path: z.string(),
    line: z.int(),
    /** `old` is a line that the agent removed, by its number before the change. */
    side: z.enum(['new', 'old']),
    /** The line as it read when the comment was made. */
    quote: z.string(),
    body: z.string(),
    created_at: z.iso.datetime(),
  });
export type ReviewComment = z.infer<ReturnType<typeof commentRecord>>;
