import type {ActivityFeature} from '../activity/index.ts';
import type {AgentsFeature} from '../agents/index.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Feature, Foundation} from '../feature.ts';
import type {MessagesFeature} from '../messages/index.ts';
import type {Missions} from './mission/missions.ts';

/** What the lower features offer. Each part of delegation picks what it needs. */
export type Below = Omit<
  Foundation & CheckoutsFeature & AgentsFeature & ActivityFeature & MessagesFeature,
  keyof Feature
>;

/** That, and what the parts have in common. */
export type Shared = Below & {missions: Missions};
