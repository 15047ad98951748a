import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {CheckoutType} from '../../../daemon-client/records/checkout.ts';
import type {LandingMode} from '../../../daemon-client/records/landing.ts';
import type {Config, ProjectSettings} from '../../platform/config/schema.ts';
import type {CheckoutRow} from './checkout-row.ts';
import type {ProjectRow} from './projects.ts';
import {planPullCheckout, type PullPlan} from './pull-checkout.ts';

type Order = Pick<ParsedInput<'agent.new'>, 'checkout_type' | 'pr' | 'base' | 'mode' | 'environment' | 'env'>;

/** How a checkout is to be made. What it leaves out is as for any other of the project. */
export type CheckoutPlan = Pick<CheckoutRow, 'type' | 'target'> & Partial<PullPlan>;

interface Setting {
  stateFolder: string;
  config: Config;
  project: ProjectRow;
  target: string;
  shared: ProjectSettings;
  ofProfile: CheckoutType | undefined;
}

export async function chooseCheckout(order: Order, setting: Setting): Promise<CheckoutPlan> {
  const {stateFolder, config, project, target, shared, ofProfile} = setting;
  const declared = config.projects.find(({name}) => name === project.id);
  const type =
    order.checkout_type ??
    (order.pr === undefined ? undefined : 'pr_branch') ??
    declared?.agent_defaults.checkout_type ??
    shared.agent_defaults.checkout_type ??
    ofProfile ??
    config.agent_defaults.checkout_type ??
    'clone';
  refuseMode(type, order.mode);

  const refuse = (message: string, guidance: string) => new Refusal('invalid_request', message, {guidance});
  if (type !== 'pr_branch') {
    if (order.pr !== undefined)
      throw refuse(`--pr is for the checkout type pr_branch, not ${type}`, 'Give one of them.');
    return {type, target, ...(type === 'read_only_symlink' && {branch: target})};
  }
  if (order.pr === undefined) throw refuse('The checkout type pr_branch needs a pull request', 'Add --pr NUMBER.');

  const prBase = declared?.integration.pr_base ?? shared.integration.pr_base;
  const environment = {...order.environment, ...order.env};
  const plan = await planPullCheckout(order.pr, {
    stateFolder,
    project,
    declared,
    homeBranch: target,
    prBase,
    environment,
  });
  if ((order.base ?? plan.target) === plan.target) return {type, ...plan};
  throw refuse(`The base is ${plan.target}, the branch of pull request #${order.pr}`, 'Leave --base out.');
}

/** The mode that a profile or a project asks for, as far as this type of checkout can land in it. */
export function modeFor(type: CheckoutRow['type'], mode: LandingMode): LandingMode {
  if (type === 'read_only_symlink' || type === 'borrowed') return 'none';
  return type === 'pr_branch' && mode.startsWith('pr_') ? 'direct' : mode;
}

/** Refuses a mode that was named outright, and that this type cannot land in. */
export function refuseMode(type: CheckoutRow['type'], mode: LandingMode | undefined): void {
  if (mode === undefined || modeFor(type, mode) === mode) return;
  if (type === 'read_only_symlink') throw readOnly('has nothing to land', 'Leave --mode out.');
  throw new Refusal(
    'invalid_request',
    `The work of a pr_branch checkout goes to its own pull request, not to a new one`,
    {
      guidance: 'Leave --mode out.',
    },
  );
}

export function readOnly(consequence: string, guidance: string): Refusal {
  return new Refusal('checkout_read_only', `A read_only_symlink checkout ${consequence}`, {guidance});
}
