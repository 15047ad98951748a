import {hasEnded} from '../../../../../daemon-client/states.ts';
import {isInQueue, type LandingStatus} from '../../../../../daemon-client/records/landing.ts';
import type {Store} from '../../../../platform/store/store.ts';
import type {AgentRow} from '../../../agents/rows.ts';
import type {CheckoutRow} from '../../../checkouts/checkout-row.ts';
import {landedHeads} from '../../../checkouts/diff-base.ts';

/** Says who still needs a checkout, if anyone. It reads only the store, so it can be asked inside a transaction. */
export function holdOn(store: Store, checkoutId: string, owners: readonly AgentRow[]): string | undefined {
  for (const {state, intent, persistent, team_role: role, bead, resume_on_up: resumesOnUp} of owners) {
    if (!hasEnded(state)) return `it is ${state}`;
    if (intent) return `its ${intent} is under way`;
    if (persistent !== null && state !== 'discarded') return 'it is persistent, and has not been discarded';
    if (role !== null && bead === null && state !== 'discarded') return `it stands for the role ${role}`;
    if (state === 'stopped' && resumesOnUp) return '`caco up` would resume it';
  }
  const sql = 'SELECT status FROM landings JOIN agents ON agents.id = agent_id WHERE agents.checkout_id = ?';
  const statuses = store.all<{status: LandingStatus}>(sql, checkoutId).map(({status}) => status);
  if (statuses.includes('pr_open')) return 'its pull request is open';
  return statuses.some(isInQueue) ? 'its landing is unfinished' : undefined;
}

/** The commits whose history is the target's, has landed there or was taken by a parent. An undone squash does not count. */
export async function landedCommits(checkout: CheckoutRow, tip: string): Promise<string[]> {
  const {base_commit: start, handed_over: handedOver} = checkout;
  return [tip, ...[start, handedOver].filter((commit) => commit !== null), ...(await landedHeads(checkout))];
}
