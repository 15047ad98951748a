import {existsSync} from 'node:fs';
import {Refusal} from '../../../../../daemon-client/errors.ts';
import type {Store} from '../../../../platform/store/store.ts';
import type {AgentRow} from '../../../agents/rows.ts';
import type {CheckoutRow} from '../../../checkouts/checkout-row.ts';
import {projectOf} from '../../../checkouts/friend-access.ts';
import type {Projects} from '../../../checkouts/projects.ts';
import {Rejection} from '../../destination.ts';
import {readPolicy} from '../../policy.ts';
import {fetchBase} from '../../pull-requests/branches.ts';
import {findTopology} from '../../pull-requests/topology.ts';
import type {LandingRow} from '../../queue/landings.ts';
import type {TargetWatch} from '../../target-watch.ts';
import {inCanonical} from '../in-checkout.ts';
import {dropCorruptRefs} from './corrupt-refs.ts';

export interface NewBase {
  branch: string;
  tip: string;
  repairs: string[];
}

export interface BaseNeeds {
  store: Store;
  projects: Projects;
  targets: TargetWatch;
}

/** Fetches, into the canonical repository, the branch that the agent's next landing is squashed onto. */
export async function fetchNewBase(agent: AgentRow, checkout: CheckoutRow, needs: BaseNeeds): Promise<NewBase> {
  const {store, projects, targets} = needs;
  const repairs: string[] = [];
  const tip = await targets.fetch(checkout).catch(async (error: unknown) => {
    const {canonical} = checkout;
    if (existsSync(canonical)) repairs.push(...(await dropCorruptRefs(canonical, inCanonical(checkout))));
    if (repairs.length === 0) throw error;
    return targets.fetch(checkout);
  });

  const sql = "SELECT mode FROM landings WHERE checkout_id = ? AND cause IS NOT 'setup_failed' ORDER BY rowid DESC";
  const mode = store.get<Pick<LandingRow, 'mode'>>(sql, checkout.id)?.mode;
  if (mode !== 'pr_review' && mode !== 'pr_auto_merge') return {branch: checkout.target, tip, repairs};

  // The operator's own branch may lack what a pull request conflicts with, or the agent's work that was merged there.
  try {
    const {settings} = await readPolicy(projects, agent, checkout);
    const remotes = projects.declared(projectOf(agent, checkout))?.remotes ?? [];
    const topology = await findTopology({agent, checkout, mode, settings}, remotes);
    return {branch: topology.baseBranch, tip: await fetchBase(checkout, topology), repairs};
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    throw new Refusal('rebase_failed', error.message, {guidance: "The agent's pull requests need that too."});
  }
}
