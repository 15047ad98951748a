import {hasEnded} from '../../../daemon-client/states.ts';
import {CACO} from './beads/actor.ts';
import type {BeadRow} from './beads/rows.ts';
import type {Team} from './team.ts';

const OF_ROLES = "project = ? AND team_role IS NOT NULL AND state != 'discarded' AND intent IS NULL";

/** Frees the beads of discarded agents, and ends the agents that the board has no more use for. */
export async function tidy(
  {agents, projects, lifecycle, rulebook, beads, claims, crew, mailbox}: Team,
  project: string,
) {
  const ofDiscarded =
    "holder_id IS NOT NULL AND +project = ? AND (SELECT state FROM agents WHERE id = holder_id) = 'discarded'";
  for (const {key, holder_id: id} of beads.where(ofDiscarded, project)) {
    // As its own act, so that a restore can take the bead up again.
    claims.release(key, {...CACO, agent: agents.get(String(id))}, 'its agent was discarded');
  }

  const row = projects.find(project);
  const {roles} = rulebook.of(project);
  const knowsRoles = !row || rulebook.knowsRoles(row);
  for (const agent of agents.where(`${OF_ROLES} AND (bead IS NULL OR state != 'completed')`, project)) {
    const role = roles.get(String(agent.team_role));
    if (agents.runOf(agent.id).phase !== 'ended' && agent.driver) continue;
    if (agent.bead === null) {
      // A role may be missing only because an older branch is checked out, so what the operator has begun or halted stays.
      // One in a pane that has ended waits for `caco launch`.
      const isHalted = agent.state === 'paused' || agent.state === 'stopped';
      const isKept = agent.driver ? !role && isHalted : role?.lifecycle !== 'driven';
      if (knowsRoles && !isKept && !crew.fits(agent, role)) await crew.dismiss(agent);
      continue;
    }
    const bead = beads.get(agent.bead);
    const why = whyDone(bead, agent.id);
    if (why && (agent.state === 'failed' || !hasEnded(agent.state)))
      lifecycle.complete(agent.id, why, () => Promise.resolve());
    else if (!why && bead.holder_id === agent.id && knowsRoles && role?.lifecycle !== 'driven') {
      claims.release(bead.key, {...CACO, agent}, `${agent.team_role} is no longer a driven role`);
    }
  }

  for (const id of mailbox.addressees) {
    const {driver, state} = agents.get(id);
    const unsettled =
      driver && (state === 'completed' || state === 'discarded')
        ? mailbox.where('agent_id = ? AND settled = 0', id)
        : [];
    for (const message of unsettled) mailbox.settle(message, {status: 'undelivered', reason: `it is ${state}`});
  }
}

function whyDone({id, status, outcome, agent_id: workplace}: BeadRow, agentId: string): string | undefined {
  if (status === 'closed') return `${id} is closed: ${outcome}`;
  return workplace === agentId ? undefined : `another agent has the work on ${id}`;
}
