import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import type {LineageRecord, LineageReport} from '../../../../daemon-client/records/lineage.ts';
import type {AgentTable} from '../agent-table.ts';
import {matchAgents} from '../matching.ts';
import type {LineageTable} from './lineage-table.ts';

type Filters = Omit<ParsedInput<'agent.status'>, 'agent'>;

/** An agent's whole chain, as `agent status` gives it. It only reads. */
export function reportLineage(agents: AgentTable, lineage: LineageTable, id: string, input: Filters): LineageReport {
  const ids = lineage.chainOf(id);
  const chain = ids.map((member) => agents.get(member));
  const records = lineage.recordsOf(ids);

  const {lineage_participant: participant, lineage_transition: transition} = input;
  const {lineage_source: source, lineage_reason: reason} = input;
  const named = new Set(participant === undefined ? ids : matchAgents(chain, participant).map((agent) => agent.id));
  const passes = (record: LineageRecord) =>
    participantsOf(record).some((one) => named.has(one)) &&
    record.transition === (transition ?? record.transition) &&
    record.source === (source?.toLowerCase() ?? record.source) &&
    record.reason.toLowerCase().includes(reason?.toLowerCase() ?? '');
  const given = Object.entries({participant, transition, source, reason}).flatMap(([key, value]): [string, string][] =>
    value === undefined ? [] : [[key, value]],
  );

  return {
    lineage: records.filter(passes),
    lineage_chain: chain.map(({id, name, type, state}) => {
      return {id, name, type, state, predecessor_id: lineage.originOf(id)?.from_agent_id ?? null};
    }),
    lineage_facets: {
      participants: tally(records.flatMap(participantsOf)),
      transitions: tally(records.map((record) => record.transition)),
      sources: tally(records.map((record) => record.source)),
      reasons: tally(records.map((record) => record.reason)),
    },
    lineage_filters: given.length > 0 || input.lineage_filters ? Object.fromEntries(given) : null,
  };
}

function participantsOf(record: LineageRecord): string[] {
  return [...new Set([record.from_agent_id, record.to_agent_id])];
}

function tally(values: readonly string[]): {value: string; count: number}[] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].map(([value, count]) => ({value, count}));
}
