import {Refusal} from '../../../../daemon-client/errors.ts';
import type {AgentRow, LaunchSettings} from '../../agents/rows.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import {diffBase} from '../../checkouts/diff-base.ts';
import {changedPaths} from '../../checkouts/diff.ts';
import {mayWrite, projectOf} from '../../checkouts/friend-access.ts';
import type {Projects} from '../../checkouts/projects.ts';
import {someOf} from '../overlap.ts';
import type {Landings} from './landings.ts';

interface Needs {
  projects: Projects;
  checkouts: Checkouts;
  landings: Landings;
}

/** A landing is of one checkout, so it may end the agent only if no other has work left that could land. */
export async function refuseToLeaveWork(agent: AgentRow, landing: CheckoutRow, needs: Needs): Promise<void> {
  const {projects, checkouts} = needs;
  const writable = checkouts
    .friendsOf(agent.checkout_id)
    .filter(({friend}) => mayWrite(projects, agent.project, String(friend)));

  for (const other of [checkouts.get(agent.checkout_id), ...writable]) {
    const files = other.id !== landing.id && other.last_checkpoint ? await undelivered(other.id, needs) : [];
    if (files.length === 0) continue;
    const order = `caco agent reintegrate ${agent.id}${other.friend ? ` --friend ${other.friend}` : ''}`;
    throw new Refusal(
      'work_unlanded',
      `${agent.name} has work in ${projectOf(agent, other)} that has not landed: ${someOf(files)}`,
      {
        guidance: `Land it first, with \`${order}\`, or undo it. \`--mode none\` ends the agent with nothing landed.`,
        files,
      },
    );
  }
}

/** The profile's checks are written for the agent's own project, and a friend's landing does not run them. */
export function refuseToSkipLastCheck({id, name, launch_settings: settings}: AgentRow, {friend}: CheckoutRow): void {
  if (!friend || !(JSON.parse(settings) as LaunchSettings).hooks?.before_complete?.length) return;
  throw new Refusal('invalid_request', `${name} ends only after its profile's before_complete, in its own project`, {
    guidance: `Run \`caco agent reintegrate ${id} --friend ${friend}\`, and then \`caco agent complete ${id}\`.`,
  });
}

/** The files of a checkout whose changes have not landed, and are in no pull request or recorded patch either. */
async function undelivered(id: string, {checkouts, landings}: Needs): Promise<string[]> {
  const checkpoint = await checkouts.current(id);
  const checkout = checkouts.get(id);
  const handedIn = landings.where("checkout_id = ? AND status IN ('pr_open', 'recorded')", id).at(-1)?.head;
  const sinceLanding = await changedPaths(checkout.canonical, await diffBase(checkout, checkpoint), checkpoint);
  if (sinceLanding.length === 0 || !handedIn) return sinceLanding.map(({path}) => path);
  return (await changedPaths(checkout.canonical, handedIn, checkpoint)).map(({path}) => path);
}
