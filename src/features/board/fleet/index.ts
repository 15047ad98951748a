import {hasEnded} from '../../../../daemon-client/states.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Board} from '../index.ts';
import {Succession} from './succession.ts';
import {UnpublishedWork} from './unpublished.ts';

/** Tells the features below what their agents have to do with beads. */
export function fleetPart(board: Board) {
  const {agents, checkouts, directory, launcher, lineage, points, successors, announce, beads} = board;
  const succession = new Succession(board);
  const unpublished = new UnpublishedWork(board);
  const outlivesItsBead = ({bead, state}: AgentRow) =>
    bead !== null && !hasEnded(state) && beads.get(bead).status === 'closed';

  launcher.beadsOf = ({id}) => beads.heldBy(id).map((bead) => bead.id);
  points.beadAt = (agent, moment) => succession.beadAt(agent, moment)?.id ?? null;
  successors.rewindGates.push(succession.refuseRewind);
  lineage.successionSteps.push(succession.passOn);
  directory.additions.push((agent) => ({
    blocker: unpublished.of(agent).length > 0 ? 'unlanded_commits' : null,
    residue: outlivesItsBead(agent) ? 'stale_closed_bead_assignment' : null,
  }));

  agents.on('changed', unpublished.review);
  checkouts.on('changed', (checkout) =>
    agents.where('checkout_id = ?', checkout).forEach(({id}) => unpublished.review(id)),
  );
  beads.on('changed', (before, after) => {
    if (after.holder_id) unpublished.review(after.holder_id);
    if (before && (before.status === 'closed') !== (after.status === 'closed')) {
      for (const {id, bead} of agents.unfinished()) if (bead === after.key) announce(id);
    }
  });

  return {
    handlers: {},
    unpublishedWork: unpublished.reminder,
    start() {
      for (const {id} of agents.unfinished()) unpublished.review(id);
      return Promise.resolve();
    },
  };
}
