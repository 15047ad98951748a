import type {Finding} from '../../../daemon-client/records/health.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import {age, count} from '../../../daemon-client/text.ts';
import type {BoardRules} from '../../platform/config/board-rules.ts';
import {ABOUT_TO_LAND} from './bead-landings.ts';
import type {Team} from './team.ts';

const BEADS_NAMED = 5;
/** A turn is reported once it has used up this much of the time that it may go without progress. */
const PART_OF_PATIENCE = 0.5;

/** What the watchdog says of the boards. A driven role that is idle is not stale. */
export function boardFindings(team: Team, now: number): Finding[] {
  return team.projects.all().flatMap(({id: project}) => {
    const rules = team.rulebook.of(project);
    const ofSettings = rules.problems.map((problem) =>
      finding('board_settings', null, `${project}: ${problem}`, 'Correct the settings.'),
    );
    return [
      ...ofSettings,
      ...ofRoles(team, project, rules),
      ...ofTurns(team, project, rules, now),
      ...ofBeads(team, project, rules, now),
      ...ofRemovedQueues(team, project, rules),
    ];
  });
}

function ofRoles({describeRole, plans, crew, jobs}: Team, project: string, {roles}: BoardRules): Finding[] {
  return [...roles.values()].flatMap((role) => {
    const {agent_id: id, ready, unread, reason} = describeRole(project, role);
    const report = (kind: string, text: string) =>
      finding(kind, id, `the role ${role.name} ${text}`, `See \`caco role why ${role.name}\`.`);
    if (plans.problemOf(project, role.name)) return report('role_refused', reason);

    const own = crew.ownOf(project, role.name);
    const hindrance = role.lifecycle === 'driven' ? jobs.hindrance(project, role)?.kind : undefined;
    const isDown =
      role.lifecycle === 'driven' ? hindrance === 'halted' || hindrance === 'escalated' : !own || hasEnded(own.state);
    const work = `${count(ready, 'bead')} and ${count(unread, 'message')}`;
    return isDown && ready + unread > 0 ? report('role_down', `leaves ${work} waiting: ${reason}`) : [];
  });
}

function ofTurns({agents, turns}: Team, project: string, rules: BoardRules, now: number): Finding[] {
  const patienceMs = rules.turns.no_progress_secs * 1000 * PART_OF_PATIENCE;
  return turns
    .running()
    .filter((turn) => turn.project === project && now - Date.parse(turn.heartbeat_at) > patienceMs)
    .filter(({agent_id: id}) => agents.get(id).state === 'running')
    .map(({agent_id: id, role, heartbeat_at: at}) =>
      finding(
        'no_progress',
        id,
        `a turn of ${role} has shown no progress for ${age(at, now)}`,
        `See \`caco role log ${role}\`.`,
      ),
    );
}

function ofBeads(
  {agents, beads, landings, records}: Team,
  project: string,
  {queues}: BoardRules,
  now: number,
): Finding[] {
  const abandoned = beads.where('holder_id IS NOT NULL AND +project = ?', project).flatMap((bead) => {
    const {id, name, state, driver} = agents.get(String(bead.holder_id));
    // The failure of a driven agent is a finding of its own.
    if (!hasEnded(state) || (driver && state === 'failed') || records.waitOf(bead)) return [];
    return finding(
      'orphan_claim',
      id,
      `${bead.id} is held by ${name}, which is ${state}`,
      `Resume or land it, or run \`caco bd release ${bead.id}\`.`,
    );
  });

  const stale = [...queues.values()].flatMap(({name, staleAfterSecs}) => {
    const since = new Date(now - staleAfterSecs * 1000).toISOString();
    const untouched =
      "project = ? AND queue = ? AND status != 'closed' AND blockers = 0 AND updated_at < ? ORDER BY updated_at";
    const found = beads.where(untouched, project, name, since);
    const [oldest] = found;
    if (!oldest) return [];
    const named = found
      .slice(0, BEADS_NAMED)
      .map(({id}) => id)
      .join(', ');
    const text = `${count(found.length, 'bead')} in ${name} untouched for up to ${age(oldest.updated_at, now)}: ${named}`;
    return finding('stale_bead', oldest.holder_id, text, `See \`caco bd show ${oldest.id}\`.`);
  });
  const stranded = [...queues.values()]
    .filter(({kind}) => kind === 'landing')
    .flatMap(({name}) => beads.where('project = ? AND queue = ?', project, name))
    .filter(({agent_id: id}) => {
      const landing = id === null ? undefined : landings.latestOf(id);
      return !landing || landing.status === 'cancelled' || landing.status === 'rejected';
    })
    // An earlier landing says nothing of one that is still to be ordered.
    .filter((bead) => records.waitOf(bead) !== ABOUT_TO_LAND)
    .map((bead) =>
      finding(
        'stranded_bead',
        bead.agent_id,
        `${bead.id} does not land: ${records.card(bead).reason}`,
        `See \`caco bd show ${bead.id}\`.`,
      ),
    );
  return [...abandoned, ...stranded, ...stale];
}

/** No role takes work from a queue that the settings do not have. */
function ofRemovedQueues({listing}: Team, project: string, {queues}: BoardRules): Finding[] {
  return listing
    .queuesWithWork(project)
    .filter((name) => !queues.has(name))
    .map((name) =>
      finding(
        'stranded_bead',
        null,
        `${project} has beads in ${name}, a queue that its settings no longer have`,
        `\`caco bd list --queue ${name}\` shows them. Move them, or put the queue back.`,
      ),
    );
}

function finding(kind: string, agentId: string | null, text: string, guidance: string): Finding {
  return {kind, agent_id: agentId, text, guidance};
}
