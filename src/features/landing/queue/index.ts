import {isInQueue} from '../../../../daemon-client/records/landing.ts';
import type {Feature} from '../../feature.ts';
import {Checker} from '../checks/checker.ts';
import type {Below} from '../below.ts';
import {PullRequests} from '../pull-requests/index.ts';
import type {TargetWatch} from '../target-watch.ts';
import {APPROVAL_SOURCE, Approvals} from './approvals.ts';
import {listLandings, queueHandlers, type Complete} from './handlers.ts';
import {Lander} from './lander.ts';
import type {LandingRow, Landings} from './landings.ts';
import {MergeQueue, type TurnGiver} from './merge-queue.ts';
import {Orders} from './orders.ts';
import {PullRequestWatch} from './pull-request-watch.ts';
import {REJECTION_SOURCE, Rejections} from './rejections.ts';
import {Steering} from './steering.ts';
import {Successes} from './successes.ts';

const RESULTS_SHOWN = 50;

export function mergeQueue(
  below: Below,
  targets: TargetWatch,
  landings: Landings,
): Required<Feature> & {complete: Complete; orders: Orders; steering: Steering; turnGivers: TurnGiver[]} {
  const {stateFolder, config, log, feed, publish, projects, checkouts, agents, directory, lifecycle, announce} = below;
  const {watcher, mailbox, choices} = below;
  const checker = new Checker(stateFolder, 'landing');
  const pullRequests = new PullRequests({stateFolder, config, log});
  const steering = new Steering(agents, landings);
  const orders = new Orders({config, projects, checkouts, agents, landings, targets, steering});
  const approvals = new Approvals({agents, checkouts, mailbox, choices, landings, steering});
  const successes = new Successes({agents, checkouts, lifecycle, watcher, landings});
  const rejections = new Rejections({
    projects,
    checkouts,
    agents,
    lifecycle,
    mailbox,
    choices,
    landings,
    orders,
    checker,
  });
  const pullRequestWatch = new PullRequestWatch({
    log,
    projects,
    checkouts,
    agents,
    landings,
    pullRequests,
    successes,
    rejections,
  });
  const tools = {stateFolder, projects, checkouts, agents, landings, targets, checker, pullRequests};
  const catchUp = (id: string) => pullRequestWatch.lookFor(id).then(() => successes.recordLateArrivals(id));
  const turnGivers: TurnGiver[] = [];
  const queue = new MergeQueue({
    turnGivers,
    log,
    landings,
    land: (id, signal) => new Lander(id, signal, {...tools, catchUp}).land(),
    succeed: (id, success) => successes.record(id, success).then(() => void pullRequestWatch.look(id)),
    reject: (id, rejection) => rejections.record(id, rejection),
  });

  function follow(landing: LandingRow): void {
    // A discard cannot stop one that is being published, but can if that comes to nothing.
    if (landing.status === 'checking') steering.followDiscard(landing.agent_id);
    if (isInQueue(landing.status)) rejections.noteNewLanding(landing);
    approvals.follow(landing).catch((err: unknown) => log.error({err}, 'an approval could not be asked for'));
  }

  function tellClients({agent_id: agentId, queue: key, status}: LandingRow): void {
    publish({landings: listLandings(landings, RESULTS_SHOWN)});
    announce(agentId);
    if (!isInQueue(status)) for (const behind of landings.lineUp(key)) announce(behind.agent_id);
  }

  choices.sources.set(APPROVAL_SOURCE, approvals).set(REJECTION_SOURCE, rejections);
  landings.on('changed', follow).on('changed', tellClients);
  agents.on('changed', (id) => steering.followDiscard(id));
  watcher.on('turnEnded', (id) => rejections.noteTurnEnd(id));
  feed.on('appended', ({kind, agent_id: id}) => {
    if (id && kind === 'message.undelivered') rejections.noteUndelivered(id);
    if (id && (kind === 'agent.completed' || kind === 'agent.failed')) rejections.noteExit(id);
  });
  directory.additions.push(({id}) => {
    const latest = landings.latestOf(id);
    return {landing: latest ? landings.record(latest) : null};
  });

  return {
    orders,
    steering,
    turnGivers,
    start() {
      // An earlier daemon may have died between a change and what follows from it.
      for (const {agent_id: id} of landings.where('status_before_discard IS NOT NULL')) steering.followDiscard(id);
      for (const {agent_id: id} of landings.unfinished()) steering.followDiscard(id);
      landings.unfinished().forEach(follow);
      queue.start();
      pullRequestWatch.start();
      return Promise.resolve();
    },
    snapshot: () => ({landings: listLandings(landings, RESULTS_SHOWN)}),
    ...queueHandlers({agents, directory, landings, orders, steering, successes, checker, pullRequestWatch}),
  };
}
