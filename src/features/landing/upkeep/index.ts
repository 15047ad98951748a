import type {AgentsFeature} from '../../agents/index.ts';
import type {CheckoutsFeature} from '../../checkouts/index.ts';
import type {Feature, Foundation} from '../../feature.ts';
import type {MessagesFeature} from '../../messages/index.ts';
import type {TargetWatch} from '../target-watch.ts';

export interface UpkeepNeeds {
  foundation: Foundation;
  checkouts: CheckoutsFeature;
  agents: AgentsFeature;
  messages: MessagesFeature;
  targets: TargetWatch;
}

/** What surrounds a landing: rebasing before it, and project hooks and pruning after it. */
export function upkeep(_needs: UpkeepNeeds): Pick<Feature, 'handlers' | 'start'> {
  return {handlers: {}};
}
