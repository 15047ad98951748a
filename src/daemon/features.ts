import {activityFeature} from '../features/activity/index.ts';
import {agentsFeature} from '../features/agents/index.ts';
import {sparingBorrowed} from '../features/agents/borrowed/refusals.ts';
import type {Directory} from '../features/agents/directory.ts';
import {sparingDriven} from '../features/agents/driven-refusals.ts';
import {backupFeature} from '../features/backup/index.ts';
import {boardFeature} from '../features/board/index.ts';
import {checkoutsFeature} from '../features/checkouts/index.ts';
import {clusterFeature, type ClusterFeature} from '../features/cluster/index.ts';
import type {Audience} from '../features/cluster/sharing/merged-view.ts';
import {sparingChildren} from '../features/delegation/child-refusals.ts';
import {delegationFeature} from '../features/delegation/index.ts';
import {sparingWorkers} from '../features/delegation/workers/refusals.ts';
import type {Feature, Foundation, Handlers} from '../features/feature.ts';
import {historyFeature} from '../features/history/index.ts';
import {landingFeature} from '../features/landing/index.ts';
import {lineageFeature} from '../features/lineage/index.ts';
import {messagesFeature} from '../features/messages/index.ts';
import {suggestFeature} from '../features/suggest/index.ts';
import {supervisionFeature} from '../features/supervision/index.ts';
import type {Census} from './node-feature.ts';

/** Every feature, lowest first. */
export function assembleFeatures(
  foundation: Foundation,
  audience: Audience,
): {features: Feature[]; directory: Directory; cluster: ClusterFeature; census: () => Census} {
  const checkouts = checkoutsFeature(foundation);
  const agents = agentsFeature(foundation, checkouts);
  const activity = activityFeature(foundation, agents);
  const history = historyFeature(foundation, agents);
  const messages = messagesFeature(foundation, checkouts, agents, activity);
  const landing = landingFeature(foundation, checkouts, agents, activity, messages);
  const lineage = lineageFeature(foundation, checkouts, agents);
  const board = boardFeature({
    ...foundation,
    ...checkouts,
    ...agents,
    ...activity,
    ...messages,
    ...landing,
    ...lineage,
  });
  const delegation = delegationFeature({...foundation, ...checkouts, ...agents, ...activity, ...messages});
  const supervision = supervisionFeature(foundation, checkouts, agents, activity, messages, landing, board);
  const suggest = suggestFeature(foundation, checkouts, agents, messages, landing, board);
  const features: Feature[] = [
    checkouts,
    agents,
    activity,
    history,
    messages,
    landing,
    lineage,
    board,
    delegation,
    supervision,
    suggest,
    backupFeature(foundation, checkouts, agents),
  ];
  for (const spare of [sparingBorrowed, sparingDriven, sparingChildren, sparingWorkers]) {
    for (const feature of features) feature.handlers = spare(feature.handlers, agents.agents, agents.directory);
  }
  const handlers = Object.assign({}, ...features.map((feature) => feature.handlers)) as Handlers;
  const below = {...foundation, ...checkouts, ...agents, ...activity, ...messages, ...landing, ...board, ...suggest};
  const cluster = clusterFeature({...below, handlers}, audience);
  const census = () => ({
    agents: agents.agents.countByState(),
    projects: checkouts.projects.all().length,
    choices: messages.choices.open().length,
    incidents: supervision.snapshot().incidents ?? [],
  });
  return {features: [...features, cluster], directory: agents.directory, cluster, census};
}
