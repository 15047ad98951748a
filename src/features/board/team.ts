import {AGENT_SOURCE} from '../messages/choice-handlers.ts';
import {tieBeadsToAgents} from './agent-ties.ts';
import {Backlog} from './backlog.ts';
import {BeadLandings} from './bead-landings.ts';
import type {Board} from './index.ts';
import {refuseShortCut, whyTakenOver} from './landing-gate.ts';
import {Crew} from './roles/crew.ts';
import {Letters} from './roles/letters.ts';
import {RolePlans} from './roles/role-plans.ts';
import {roleDescriber} from './roles/role-records.ts';
import {Waker} from './roles/waker.ts';
import {Rounds} from './rounds.ts';
import {tidy} from './tidying.ts';
import {Dispatcher} from './turns/dispatcher.ts';
import {Jobs} from './turns/jobs.ts';
import {Timekeeper} from './turns/timekeeper.ts';
import {TurnEnder} from './turns/turn-ender.ts';
import {TurnTable} from './turns/turn-table.ts';

export interface Team extends Board {
  letters: Letters;
  turns: TurnTable;
  plans: RolePlans;
  crew: Crew;
  jobs: Jobs;
  waker: Waker;
  rounds: Rounds;
  describeRole: ReturnType<typeof roleDescriber>;
}

/** What moves beads along with nobody asking: the roles, their turns and wakes, and the landings at the end. */
export function assembleTeam(board: Board): {team: Team; start: () => Promise<void>} {
  const {stateFolder, store, feed, log, projects, agents, monitor, mailbox, choices, landings, orders} = board;
  const {rulebook, beads, claims, records, publisher} = board;
  const tables = {letters: new Letters(store, feed), turns: new TurnTable(stateFolder, store, agents)};
  const staff = {...board, ...tables, plans: new RolePlans(board), crew: new Crew(board)};
  const parts = {...staff, jobs: new Jobs(staff), waker: new Waker(staff), rounds: new Rounds(log, round)};
  const team: Team = {...parts, describeRole: roleDescriber(parts)};
  const {rounds, letters, waker} = team;
  const dispatcher = new Dispatcher(team);
  const beadLandings = new BeadLandings(board);
  const backlog = new Backlog({
    ...board,
    lookOver(project) {
      beadLandings.tryAgain();
      rounds.ask(project);
    },
  });

  async function round(project: string): Promise<number | undefined> {
    backlog.plan();
    // Any beads here are left over from before its home moved.
    if (!projects.isAtHome(project)) return undefined;
    await tidy(team, project);
    const {roles} = projects.find(project) ? await rulebook.known(project) : rulebook.of(project);
    beadLandings.sendBackReviewed(project);
    const delays = await Promise.all(
      [...roles.values()].map((role) =>
        role.lifecycle === 'driven' ? dispatcher.drive(project, role) : waker.wake(project, role),
      ),
    );
    await beadLandings.orderLandings(project);
    const wanted = delays.filter((delay) => delay !== undefined);
    return wanted.length > 0 ? Math.min(...wanted) : undefined;
  }

  /** By agent: what the board last showed of it. */
  const shown = new Map<string, string>();
  function noteAgent(id: string): void {
    const {project, team_role: role, state, activity} = agents.get(id);
    if (role === null && beads.where('holder_id = ? OR agent_id = ? LIMIT 1', id, id).length === 0) return;
    rounds.ask(project);
    const sight = [state, activity, landings.latestOf(id)?.status, choices.of(id, AGENT_SOURCE).length].join();
    if (sight !== shown.get(id)) publisher.noteChange();
    shown.set(id, sight);
  }

  board.turnPolicies.push(new TurnEnder(team).policy);
  monitor.on('surveyed', new Timekeeper(team).tick);
  landings.steps.push(beadLandings.closeBeads);
  landings.takers.push(beadLandings.sendBack);
  landings.guardians.push(beadLandings.isSeenTo);
  orders.gates.push((id) => refuseShortCut(id, board));
  board.steering.restoreGates.push((id) => whyTakenOver(id, board));
  orders.commitGates.push((id, head) => board.handIns.refuseIfStacked(id, head));
  claims.oustingSteps.push(beadLandings.withdraw);
  records.waits.push(beadLandings.waitOf);
  tieBeadsToAgents(board);
  board.directory.details.push(({project, team_role: name, bead}) => {
    const role = name !== null && bead === null && rulebook.of(project).roles.get(name);
    return role ? {role_status: team.describeRole(project, role)} : {};
  });

  beads.on('changed', (_, {project}) => rounds.ask(project));
  letters.on('changed', rounds.ask).on('changed', publisher.noteChange);
  agents.on('changed', noteAgent);
  mailbox.on('changed', noteAgent);
  choices.on('changed', noteAgent);
  landings.on('changed', ({agent_id: id}) => noteAgent(id));
  feed.on('appended', ({kind}) => /^(turn|role)\./.test(kind) && publisher.noteChange());
  board.config.on('reloaded', backlog.check);
  projects.on('changed', backlog.check);
  rulebook.on('read', rounds.ask);

  return {
    team,
    start() {
      rounds.begin();
      backlog.check();
      return Promise.resolve();
    },
  };
}
