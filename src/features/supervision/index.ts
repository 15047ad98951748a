import type {ActivityFeature} from '../activity/index.ts';
import {declarationOf} from '../agents/declarations.ts';
import type {AgentsFeature} from '../agents/index.ts';
import type {BoardFeature} from '../board/index.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Feature, Foundation} from '../feature.ts';
import type {LandingFeature} from '../landing/index.ts';
import type {MessagesFeature} from '../messages/index.ts';
import {Budgets} from './budgets.ts';
import {escalations} from './escalations.ts';
import {Governor} from './governor.ts';
import {supervisionHandlers} from './handlers.ts';
import {Heartbeats} from './heartbeats.ts';
import {declaredOrder} from './persistent/declared-order.ts';
import {Keeper} from './persistent/keeper.ts';
import {midFlightNotice} from './persistent/mid-flight.ts';
import {Recovery} from './recovery.ts';
import {Remediator} from './remediator.ts';
import {remedies} from './remedies.ts';

export function supervisionFeature(
  {stateFolder, store, feed, config, log, publish}: Foundation,
  {projects, checkouts}: CheckoutsFeature,
  {agents, forks, directory, lifecycle, recreator, starter, monitor, reports, failurePolicies, announce}: AgentsFeature,
  {watcher, ledger}: ActivityFeature,
  {mailbox, choices}: MessagesFeature,
  {landings}: LandingFeature,
  board: BoardFeature,
): Feature {
  const recovery = new Recovery({config, agents, lifecycle});
  const heartbeats = new Heartbeats({stateFolder, store, config, agents, mailbox});
  const governor = new Governor({store, feed, config, agents, mailbox});
  const budgets = new Budgets({store, config, agents, forks, lifecycle, ledger, choices});
  const steps = remedies({agents, lifecycle, watcher, choices, mailbox});
  const remediator = new Remediator({store, config, agents, lifecycle, remedies: steps});
  const keeper = new Keeper({stateFolder, config, feed, agents, projects, checkouts, starter, lifecycle, recreator});
  const escalate = escalations({agents, lifecycle, choices, mailbox});

  /** One part's fault must not keep the others from their work. */
  function inBackground(work: () => unknown): void {
    new Promise((resolve) => resolve(work())).catch((err: unknown) => log.error({err}, 'supervision failed'));
  }

  failurePolicies.push(recovery.policy);
  recreator.declarations.push((agent) => {
    const declared = declarationOf(config.current, agent);
    return declared && declaredOrder(String(agent.persistent), declared);
  });
  starter.gates.push(governor.gate);
  governor.on('changed', monitor.noteChange).on('changed', () => publish({incidents: governor.incidents()}));
  heartbeats.conditions.set('pending_inbox', ({id}) => mailbox.hasUnread(id));
  heartbeats.conditions.set(
    'unmerged_prs',
    ({id}) => landings.where("agent_id = ? AND status = 'pr_open'", id).length > 0,
  );
  heartbeats.conditions.set('claimed_beads', ({id}) => board.beads.heldBy(id).length > 0);
  heartbeats.reminders.push(board.unpublishedWork);
  directory.additions.push((agent) => ({heartbeat: heartbeats.settingOf(agent).enabled}));
  config.on('reloaded', () => agents.unfinished().forEach(({id}) => announce(id)));

  const reconsider = () => inBackground(keeper.reconsider);
  config.on('reloaded', reconsider);
  projects.on('changed', reconsider);
  // A launch clears an agent's warnings.
  starter.on('started', reconsider);
  feed.on('appended', midFlightNotice(config, agents));
  directory.additions.push((agent) => ({persistent: declarationOf(config.current, agent)?.restart ?? null}));

  // A place that is free may be taken before the next tick.
  agents.on('changed', (id) => agents.get(id).diagnosis === 'rate_limited' && inBackground(() => governor.tick()));
  feed.on('appended', ({kind, agent_id: id}) => {
    if (id && ['agent.failed', 'agent.waiting', 'agent.auth_failed'].includes(kind)) inBackground(() => escalate(id));
  });
  reports.on('report', (id, {event}) => event === 'heartbeat' && heartbeats.noteReceipt(id));
  reports.on('report', (id, {trouble}) => trouble && inBackground(() => escalate(id)));
  // A short turn may begin and end between two surveys. A report's listeners run inside its transaction.
  reports.on('report', (id) => queueMicrotask(() => inBackground(() => budgets.tick([agents.get(id)]))));
  monitor.on('surveyed', () => {
    for (const part of [recovery, heartbeats, governor, budgets, remediator, keeper]) inBackground(() => part.tick());
  });

  return {
    start() {
      inBackground(() => remediator.recover());
      reconsider();
      return Promise.resolve();
    },
    snapshot: () => ({incidents: governor.incidents()}),
    handlers: supervisionHandlers({
      stateFolder,
      config,
      feed,
      projects,
      checkouts,
      agents,
      directory,
      announce,
      mailbox,
      choices,
      heartbeats,
      remediator,
      governor,
      keeper,
      boardFindings: board.findings,
    }),
  };
}
