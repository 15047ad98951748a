import * as z from 'zod';
import {agentStates} from '../states.ts';

export const restartPolicies = ['failure', 'always', 'never'] as const;

/** An entry of `agents.persistent`, and the agent that stands for it now. */
export const persistentRecord = () =>
  z.object({
    id: z.string(),
    name: z.string(),
    project: z.string().nullable(),
    restart: z.enum(restartPolicies),
    restart_backoff_secs: z.number(),
    agent_id: z.string().nullable(),
    state: z.enum(agentStates).nullable(),
    restart_at: z.iso.datetime().nullable(),
    /** Why its agent could not be made or brought back. */
    problem: z.string().nullable(),
  });
export type Persistent = z.infer<ReturnType<typeof persistentRecord>>;
