import * as z from 'zod';

export const placementReasons = [
  'operator_preferred',
  'only_eligible_node',
  'highest_score',
  'fleet_fallback',
] as const;
export type PlacementReason = (typeof placementReasons)[number];

export const memberRecord = () =>
  z.object({
    name: z.string(),
    /** It is the node that answered. */
    is_self: z.boolean(),
    /** Since when it has not been heard. All else is then as it was at that time. */
    unreachable_since: z.iso.datetime().nullable(),
    /** `selected` would get the next agent that names no node. */
    standing: z.enum(['selected', 'ready', 'blocked']),
    /** Why it is blocked. */
    reasons: z.array(z.string()),
    /** From 0 to 100. */
    score: z.number(),
    draining: z.boolean(),
    /** Those that have not ended, queued ones included. */
    agents: z.int(),
    max_agents: z.int().nullable(),
    cores: z.int(),
    /** The system's load average over a minute. */
    load: z.number(),
    free_memory_mb: z.int(),
    memory_mb: z.int(),
    runtimes: z.array(z.string()),
    labels: z.array(z.string()),
    /** The projects whose home it is. */
    homes: z.array(z.string()),
    version: z.string(),
    /** How it differs from the node that answered. */
    drift: z.array(z.string()),
  });
export type Member = z.infer<ReturnType<typeof memberRecord>>;

export const clusterRecord = () =>
  z.object({
    url: z.string(),
    /** This node runs the broker. */
    runs_broker: z.boolean(),
    connected: z.boolean(),
    broker_version: z.string().nullable(),
    /** Why it is not connected, or what does not work. */
    problem: z.string().nullable(),
    nodes: z.array(memberRecord()),
  });
export type Cluster = z.infer<ReturnType<typeof clusterRecord>>;

const commit = () => z.string().regex(/^([\da-f]{40}|[\da-f]{64})$/);

/** The work of an agent on another node, from which a successor starts. */
export const heritageRecord = () =>
  z.object({
    node: z.string(),
    checkpoint: commit(),
    base_commit: commit(),
    upstream: commit().nullable(),
    landed: z.array(z.object({head: commit(), holder: commit(), kind: z.enum(['squash', 'found', 'pull_request'])})),
    brief: z.string(),
  });
