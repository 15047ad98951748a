import type {DecisionPoint} from './records/decision-point.ts';
import {namesSuccessor, type LineageRecord} from './records/lineage.ts';

const SHORT_HASH = 7;
const PAST_TENSE = {
  retry: 'retried',
  replace: 'replaced',
  recreate: 'recreated',
  handoff: 'handed off',
  fork: 'forked',
  resume: 'resumed',
};

export function pointTitle({id, kind, head}: DecisionPoint): string {
  return kind === 'commit' ? `commit ${head.slice(0, SHORT_HASH)}` : id.replace('-', ' ');
}

/** A record, as it reads for one of the agents in it. */
export function recordText(record: LineageRecord, agentId: string, nameOf: (id: string) => string): string {
  const {transition, source, reason, from_agent_id: from, to_agent_id: to, decision_point_id: point} = record;
  const by = source === 'operator' ? '' : ` by the ${source}`;
  if (!namesSuccessor(record)) return `${PAST_TENSE[transition]}${by}: ${reason}`;

  const relative = agentId === to ? `from ${nameOf(from)}` : `${transition === 'handoff' ? 'to' : 'as'} ${nameOf(to)}`;
  if (transition !== 'retry') return `${PAST_TENSE[transition]} ${relative}${by}: ${reason}`;
  return `rewound ${relative} at ${point}${reason === usualRewindReason(String(point)) ? '' : `: ${reason}`}`;
}

export function usualRewindReason(pointId: string): string {
  return `rewound to ${pointId}`;
}
