import type {Agent} from '../../../../daemon-client/records/agent.ts';
import {CLOSED} from '../../../platform/config/board-rules.ts';
import {CACO} from '../../board/beads/actor.ts';
import {queueIn} from '../../board/rulebook.ts';
import type {Shared} from '../below.ts';

const HELD_BY_VISITOR = "status = 'in_progress' AND holder_id IS NULL AND assignee LIKE '%:%:%'";

type Needs = Pick<Shared, 'beads' | 'claims' | 'moves' | 'rulebook' | 'peers'>;

/** The bead of an agent on another node closes when its work lands, and is freed when it is discarded. Silence frees none. */
export function followVisitorsBeads({beads, claims, moves, rulebook, peers}: Needs): void {
  function review(agents: readonly Agent[]): void {
    const done = agents.filter(({state, landing}) => state === 'discarded' || landing?.status === 'landed');
    for (const bead of done.length > 0 ? beads.where(HELD_BY_VISITOR) : []) {
      const {name, state, landing} = done.find(({full_id: id}) => id === bead.assignee) ?? {};
      const rules = rulebook.of(bead.project);
      const hasLanded = landing?.status === 'landed' && String(bead.claimed_at) <= landing.created_at;
      if (hasLanded && !rules.queues.get(bead.queue)?.moves) {
        moves.enter(bead, queueIn(rules, CLOSED), CACO, landing.reason, {landed_commit: landing.commit});
      } else if (state === 'discarded') claims.release(bead.key, CACO, `${name} was discarded`);
    }
  }
  peers.on('changed', (_, {agents = []}) => review(agents));
  peers.on('turned', ({isLive, mirror}) => isLive && review([...mirror.agents.values()]));
}
