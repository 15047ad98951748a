import {mkdirSync} from 'node:fs';
import type {Output, ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {messageOf, Refusal} from '../../../../daemon-client/errors.ts';
import {guestHandle, guestLives} from '../../../platform/hosts/guest-host.ts';
import type {PaneHandle} from '../../../platform/hosts/terminal-host.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {agentFiles, runFiles} from '../agent-files.ts';
import {newId} from '../agent-table.ts';
import type {Directory} from '../directory.ts';
import {inheritedFrom, saveEnvironment} from '../environment.ts';
import type {Lifecycle} from '../lifecycle.ts';
import type {AgentRow} from '../rows.ts';
import {paneOf} from '../run-output.ts';
import {newToken, tokenHash} from '../tokens.ts';
import {borrowCheckout, seedIndex, workingTreeOf} from './borrow-checkout.ts';
import {beginBorrowedRun, NO_LAUNCH, storeBorrowed, type Needs as BorrowingNeeds} from './store-borrowed.ts';

const A_GUEST = {subject: 'pi', guidance: 'Start it in one, or run `git init` and make a commit.'};

type Order = ParsedInput<'agent.join'>;
type Needs = BorrowingNeeds & {directory: Directory; lifecycle: Lifecycle};

/** By checkout, so that two guests never both become the same agent. */
const arrivals = new KeyedQueue();

/** Makes a running pi an agent, or the agent that it was before, and gives it a new token. */
export async function joinAsGuest(order: Order, needs: Needs): Promise<Output<'agent.join'>> {
  const {stateFolder, agents, checkouts, directory} = needs;
  const folder = await workingTreeOf(order.cwd, stateFolder, A_GUEST);
  const handle = await guestHandle(order.pid);
  if (!handle) {
    throw new Refusal('invalid_request', `The daemon sees no process ${order.pid}`, {
      guidance: "Run pi on the daemon's machine, and outside any container.",
    });
  }

  const id = await arrivals.run(folder, () => admit(order, handle, folder, needs));
  const [token, run, files] = [newToken(), agents.runOf(id), agentFiles(stateFolder, agents.get(id))];
  mkdirSync(runFiles(files, run).folder, {recursive: true, mode: 0o700});
  saveEnvironment(files, inheritedFrom(order.environment));
  agents.together(() => {
    agents.updateRun(run, {token_hash: tokenHash(token), pid: order.pid});
    agents.update(id, {
      session_id: order.session_id,
      launch_settings: JSON.stringify({...NO_LAUNCH, args: order.args}),
    });
  });
  await checkouts
    .refresh(agents.get(id).checkout_id)
    .catch((error: unknown) => agents.warn(id, `Its checkout cannot be read: ${messageOf(error)}`));
  return {agent: directory.describe(id), run_id: run.id, run_folder: runFiles(files, run).folder, token};
}

/** Resolves to the agent whose live run is this process. */
async function admit(order: Order, handle: PaneHandle, folder: string, needs: Needs): Promise<string> {
  const {agents, lifecycle} = needs;
  for (const {id, intent} of guestsIn(folder, needs)) {
    const pane = paneOf(agents.runOf(id));
    if (pane?.pane === handle.pane && pane.session === handle.session && !intent) return id;
    // A daemon that has just started may not have noticed yet.
    if (pane && (intent || !(await guestLives(pane)))) await lifecycle.end(id, 'stop');
  }

  const earlier = earlierSelf(order, folder, needs);
  if (earlier) {
    agents.together(() => {
      agents.queueRun(earlier.id, 'resume');
      agents.changeState(earlier.id, 'pending', 'joined again', {note: null, warnings: '[]'});
      beginBorrowedRun(agents, earlier.id, handle);
    });
    return earlier.id;
  }

  const {project, plan} = await borrowCheckout(newId(), folder, undefined, needs);
  await seedIndex(plan as CheckoutRow);
  const borrowed = {project, plan, handle, type: 'pi', goal: '', environment: order.environment} as const;
  storeBorrowed({...borrowed, arrival: `joined (a pi of your own in ${folder})`}, needs);
  return plan.id;
}

/** A mission's files and its worker belong to the checkout, so an orchestrator takes them over from any conversation. */
function earlierSelf({session_id: session, orchestrate}: Order, folder: string, needs: Needs): AgentRow | undefined {
  const ended = guestsIn(folder, needs).filter(({state, intent}) => state === 'stopped' && !intent);
  return (
    ended.findLast((agent) => agent.session_id === session) ??
    ended.findLast((agent) => orchestrate && needs.directory.record(agent).mission !== null)
  );
}

function guestsIn(folder: string, {agents}: Needs): AgentRow[] {
  const inFolder = 'checkout_id IN (SELECT id FROM checkouts WHERE folder = ? AND pruned_at IS NULL)';
  return agents.where(`host = 'borrowed_process' AND ${inFolder}`, folder);
}
