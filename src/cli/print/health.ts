import type {Output} from '../../../daemon-client/catalog/index.ts';
import {diagnosisFacts, heartbeatFacts, remediationFacts} from '../../../daemon-client/health-text.ts';
import {clockTime, duration, oneLine} from '../../../daemon-client/text.ts';
import {costTables, unpricedNote} from '../../../daemon-client/usage-text.ts';
import type {Printers} from './result.ts';
import {facts, table} from './table.ts';

export const healthPrinters: Printers = {
  'agent.diagnose': (diagnosis) => facts(diagnosisFacts(diagnosis)),
  'agent.remediation': (remediation) => facts({diagnosis: remediation.diagnosis, ...remediationFacts(remediation)}),
  'heartbeat.status': heartbeat,
  'heartbeat.on': heartbeat,
  'heartbeat.off': heartbeat,
  watchdog: (findings) =>
    findings.map(({kind, text, guidance}) => `${kind}: ${oneLine(text)}\n  ${guidance}`).join('\n') ||
    'Nothing is dead, stuck or left over.',
  cost: (report) =>
    report.agents.length === 0
      ? 'No agent has used a model in these days.'
      : [...costTables(report).map(table), ...unpricedNote(report.total)].join('\n\n'),
};

function heartbeat({agents = [], ...own}: Output<'heartbeat.status'>): string {
  const rows = agents.map((beat) => [
    beat.agent_name ?? '',
    beat.enabled ? 'on' : 'off',
    beat.source,
    duration(beat.interval_secs),
    beat.next_at ? clockTime(beat.next_at) : `never: ${beat.suppressed}`,
  ]);
  const each = rows.length > 0 ? [table([['AGENT', 'HEARTBEAT', 'SET BY', 'EVERY', 'NEXT TICK'], ...rows])] : [];
  return [facts({for: own.agent_name ?? 'this node', ...heartbeatFacts(own)}), ...each].join('\n\n');
}
