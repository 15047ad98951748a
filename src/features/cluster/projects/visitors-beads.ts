import type {Agent} from '../../../../daemon-client/records/agent.ts';
import {CLOSED} from '../../../platform/config/board-rules.ts';
import {CACO} from '../../board/beads/actor.ts';
import {queueIn} from '../../board/rulebook.ts';
import type {Shared} from '../below.ts';

const HELD_BY_VISITOR = "status = 'in_progress' AND holder_id IS NULL AND assignee LIKE '%:%:%'";

/** By whom a visitor's last claim was ended. Caco ends one when its work lands. */
const END_OF_LAST_CLAIM = `SELECT beads.id, later.actor FROM beads JOIN bead_events later ON later.bead = beads.key,
  (SELECT bead, seq FROM bead_events WHERE kind = 'claimed' AND actor = ? ORDER BY seq DESC LIMIT 1) claim
  WHERE later.bead = claim.bead AND later.seq > claim.seq AND later.kind IN ('claimed', 'released', 'moved', 'closed')
  ORDER BY later.seq LIMIT 1`;

type Needs = Pick<Shared, 'beads' | 'claims' | 'moves' | 'rulebook' | 'peers'>;

/** The bead of an agent on another node closes when its work lands, and is freed when it is discarded. Silence frees none. */
export function followVisitorsBeads({beads, claims, moves, rulebook, peers}: Needs): void {
  function review(agents: readonly Agent[]): void {
    const done = agents.filter((agent) => agent.state === 'discarded' || hasDelivered(agent));
    for (const bead of done.length > 0 ? beads.where(HELD_BY_VISITOR) : []) {
      const agent = done.find(({full_id: id}) => id === bead.assignee);
      if (!agent) continue;
      const {name, state, landing} = agent;
      const rules = rulebook.of(bead.project);
      const isForBead = landing && hasDelivered(agent) && String(bead.claimed_at) <= landing.created_at;
      if (isForBead && !rules.queues.get(bead.queue)?.moves) {
        const commit = landing.status === 'landed' ? landing.commit : null;
        moves.enter(bead, queueIn(rules, CLOSED), CACO, landing.reason, {landed_commit: commit});
      } else if (state === 'discarded') claims.release(bead.key, CACO, `${name} was discarded`);
    }
  }
  peers.on('changed', (_, {agents = []}) => review(agents));
  peers.on('turned', ({isLive, mirror}) => isLive && review([...mirror.agents.values()]));
}

/** As at home, an agent that ends with nothing to land has done its bead too. */
function hasDelivered({state, landing}: Agent): boolean {
  const status = landing?.status;
  return status === 'landed' || status === 'recorded' || (status === 'skipped' && state === 'completed');
}

/** The ID of the bead that was taken from an agent of another node, until it claims another. */
export function beadLostBy(fullId: string, {store}: Pick<Shared, 'store'>): string | null {
  const end = store.get<{id: string; actor: string}>(END_OF_LAST_CLAIM, fullId);
  return end && end.actor !== fullId && end.actor !== CACO.name ? end.id : null;
}
