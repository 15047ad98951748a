import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {CheckoutType} from '../../../../daemon-client/records/checkout.ts';
import {whyNoSandbox} from '../../../platform/sandbox/bubblewrap.ts';
import {settingsOf, type AgentRow} from '../rows.ts';

type Order = ParsedInput<'agent.new'>;

export const TOO_LATE = 'Not enforced: sandbox, which its profile did not ask for at the spawn. Recreate the agent.';

export function isSandboxed(agent: AgentRow): boolean {
  return settingsOf(agent).sandbox === true;
}

export async function refuseIfNoSandbox({environment, env}: Order): Promise<void> {
  const why = await whyNoSandbox({...environment, ...env});
  if (why === undefined) return;
  throw new Refusal('sandbox_unavailable', `The agent is to run in a sandbox, and cannot: ${why}`, {
    guidance: 'On Linux, install the package bubblewrap, and allow it to make user namespaces.',
  });
}

/** The canonical repository holds every agent's checkpoints, so by default a sandboxed checkout borrows nothing from it. */
export function withOwnObjects(order: Order, ofProfile: CheckoutType | undefined): Order {
  return order.pr === undefined ? {...order, checkout_type: order.checkout_type ?? ofProfile ?? 'full'} : order;
}

export function borrowingWarning(type: string): string {
  return `A ${type} checkout borrows git objects, so through git it can read other agents' checkpoints from its sandbox.`;
}
