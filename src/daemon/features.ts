import {agentsFeature} from '../features/agents/index.ts';
import type {Directory} from '../features/agents/directory.ts';
import {checkoutsFeature} from '../features/checkouts/index.ts';
import type {Feature, Foundation} from '../features/feature.ts';

/** Every feature, lowest first. */
export function assembleFeatures(foundation: Foundation): {features: Feature[]; directory: Directory} {
  const checkouts = checkoutsFeature(foundation);
  const agents = agentsFeature(foundation, checkouts);
  return {features: [checkouts, agents], directory: agents.directory};
}
