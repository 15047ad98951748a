import * as z from 'zod';

/** The `--compute` of an ordinary agent. */
export const LOCAL_COMPUTE = 'local';

export const machineRecord = () =>
  z.object({
    /** Its name as a node. */
    name: z.string(),
    agent_id: z.string(),
    agent_name: z.string(),
    provider: z.string(),
    /** A `fake` machine is the node that was asked. */
    type: z.enum(['fake', 'command']),
    phase: z.enum(['creating', 'running', 'destroying', 'gone']),
    /** Counts from 1 for each start of the agent. */
    attempt: z.int(),
    /** The SHA-256 of the provider's settings and of what the agent is to run. */
    launch_spec_hash: z.string(),
    max_runtime_secs: z.number(),
    max_retries: z.int(),
    usd_per_hour: z.number(),
    checks: z.array(z.object({name: z.enum(['admission', 'budget']), passed: z.boolean(), detail: z.string()})),
    /** Where the agent's logs and results land. */
    artifacts: z.object({node: z.string(), folder: z.string()}),
    /** Why it is not yet destroyed, or why it failed. */
    problem: z.string().nullable(),
    created_at: z.iso.datetime(),
    expires_at: z.iso.datetime(),
    ended_at: z.iso.datetime().nullable(),
  });
export type Machine = z.infer<ReturnType<typeof machineRecord>>;

/** What `agent import-artifacts` has brought. */
export const importRecord = () =>
  z.object({
    at: z.iso.datetime(),
    /** The agent's folder, and the files that were put in it. */
    folder: z.string(),
    files: z.array(z.string()),
    backend: z.string().nullable(),
    checkpoint_kind: z.string().nullable(),
    checkpoint_reason: z.string().nullable(),
  });
export type Import = z.infer<ReturnType<typeof importRecord>>;
