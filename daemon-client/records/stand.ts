import * as z from 'zod';
import {testResults} from './bead.ts';

export const leaseStatuses = ['queued', 'preparing', 'ready', 'released', 'failed', 'expired', 'cancelled'] as const;

export const leaseRecord = () =>
  z.object({
    id: z.int(),
    project: z.string(),
    bead: z.string(),
    holder: z.string(),
    /** The agent that holds it, if one does. */
    holder_id: z.string().nullable(),
    profile: z.string(),
    checkout: z.string(),
    /** The commit that is deployed, and that a result is about. */
    commit: z.string(),
    status: z.enum(leaseStatuses),
    /** What it waits for, or what became of it. */
    reason: z.string(),
    /** Its place among those that are queued, from 1. */
    position: z.int().nullable(),
    result: z.enum(testResults).nullable(),
    requested_at: z.iso.datetime(),
    expires_at: z.iso.datetime().nullable(),
    ended_at: z.iso.datetime().nullable(),
  });
export type Lease = z.infer<ReturnType<typeof leaseRecord>>;

export const standRecord = () =>
  z.object({
    project: z.string(),
    state: z.enum(['free', 'preparing', 'ready', 'down']),
    /** Why it is down. */
    reason: z.string().nullable(),
    port: z.int().nullable(),
    lease: leaseRecord().nullable(),
    queue: z.array(leaseRecord()),
    /** The lease that was deployed last, if that has ended. */
    last: leaseRecord().nullable(),
    /** Such as a port that another program has. */
    problems: z.array(z.string()),
  });
export type Stand = z.infer<ReturnType<typeof standRecord>>;

export const standProfileRecord = () =>
  z.object({name: z.string(), description: z.string(), deploy: z.string(), timeout_secs: z.number()});
