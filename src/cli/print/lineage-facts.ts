import {namesSuccessor, type LineageReport} from '../../../daemon-client/records/lineage.ts';
import {age} from '../../../daemon-client/text.ts';
import {table} from './table.ts';

const MOST_RECORDS = 20;
const MOST_VALUES = 10;
const SHORT_ID = 8;

/** The lines of `agent status` on lineage. An older daemon sends no chain. */
export function lineageFacts(report: Partial<LineageReport>): Record<string, string> {
  const {lineage: records = [], lineage_chain: chain = [], lineage_facets: facets, lineage_filters: filters} = report;
  const label = (id: string) => `${chain.find((agent) => agent.id === id)?.name} (${id.slice(0, SHORT_ID)})`;
  const now = Date.now();
  const rows = records
    .slice(-MOST_RECORDS)
    .map((record) => [
      `${age(record.at, now)} ago`,
      record.transition,
      [record.from_agent_id, ...(namesSuccessor(record) ? [record.to_agent_id] : [])].map(label).join(' → '),
      `${record.source}: ${record.reason}`,
    ]);
  const earlier = records.length > rows.length ? `${records.length - rows.length} earlier ones are in --json\n` : '';
  if (!filters || !facets) return {lineage: earlier + table(rows)};

  const values = (facet: readonly {value: string; count: number}[], show = (value: string) => value) =>
    facet
      .slice(-MOST_VALUES)
      .map(({value, count}) => `${show(value)} ×${count}`)
      .join(', ');
  return {
    lineage: earlier + table(rows) || (facets.transitions.length > 0 ? 'no record matches' : 'none'),
    participants: values(facets.participants, label),
    transitions: values(facets.transitions),
    sources: values(facets.sources),
    reasons: values(facets.reasons),
  };
}
