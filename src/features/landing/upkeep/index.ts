import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import type {ActivityFeature} from '../../activity/index.ts';
import type {AgentsFeature} from '../../agents/index.ts';
import type {CheckoutsFeature} from '../../checkouts/index.ts';
import type {Feature, Foundation} from '../../feature.ts';
import type {MessagesFeature} from '../../messages/index.ts';
import type {TargetWatch} from '../target-watch.ts';
import {Detector} from './hooks/detector.ts';
import {Jobs} from './hooks/jobs.ts';
import {ProjectHooks} from './hooks/project-hooks.ts';
import {WatchedLines} from './hooks/watched-lines.ts';
import {Pruner} from './prune/pruner.ts';
import {rebaser} from './rebase/handler.ts';

export interface UpkeepNeeds {
  foundation: Foundation;
  checkouts: CheckoutsFeature;
  agents: AgentsFeature;
  activity: ActivityFeature;
  messages: MessagesFeature;
  targets: TargetWatch;
}

/** What surrounds a landing: rebasing before it, and project hooks and pruning after it. */
export function upkeep({foundation, targets, ...features}: UpkeepNeeds): Pick<Feature, 'handlers' | 'start'> {
  const {stateFolder, store, log} = foundation;
  const {projects, checkouts, friends} = features.checkouts;
  const {agents, directory} = features.agents;

  const turns = new KeyedQueue();
  const rebase = rebaser({stateFolder, store, projects, agents, checkouts, targets, turns});
  const pruner = new Pruner({stateFolder, store, log, agents, checkouts, friends, targets, turns});
  features.agents.recreator.holdsWork = (id) => pruner.holdsWork(id);

  const jobs = new Jobs({foundation, projects, agents, mailbox: features.messages.mailbox});
  const lines = new WatchedLines(stateFolder, agents, checkouts);
  const hooks = new ProjectHooks({projects, targets, lines, detector: new Detector(foundation, projects, jobs)});

  return {
    start() {
      hooks.start();
      pruner.recover().catch((err: unknown) => log.error({err}, 'pruning could not be finished'));
      return Promise.resolve();
    },
    handlers: {
      async 'agent.rebase'(order, {caller}) {
        const id = await directory.find(order, caller);
        const outcome = await rebase(id, order);
        // Nothing on its screen has changed, so its conflicts would go unseen.
        await features.activity.watcher.look(id);
        return outcome;
      },
      'prune.run'(order) {
        const isKnown = order.project === undefined || agents.where('project = ?', order.project).length > 0;
        // The agents of a project that was removed can still be pruned.
        if (!isKnown) projects.get(String(order.project));
        return pruner.run(order);
      },
      'project.poll': async (scope, {caller}) => hooks.poll(await directory.chooseProject(scope, caller)),
    },
  };
}
