import {basename} from 'node:path';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {messageOf, Refusal} from '../../../../daemon-client/errors.ts';
import type {PaneHandle} from '../../../platform/hosts/terminal-host.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {newId, type AgentTable} from '../agent-table.ts';
import {chooseName} from '../spawn.ts';
import {borrowCheckout, seedIndex, workingTreeOf} from './borrow-checkout.ts';
import {findPane} from './find-pane.ts';
import {storeBorrowed, type Needs} from './store-borrowed.ts';

const CLIS = ['claude', 'codex', 'pi', 'gemini'] as const;

/** Stores an agent whose one run is a pane that is there already, and resolves to its ID. */
export async function register(order: ParsedInput<'agent.register'>, requestId: string | undefined, needs: Needs) {
  const {stateFolder, agents, checkouts} = needs;
  const [earlier] = requestId === undefined ? [] : agents.where('request_id = ?', requestId);
  if (earlier) return earlier.id;

  const {host, server, session, pane, commands, folder} = await findPane(order);
  const handle: PaneHandle = {host: `borrowed_${host}`, server, session, pane};
  refuseIfTaken(agents, handle);
  const id = newId();
  const {project, plan} = await borrowCheckout(id, await workingTreeOf(folder, stateFolder), order.base, needs);
  const type = order.type ?? CLIS.find((cli) => commands.map(programName).includes(cli)) ?? 'command';
  const goal = order.goal ?? '';

  chooseName(agents, project.id, order.name, goal, type);
  await seedIndex(plan as CheckoutRow);

  // Another order may have taken the pane or the name meanwhile.
  refuseIfTaken(agents, handle);
  const arrival = `registered (${type}, a ${host} pane in ${plan.folder})`;
  storeBorrowed({...order, project, plan, handle, type, goal, arrival, requestId}, needs);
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
