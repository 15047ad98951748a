import {writeGuestExtension} from '../../platform/runtimes/pi/guest-extension.ts';
import {join} from 'node:path';
import {Refusal} from '../../../daemon-client/errors.ts';
import {shortRoute} from '../../../daemon-client/locations.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import {count} from '../../../daemon-client/text.ts';
import {Hosts} from '../../platform/hosts/hosts.ts';
import {NoPaneHost} from '../../platform/hosts/none/no-pane-host.ts';
import {TmuxServers} from '../../platform/hosts/tmux/tmux-servers.ts';
import {cacoCommand} from '../../platform/installation.ts';
import {protocolFor} from '../../platform/turns/index.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Feature, Foundation} from '../feature.ts';
import {AgentTable} from './agent-table.ts';
import {announcer} from './announcer.ts';
import {ChangeCounter} from './change-counter.ts';
import {termsOf} from './checkout-terms.ts';
import {Directory} from './directory.ts';
import type {Ending} from './endings.ts';
import {writeCacoShim} from './environment.ts';
import {guardFleet} from './fleet-guard.ts';
import {fleetHandlers} from './fleet-handlers.ts';
import {ForkPanes} from './forks/fork-panes.ts';
import {forkRecord, ForkTable} from './forks/fork-table.ts';
import {forkHandlers} from './forks/handlers.ts';
import {followFriends} from './friend-follower.ts';
import {Launcher} from './launcher.ts';
import {warnOfDeletedCheckouts} from './keep-work.ts';
import {Lifecycle} from './lifecycle.ts';
import {lineageHandlers} from './lineage/handlers.ts';
import {LineageTable} from './lineage/lineage-table.ts';
import {Recreator} from './lineage/recreator.ts';
import {Monitor} from './monitor.ts';
import {orderHandlers} from './order-handlers.ts';
import {profileHandlers} from './profiles/handlers.ts';
import {Refresher, type RefreshStep} from './profiles/refresh.ts';
import {learnSecrets} from './profiles/secrets.ts';
import {readingHandlers} from './reading-handlers.ts';
import {reportHandlers} from './report-handlers.ts';
import {Reports} from './reports.ts';
import type {RunRow} from './rows.ts';
import {closeRun, type FailurePolicy} from './run-closer.ts';
import {RunObserver} from './run-observer.ts';
import type {Errands} from './spawn.ts';
import {Starter} from './starter.ts';
import {Turns} from './turns.ts';

export interface AgentsFeature extends Feature {
  agents: AgentTable;
  forks: ForkTable;
  directory: Directory;
  hosts: Hosts;
  noPane: NoPaneHost;
  lifecycle: Lifecycle;
  lineage: LineageTable;
  recreator: Recreator;
  launcher: Launcher;
  starter: Starter;
  monitor: Monitor;
  reports: Reports;
  failurePolicies: FailurePolicy[];
  turnPolicies: FailurePolicy[];
  errands: Errands;
  refreshSteps: RefreshStep[];
  /** What `down` waits for before it ends the tmux server. */
  downSteps: (() => Promise<void>)[];
  /** The daemon's and the tmux servers'. */
  fleetPids: () => number[];
  /** Tells clients that what a higher feature adds to an agent's record has changed. */
  announce: (id: string) => void;
}

export function agentsFeature(foundation: Foundation, {projects, checkouts, friends}: CheckoutsFeature): AgentsFeature {
  const {stateFolder, store, feed, config, log, publish} = foundation;
  const noPane = new NoPaneHost(join(stateFolder, 'headless'), protocolFor);
  const tmux = new TmuxServers(() => shortRoute(stateFolder));
  const hosts = new Hosts(
    {none: noPane, tmux},
    {environment: process.env, stagingFolder: join(stateFolder, 'staged'), caco: cacoCommand},
  );
  const agents = new AgentTable(store, feed);
  const lineage = new LineageTable(store, (id) => announce(id));
  const forks = new ForkTable(store);
  const directory = new Directory(agents, forks, projects, checkouts);
  const turns = new Turns(log);
  const changes = new ChangeCounter(checkouts, log);
  const reports = new Reports(agents, forks);
  const forkPanes = new ForkPanes({stateFolder, config, agents, forks, hosts, turns});
  const launcher = new Launcher(stateFolder, config, agents, projects, hosts, (agent) =>
    termsOf(checkouts.get(agent.checkout_id), friends.wantedBy(agent.project)),
  );
  const failurePolicies: FailurePolicy[] = [];
  const turnPolicies: FailurePolicy[] = [];
  const errands: Errands = [];
  const downSteps: AgentsFeature['downSteps'] = [];
  const close = async (id: string, ending: Ending) => {
    await forkPanes.closeAll(id);
    await closeRun(id, ending, {
      stateFolder,
      config,
      agents,
      checkouts,
      hosts,
      failurePolicies,
      turnPolicies,
      describe: directory.describe,
    });
  };
  const starter = new Starter({stateFolder, config, agents, projects, checkouts, launcher, turns, close});
  const lifecycle = new Lifecycle({
    stateFolder,
    agents,
    checkouts,
    turns,
    starter,
    launcher,
    lineage,
    forkPanes,
    close,
  });
  const recreator = new Recreator({...foundation, agents, projects, checkouts, lineage, lifecycle, starter, turns});
  const refresher = new Refresher({stateFolder, config, agents, projects, checkouts});
  const observe = (run: RunRow) => new RunObserver(run, {stateFolder, log, agents, reports, close});
  const monitor = new Monitor({config, log, hosts, agents, turns, starter, lifecycle, changes, observe});

  const isAway = (id: string) => agents.get(id).away === 1;
  const announce = announcer({stateFolder, log, describe: directory.describe, isAway, publish});
  agents.on('changed', announce);
  checkouts.on('changed', (checkout) => agents.where('checkout_id = ?', checkout).forEach(({id}) => announce(id)));
  forks.on('changed', (fork) => announce(fork.agent_id));
  directory.additions.push(({id}) => ({lineage: lineage.summaryOf(id), forks: forks.openOf(id).map(forkRecord)}));
  warnOfDeletedCheckouts(agents, checkouts);
  followFriends({checkouts, friends}, agents, directory);
  refresher.steps.push((agent) => friends.backfill(agent));
  monitor.on('surveyed', forkPanes.follow);
  agents.on('changed', monitor.noteChange);
  projects.on('changed', monitor.noteChange);
  config.on('reloaded', monitor.noteChange);
  starter.on('started', () => monitor.hurry());
  projects.removalGates.push((project) => refuseIfInUse(agents, project));
  projects.users.push((project) => agents.columnWhere('id', 'project = ?', project).length > 0);
  writeCacoShim(stateFolder);
  writeGuestExtension(stateFolder);
  learnSecrets(stateFolder, config.current, agents.unfinished());

  return {
    agents,
    forks,
    directory,
    hosts,
    noPane,
    lifecycle,
    lineage,
    recreator,
    launcher,
    starter,
    monitor,
    reports,
    failurePolicies,
    turnPolicies,
    errands,
    refreshSteps: refresher.steps,
    downSteps,
    fleetPids: guardFleet(foundation, tmux),
    announce,
    start() {
      recreator.finishTakeovers();
      return monitor.start();
    },
    snapshot: () => ({agents: agents.all().map((agent) => directory.record(agent))}),
    handlers: {
      ...readingHandlers({stateFolder, feed, agents, directory, checkouts, hosts, forkPanes}),
      ...forkHandlers({stateFolder, agents, directory, forks, forkPanes, lineage, launcher, hosts, turns}),
      ...orderHandlers({
        stateFolder,
        config,
        agents,
        directory,
        projects,
        checkouts,
        starter,
        lifecycle,
        refresher,
        errands,
      }),
      ...profileHandlers({stateFolder, projects, directory, refresher}),
      ...lineageHandlers({config, agents, directory, starter, lineage, recreator}),
      ...reportHandlers(agents, directory, reports, changes),
      ...fleetHandlers({agents, directory, starter, lifecycle, hosts, downSteps}),
    },
  };
}

function refuseIfInUse(agents: AgentTable, project: string): void {
  const live = agents.where('project = ?', project).filter(({state}) => !hasEnded(state));
  if (live.length === 0) return;
  throw new Refusal('project_in_use', `${project} has ${count(live.length, 'live agent')}`, {
    guidance: 'Stop them first.',
  });
}
