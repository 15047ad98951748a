import * as z from 'zod';
import {agentStates} from '../states.ts';

export const lineageTransitions = ['retry', 'replace', 'recreate', 'handoff', 'fork', 'resume'] as const;

export const lineageRecord = () =>
  z.object({
    transition: z.enum(lineageTransitions),
    /** Who brought it about: `operator`, `supervisor` or `landing`. */
    source: z.string(),
    reason: z.string(),
    at: z.iso.datetime(),
    /** The two are the same where the agent kept its identity. */
    from_agent_id: z.string(),
    to_agent_id: z.string(),
    /** What the successor started from, if not from the target branch. */
    decision_point_id: z.string().nullable(),
  });
export type LineageRecord = z.infer<ReturnType<typeof lineageRecord>>;

export function namesSuccessor({from_agent_id: from, to_agent_id: to}: LineageRecord): boolean {
  return from !== to;
}

/** Whether a successor has all of its work, since it has done nothing after a handoff. */
export function hasHandedOff(agent: {
  id: string;
  state: string;
  state_since: string;
  lineage: LineageRecord[];
}): boolean {
  const isSince = ({transition, from_agent_id: from, at}: LineageRecord) =>
    transition === 'handoff' && from === agent.id && at >= agent.state_since;
  return agent.state === 'stopped' && agent.lineage.some(isSince);
}

const facet = () => z.array(z.object({value: z.string(), count: z.int()}));

/** What `agent status` adds to an agent's record. */
export const lineageReport = () =>
  z.object({
    /** The records of the whole chain that pass the filters, oldest first. */
    lineage: z.array(lineageRecord()),
    /** Its ancestors, itself and its descendants, oldest first. */
    lineage_chain: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        type: z.string(),
        state: z.enum(agentStates),
        predecessor_id: z.string().nullable(),
      }),
    ),
    /** What each filter could be given, counted over the unfiltered records. */
    lineage_facets: z.object({participants: facet(), transitions: facet(), sources: facet(), reasons: facet()}),
    /** The filters that were given. Null if none was, and `--lineage-filters` was not either. */
    lineage_filters: z.record(z.string(), z.string()).nullable(),
  });
export type LineageReport = z.infer<ReturnType<typeof lineageReport>>;
