import {Refusal} from '../../../daemon-client/errors.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {BeadTable} from './beads/bead-table.ts';
import {describeMoves, movesFrom} from './beads/moves.ts';
import type {Rulebook} from './rulebook.ts';

const GONE = "key = ? OR (key = ? AND status != 'closed' AND holder_id IS NOT ?)";
const TAKEN_OVER = `key IN (?, ?)
  AND ((status = 'in_progress' AND holder_id IS NOT ?) OR (status = 'closed' AND agent_id IS NOT ?))`;

/** An agent lands nothing for a bead that it has lost, and cannot land its way round the board's moves. */
export function refuseShortCut(agentId: string, needs: {agents: AgentTable; beads: BeadTable; rulebook: Rulebook}) {
  const {agents, beads, rulebook} = needs;
  const {name, bead: own, lost_bead: lost} = agents.get(agentId);
  const [gone] = beads.where(GONE, lost, own, agentId);
  if (gone) {
    throw new Refusal('bead_not_held', `${name} no longer holds ${gone.id}, so its work for that does not land`, {
      guidance: `Its branch is kept, and the operator can land it: \`caco agent complete ${agentId}\`.`,
      assignee: gone.assignee,
    });
  }
  for (const bead of beads.heldBy(agentId)) {
    const rules = rulebook.of(bead.project);
    const queue = rules.queues.get(bead.queue);
    if (queue && !queue.moves) continue;
    const moves = movesFrom(bead, rules);
    throw new Refusal('move_not_allowed', `${bead.id} is in ${bead.queue}, and lands only by way of the board`, {
      guidance: `Use \`caco bd move ${bead.id} QUEUE\`. It can go to ${describeMoves(moves)}.`,
      moves,
    });
  }
}

/** A discard frees a bead. If another has taken it up since, the work would land twice. */
export function whyTakenOver(agentId: string, {agents, beads}: {agents: AgentTable; beads: BeadTable}) {
  const {bead: own, lost_bead: lost} = agents.get(agentId);
  const [taken] = beads.where(TAKEN_OVER, own, lost, agentId, agentId);
  return taken && `${taken.id} was taken up by another while its agent was discarded`;
}
