import type {DecisionPoint, Succession} from '../../../daemon-client/records/decision-point.ts';
import {age, count, oneLine} from '../../../daemon-client/text.ts';
import {agentPrinters, newAgent} from './agents.ts';
import type {Printers} from './result.ts';
import {facts, table} from './table.ts';

export const decisionPointPrinters: Printers = {
  'decision-point.list': list,
  'decision-point.diff': agentPrinters['agent.diff'],
  'decision-point.capture': ({id, agent_id: agent}) =>
    `Captured ${id}. To go back to it: caco decision-point rewind ${agent} --decision-point-id ${id}`,
  'decision-point.rewind': succession,
  'agent.wip-handoff': succession,
};

function list(points: readonly DecisionPoint[]): string {
  const [first] = points;
  if (!first)
    return 'No decision points yet. Each turn and commit makes one, and so does `caco decision-point capture`.';
  const now = Date.now();
  const rows = points.map(({id, at, head, changes, bead, summary}) => [
    id,
    age(at, now),
    head.slice(0, 7),
    changes?.files ? `${count(changes.files, 'file')}, +${changes.added} -${changes.removed}` : '',
    bead ? `${bead}: ${summary}` : summary,
  ]);
  const excerpts = points.length === 1 ? [first.session_excerpt, first.diff_excerpt.trimEnd()] : [];
  return [table([['ID', 'AGE', 'HEAD', 'CHANGES', 'SUMMARY'], ...rows]), ...excerpts].filter(Boolean).join('\n\n');
}

function succession({successor, decision_point: point, plan, brief}: Succession): string {
  if (successor) return `${newAgent(successor)}\nIt starts from ${point?.id}.`;
  const planned = facts({
    successor: plan.name,
    type: [plan.type, plan.profile, plan.model].filter(Boolean).join(', '),
    from: point ? `${point.id} ${point.summary}` : 'the files as they are now',
    bead: point?.bead,
    // A daemon of an earlier release leaves them out.
    'takes over': (plan.beads as string[] | undefined)?.join(', '),
    head: `${plan.head.slice(0, 7)} on ${plan.branch}`,
    uncommitted: oneLine(plan.uncommitted.join(', ')),
    original: plan.stops_original ? 'is stopped, and keeps its checkout' : 'is left as it is',
    goal: plan.goal,
    brief,
  });
  return `A dry run: nothing was changed.\n${planned}`;
}
