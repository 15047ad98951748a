import type {Store} from '../../platform/store/store.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {Errands} from '../agents/spawn.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import {actorFor} from './beads/actor.ts';
import {briefing, howToHandOn} from './beads/briefing.ts';
import type {BeadParts} from './beads/index.ts';

const OPERATOR = {name: 'operator', isInCharge: true};

type Needs = BeadParts & {store: Store; agents: AgentTable; checkouts: Checkouts};

/** `agent new --bead`. The agent and its claim are stored together or not at all, and it finds the bead's last commit. */
export function beadErrand(needs: Needs): Errands[number] {
  const {store, agents, checkouts, scope, rulebook, beads, claims, records, workplaces} = needs;

  return async (order, agentId) => {
    if (order.bead === undefined) return undefined;
    const found = await scope.bead({...order, bead: order.bead}, {kind: 'operator'});
    const {key, id, project, title, agent_id: earlier} = found;
    const rules = await rulebook.read(project);
    claims.refuseUnlessClaimable(beads.get(key), OPERATOR, false);
    const inheritance = order.base || order.pr ? {} : await workplaces.inheritance(found, agentId);
    const base = earlier && inheritance.inherited ? checkouts.get(agents.get(earlier).checkout_id).target : order.base;

    function whenStored(): void {
      claims.refuseUnlessClaimable(beads.get(key), OPERATOR, false);
      claims.claim(key, actorFor(agents.get(agentId)), {force: true, by: OPERATOR});
      const bead = records.detail(beads.amend(key, {agent_id: agentId, ...(!inheritance.inherited && {head: null})}));
      const about = order.goal ? `${title}\n\n${briefing(bead)}` : briefing(bead);
      const next = rules.queues.get(bead.queue)?.moves
        ? howToHandOn(bead, {isFree: false})
        : 'It closes when your work lands.';
      agents.update(agentId, {bead: key, brief: `${about}\n\n${next}`});
      store.update('checkouts', agents.get(agentId).checkout_id, inheritance);
    }
    return {
      order: {...order, project, base, goal: order.goal ?? title, env: {...order.env, CACO_BEAD: id}},
      whenStored,
    };
  };
}
