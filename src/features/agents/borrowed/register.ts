import {basename} from 'node:path';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {messageOf, Refusal} from '../../../../daemon-client/errors.ts';
import type {LiveConfig} from '../../../platform/config/config-file.ts';
import type {PaneHandle} from '../../../platform/hosts/terminal-host.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import type {Projects} from '../../checkouts/projects.ts';
import {agentFiles} from '../agent-files.ts';
import {newId, type AgentTable} from '../agent-table.ts';
import {liveState} from '../condition.ts';
import {inheritedFrom, saveEnvironment} from '../environment.ts';
import type {LaunchSettings} from '../rows.ts';
import {chooseName} from '../spawn.ts';
import {borrowCheckout, seedIndex, workingTreeOf} from './borrow-checkout.ts';
import {findPane} from './find-pane.ts';

const CLIS = ['claude', 'codex', 'pi', 'gemini'] as const;
const NO_LAUNCH: LaunchSettings = {
  instructions: '',
  permissions: 'default',
  args: [],
  columns: 0,
  rows: 0,
  mode: 'none',
};

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  agents: AgentTable;
  projects: Projects;
  checkouts: Checkouts;
}

/** Stores an agent whose one run is a pane that is there already, and resolves to its ID. */
export async function register(order: ParsedInput<'agent.register'>, requestId: string | undefined, needs: Needs) {
  const {stateFolder, config, agents, projects, checkouts} = needs;
  const [earlier] = requestId === undefined ? [] : agents.where('request_id = ?', requestId);
  if (earlier) return earlier.id;

  const {host, server, session, pane, commands, folder} = await findPane(order);
  const handle: PaneHandle = {host: `borrowed_${host}`, server, session, pane};
  refuseIfTaken(agents, handle);
  const id = newId();
  const {project, plan} = await borrowCheckout(id, await workingTreeOf(folder, stateFolder), order.base, needs);
  const type = order.type ?? CLIS.find((cli) => commands.map(programName).includes(cli)) ?? 'command';
  const goal = order.goal ?? '';

  const freeName = () => chooseName(agents, project.id, order.name, goal, type);
  freeName();
  await seedIndex(plan as CheckoutRow);

  agents.together(() => {
    // Another order may have taken the pane or the name meanwhile.
    refuseIfTaken(agents, handle);
    const name = freeName();
    projects.register(project);
    checkouts.plan(project, plan);
    agents.create({
      ...{id, request_id: requestId ?? null, node: config.current.node, project: project.id, name, goal, type},
      ...{host: handle.host, host_server: server, checkout_id: id, launch_settings: JSON.stringify(NO_LAUNCH)},
      ...{profile: '', profile_heartbeat: '{"enabled":false}', placement_reason: 'only_eligible_node', warnings: '[]'},
    });
    const now = new Date().toISOString();
    agents.updateRun(agents.runOf(id), {phase: 'ready', pane: JSON.stringify(handle), launched_at: now, ready_at: now});
    agents.tell(agents.get(id), 'agent.created', `registered (${type}, a ${host} pane in ${plan.folder})`);
    agents.changeState(id, 'starting', 'borrowing its pane');
    agents.changeState(id, ...liveState(agents.get(id)));
    saveEnvironment(agentFiles(stateFolder, {project: project.id, id}), inheritedFrom(order.environment));
  });
  await checkouts
    .refresh(id)
    .catch((error: unknown) => agents.warn(id, `Its checkout cannot be read: ${messageOf(error)}`));
  return id;
}

/** A CLI from npm shows as `node …/gemini`. */
function programName([program = '', script = '']: readonly string[]): string {
  return basename(/^(node|bun)$/.test(basename(program)) ? script : program, '.js');
}

function refuseIfTaken(agents: AgentTable, {session, pane, server}: PaneHandle): void {
  const owner = agents.runsWhere("phase != 'ended' AND pane IS NOT NULL").find((run) => {
    const other = JSON.parse(run.pane ?? '') as PaneHandle;
    return other.pane === pane && (session ? other.session === session : other.server === server);
  });
  if (!owner) return;
  throw new Refusal('invalid_request', `That pane is already the agent ${agents.get(owner.agent_id).name}`, {
    guidance: 'A pane is one agent at a time.',
  });
}
