import * as z from 'zod';
import {activities, diagnoses} from './agent.ts';

export const evidenceRecord = () =>
  z.object({
    source: z.enum(['hook', 'title', 'screen', 'process', 'checkout', 'clock']),
    rule: z.string(),
    text: z.string(),
  });
export type Evidence = z.infer<ReturnType<typeof evidenceRecord>>;

export const diagnosisRecord = () =>
  z.object({
    agent_id: z.string().nullable(),
    screen: z.enum(['idle', 'working', 'asking', 'rate_limited', 'auth_failed', 'unknown']),
    input: z.enum(['empty', 'draft', 'absent']),
    activity: z.enum(activities),
    diagnosis: z.enum(diagnoses),
    evidence: z.array(evidenceRecord()),
  });
export type Diagnosis = z.infer<ReturnType<typeof diagnosisRecord>>;

export const heartbeatRecord = () =>
  z.object({
    agent_id: z.string().nullable(),
    agent_name: z.string().nullable(),
    enabled: z.boolean(),
    /** The level that decides `enabled`. */
    source: z.enum(['default', 'global', 'node', 'project', 'profile', 'declaration', 'agent']),
    interval_secs: z.number(),
    conditions: z.array(z.string()),
    /** Why it does not tick. */
    suppressed: z.string().nullable(),
    next_at: z.iso.datetime().nullable(),
    last_at: z.iso.datetime().nullable(),
    last_outcome: z.string().nullable(),
  });
export type Heartbeat = z.infer<ReturnType<typeof heartbeatRecord>>;

export const remedies = ['observe', 'notify', 'nudge', 'dismiss', 'pause_resume', 'ask_restart'] as const;
export type Remedy = (typeof remedies)[number];

export const remediationRecord = () =>
  z.object({
    agent_id: z.string(),
    enabled: z.boolean(),
    diagnosis: z.enum(diagnoses),
    cooldown_secs: z.number(),
    next_step: z.enum(remedies).nullable(),
    next_at: z.iso.datetime().nullable(),
    reason: z.string(),
    attempts: z.array(
      z.object({at: z.iso.datetime(), diagnosis: z.enum(diagnoses), step: z.enum(remedies), outcome: z.string()}),
    ),
  });
export type Remediation = z.infer<ReturnType<typeof remediationRecord>>;

export const incidentRecord = () =>
  z.object({
    id: z.string(),
    provider: z.string(),
    status: z.enum(['holding', 'lifting']),
    opened_at: z.iso.datetime(),
    /** When the next agent tries the provider, or is let go. */
    next_at: z.iso.datetime(),
  });
export type Incident = z.infer<ReturnType<typeof incidentRecord>>;

export const findingRecord = () =>
  z.object({kind: z.string(), agent_id: z.string().nullable(), text: z.string(), guidance: z.string()});
export type Finding = z.infer<ReturnType<typeof findingRecord>>;
