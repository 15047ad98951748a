import type {AgentsFeature} from '../agents/index.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Feature, Foundation} from '../feature.ts';
import type {MessagesFeature} from '../messages/index.ts';
import {TargetWatch} from './target-watch.ts';
import {upkeep} from './upkeep/index.ts';

export function landingFeature(
  foundation: Foundation,
  checkouts: CheckoutsFeature,
  agents: AgentsFeature,
  messages: MessagesFeature,
): Feature {
  const targets = new TargetWatch(foundation.log);
  const chores = upkeep({foundation, checkouts, agents, messages, targets});
  return {
    async start() {
      targets.start();
      await chores.start?.();
    },
    snapshot: () => ({landings: [], conflicts: []}),
    handlers: {...chores.handlers},
  };
}
