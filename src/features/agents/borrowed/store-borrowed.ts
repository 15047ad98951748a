import type {LiveConfig} from '../../../platform/config/config-file.ts';
import {isGuest, type PaneHandle} from '../../../platform/hosts/terminal-host.ts';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import type {Projects} from '../../checkouts/projects.ts';
import {agentFiles} from '../agent-files.ts';
import type {AgentTable} from '../agent-table.ts';
import {liveState} from '../condition.ts';
import {inheritedFrom, saveEnvironment} from '../environment.ts';
import type {AgentRow, LaunchSettings} from '../rows.ts';
import {chooseName} from '../spawn.ts';
import type {borrowCheckout} from './borrow-checkout.ts';

export const NO_LAUNCH: LaunchSettings = {
  instructions: '',
  permissions: 'default',
  args: [],
  columns: 0,
  rows: 0,
  mode: 'none',
};

export interface Needs {
  stateFolder: string;
  config: LiveConfig;
  agents: AgentTable;
  projects: Projects;
  checkouts: Checkouts;
}

interface Borrowed extends Awaited<ReturnType<typeof borrowCheckout>>, Pick<AgentRow, 'type' | 'goal'> {
  handle: PaneHandle;
  environment: Environment;
  /** For the feed. */
  arrival: string;
  name?: string | undefined;
  requestId?: string | undefined;
}

/** Stores an agent whose run is under way already. It has the ID of its checkout. */
export function storeBorrowed(borrowed: Borrowed, {stateFolder, config, agents, projects, checkouts}: Needs): void {
  const {project, plan, handle, type, goal, requestId} = borrowed;
  const {id} = plan;
  agents.together(() => {
    const name = chooseName(agents, project.id, borrowed.name, goal, type);
    projects.register(project);
    checkouts.plan(project, plan);
    agents.create({
      ...{id, request_id: requestId ?? null, node: config.current.node, project: project.id, name, goal, type},
      ...{host: handle.host, host_server: handle.server, checkout_id: id, launch_settings: JSON.stringify(NO_LAUNCH)},
      ...{profile: '', profile_heartbeat: '{"enabled":false}', placement_reason: 'only_eligible_node', warnings: '[]'},
    });
    agents.tell(agents.get(id), 'agent.created', borrowed.arrival);
    beginBorrowedRun(agents, id, handle);
    saveEnvironment(agentFiles(stateFolder, {project: project.id, id}), inheritedFrom(borrowed.environment));
  });
}

/** Takes a queued run straight to life, since nothing has to be launched. */
export function beginBorrowedRun(agents: AgentTable, id: string, handle: PaneHandle): void {
  const now = new Date().toISOString();
  agents.updateRun(agents.runOf(id), {phase: 'ready', pane: JSON.stringify(handle), launched_at: now, ready_at: now});
  agents.changeState(id, 'starting', isGuest(handle) ? 'joining' : 'borrowing its pane');
  agents.changeState(id, ...liveState(agents.get(id)));
}
