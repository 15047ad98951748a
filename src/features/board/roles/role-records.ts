import type {Role} from '../../../../daemon-client/records/role.ts';
import {count} from '../../../../daemon-client/text.ts';
import type {RoleRules} from '../../../platform/config/board-rules.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {Directory} from '../../agents/directory.ts';
import {hasPane, type AgentRow} from '../../agents/rows.ts';
import type {BeadTable} from '../beads/bead-table.ts';
import type {Listing} from '../beads/listing.ts';
import type {Jobs} from '../turns/jobs.ts';
import type {TurnTable} from '../turns/turn-table.ts';
import type {Crew} from './crew.ts';
import type {Letters} from './letters.ts';
import type {RolePlans} from './role-plans.ts';

interface Needs {
  agents: AgentTable;
  directory: Directory;
  beads: BeadTable;
  listing: Listing;
  letters: Letters;
  crew: Crew;
  plans: RolePlans;
  jobs: Jobs;
  turns: TurnTable;
}

/** Returns a function that describes a role as clients see it. */
export function roleDescriber({agents, directory, beads, listing, letters, crew, plans, jobs, turns}: Needs) {
  function workerOf({id, name, state, reason, session_id}: AgentRow): Role['workers'][number] {
    const run = agents.runOf(id);
    const bead = beads.heldBy(id)[0]?.id ?? null;
    return {agent_id: id, name, bead, state, reason, pid: hasPane(run) ? run.pid : null, session_id};
  }

  function reasonOf(project: string, role: RoleRules, own: AgentRow | undefined): string {
    const problem = plans.problemOf(project, role.name);
    if (problem) return `cannot run: ${problem}`;
    if (role.lifecycle !== 'driven') {
      if (!own) return 'not launched';
      return own.state !== 'running' ? `${own.state}: ${own.reason}` : own.reason;
    }
    const hindrance = jobs.hindrance(project, role);
    if (hindrance && hindrance.kind !== 'busy') return hindrance.text;
    const running = turns.running().filter((turn) => turn.project === project && turn.role === role.name);
    const subjects = running.map((turn) => turns.record(turn).bead ?? 'its inbox');
    const doing = running.length > 0 ? `working on ${subjects.join(', ')}` : 'idle';
    const failed = crew.of(project, role.name).filter(({state}) => state === 'failed');
    return failed[0] ? `${doing}, with ${count(failed.length, 'failed agent')}: ${failed[0].reason}` : doing;
  }

  return (project: string, role: RoleRules): Role => {
    const {name, lifecycle, queues} = role;
    const own = crew.ownOf(project, name);
    const isAtWork = ({id, run_id: run}: AgentRow) => beads.heldBy(id).length > 0 || turns.find(run)?.ended_at === null;
    const members = crew.of(project, name).filter((agent) => agent.bead === null || isAtWork(agent));
    const beats = [
      ...turns.withLogs(project, name).map(({heartbeat_at: at, ended_at: end}) => Date.parse(end ?? at)),
      ...members.flatMap(({id}) => directory.calledAt.get(id) ?? []),
    ];
    return {
      ...{name, project, lifecycle, queues, tool: own?.driver ?? own?.type ?? role.type ?? null},
      ...{max_workers: lifecycle === 'driven' ? role.workers : 1, agent_id: own?.id ?? null},
      reason: reasonOf(project, role, own),
      problem: plans.problemOf(project, name) ?? null,
      ...{ready: listing.countReady(project, queues), unread: letters.count(project, name).unread},
      heartbeat_at: beats.length > 0 ? new Date(Math.max(...beats)).toISOString() : null,
      workers: members.map(workerOf),
    };
  };
}
