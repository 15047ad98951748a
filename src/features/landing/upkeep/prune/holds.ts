import {hasEnded} from '../../../../../daemon-client/states.ts';
import {isInQueue, type LandingStatus} from '../../../../../daemon-client/records/landing.ts';
import type {Store} from '../../../../platform/store/store.ts';
import type {AgentRow} from '../../../agents/rows.ts';
import {isAncestor} from '../../../checkouts/canonical.ts';
import type {CheckoutRow} from '../../../checkouts/checkout-row.ts';

interface PastLanding {
  status: LandingStatus;
  head: string;
  commit_id: string | null;
}

function landingsOf(store: Store, checkoutId: string): PastLanding[] {
  return store.all<PastLanding>(
    'SELECT status, head, commit_id FROM landings JOIN agents ON agents.id = agent_id WHERE checkout_id = ?',
    checkoutId,
  );
}

/** Says who still needs a checkout, if anyone. It reads only the store, so it can be asked inside a transaction. */
export function holdOn(store: Store, checkoutId: string, owners: readonly AgentRow[]): string | undefined {
  for (const {state, intent, resume_on_up: resumesOnUp} of owners) {
    if (!hasEnded(state)) return `it is ${state}`;
    if (intent) return `its ${intent} is under way`;
    if (state === 'stopped' && resumesOnUp) return '`caco up` would resume it';
  }
  const statuses = landingsOf(store, checkoutId).map(({status}) => status);
  if (statuses.includes('pr_open')) return 'its pull request is open';
  return statuses.some(isInQueue) ? 'its landing is unfinished' : undefined;
}

/** The commits whose history is the target's, or has landed there. A squash that was taken off again does not count. */
export async function landedCommits(store: Store, checkout: CheckoutRow, tip: string): Promise<string[]> {
  const {id, canonical, base_commit: start, landed_head: lastHead, landed_commit: lastSquash} = checkout;
  const earlier = landingsOf(store, id).filter(({status, commit_id: squash}) => status === 'landed' && squash);
  const landed = start ? [tip, start] : [tip];
  for (const {head, commit_id: squash} of [...earlier, {head: lastHead, commit_id: lastSquash}]) {
    if (head && (squash === null || (await isAncestor(canonical, squash, tip)))) landed.push(head);
  }
  return landed;
}
