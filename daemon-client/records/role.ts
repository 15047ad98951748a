import * as z from 'zod';
import {agentStates} from '../states.ts';

export const lifecycles = ['interactive', 'self-loop', 'driven'] as const;

/** `stalled` ended well and left its bead where it was. `interrupted` was ended from outside. */
export const turnStatuses = [
  ...(['running', 'done', 'stalled', 'interrupted'] as const),
  ...(['error', 'timed_out', 'rate_limited', 'auth_failed', 'model_unavailable'] as const),
] as const;
export type TurnStatus = (typeof turnStatuses)[number];

export const turnRecord = () =>
  z.object({
    id: z.string(),
    project: z.string(),
    role: z.string(),
    tool: z.string(),
    agent_id: z.string(),
    bead: z.string().nullable(),
    /** What started it. */
    cause: z.string(),
    status: z.enum(turnStatuses),
    detail: z.string().nullable(),
    started_at: z.iso.datetime(),
    /** When it last printed, wrote in its checkout or called Caco. */
    heartbeat_at: z.iso.datetime(),
    ended_at: z.iso.datetime().nullable(),
  });
export type Turn = z.infer<ReturnType<typeof turnRecord>>;

export const roleRecord = () =>
  z.object({
    name: z.string(),
    project: z.string(),
    lifecycle: z.enum(lifecycles),
    tool: z.string().nullable(),
    queues: z.array(z.string()),
    max_workers: z.int(),
    /** Its own agent, which has its name. */
    agent_id: z.string().nullable(),
    /** What it is doing, or what it waits for. */
    reason: z.string(),
    /** Why it cannot run, and what to do about that. */
    problem: z.string().nullable(),
    /** How many beads are ready for it. */
    ready: z.int(),
    unread: z.int(),
    heartbeat_at: z.iso.datetime().nullable(),
    /** Its own agent, and each that holds a bead for it. */
    workers: z.array(
      z.object({
        agent_id: z.string(),
        name: z.string(),
        bead: z.string().nullable(),
        state: z.enum(agentStates),
        reason: z.string(),
        pid: z.int().nullable(),
        session_id: z.string().nullable(),
      }),
    ),
  });
export type Role = z.infer<ReturnType<typeof roleRecord>>;

export const letterRecord = () =>
  z.object({
    id: z.int(),
    project: z.string(),
    role: z.string(),
    from: z.string(),
    body: z.string(),
    created_at: z.iso.datetime(),
    read_at: z.iso.datetime().nullable(),
  });
export type Letter = z.infer<ReturnType<typeof letterRecord>>;

export const toolRecord = () =>
  z.object({
    tool: z.string(),
    /** Each as `project/role`. */
    roles: z.array(z.string()),
    path: z.string().nullable(),
    version: z.string().nullable(),
    problem: z.string().nullable(),
    fix: z.string().nullable(),
  });
export type ToolReport = z.infer<ReturnType<typeof toolRecord>>;
