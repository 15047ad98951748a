import type {ActivityFeature} from '../activity/index.ts';
import type {AgentsFeature} from '../agents/index.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Feature, Foundation, Handlers} from '../feature.ts';
import type {MessagesFeature} from '../messages/index.ts';
import {comparisons} from './compare/index.ts';
import {followForObservers} from './observers.ts';
import {withPackageCache} from './package-cache.ts';
import {mergeQueue} from './queue/index.ts';
import {Landings} from './queue/landings.ts';
import type {TurnGiver} from './queue/merge-queue.ts';
import type {Orders} from './queue/orders.ts';
import type {Steering} from './queue/steering.ts';
import {conflictRadar} from './radar/index.ts';
import type {Radar} from './radar/radar.ts';
import {review} from './review/index.ts';
import {TargetWatch} from './target-watch.ts';
import {upkeep} from './upkeep/index.ts';

export interface LandingFeature extends Feature {
  landings: Landings;
  orders: Orders;
  steering: Steering;
  turnGivers: TurnGiver[];
  targets: TargetWatch;
  radar: Radar;
}

export function landingFeature(
  foundation: Foundation,
  checkouts: CheckoutsFeature,
  agents: AgentsFeature,
  activity: ActivityFeature,
  messages: MessagesFeature,
): LandingFeature {
  const below = {...foundation, ...checkouts, ...agents, ...activity, ...messages};
  const targets = new TargetWatch(foundation.log);
  const landings = new Landings(foundation.store, agents.agents);
  const queue = mergeQueue(below, targets, landings);
  const radar = conflictRadar(below, targets, landings);
  followForObservers(below, targets);
  const parts = [
    review(below),
    queue,
    radar,
    comparisons(below, targets, landings, queue.complete),
    upkeep({foundation, checkouts, agents, activity, messages, targets}),
  ];

  return {
    landings,
    orders: queue.orders,
    steering: queue.steering,
    turnGivers: queue.turnGivers,
    targets,
    radar: radar.radar,
    async start() {
      targets.start();
      for (const part of parts) await part.start?.();
    },
    snapshot: () => ({...queue.snapshot(), ...radar.snapshot()}),
    handlers: withPackageCache(Object.assign({}, ...parts.map(({handlers}) => handlers)) as Handlers, below),
  };
}
