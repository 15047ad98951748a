import type {Machine} from '../../../../daemon-client/records/compute.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {duration} from '../../../../daemon-client/text.ts';
import type {Shared} from '../below.ts';

export const BY_DOWN = 'by `caco down`';

/** The reason with which a machine's agents are stopped, if its time is up. */
export function overdue({expires_at: end, max_runtime_secs: seconds}: Machine, now: number): string | undefined {
  return now >= Date.parse(end) ? `its machine reached max_runtime_secs, ${duration(seconds)}` : undefined;
}

export async function stopWithReason(
  id: string,
  reason: string,
  {agents, lifecycle}: Pick<Shared, 'agents' | 'lifecycle'>,
): Promise<void> {
  if (hasEnded(agents.get(id).state)) return;
  await lifecycle.end(id, 'stop');
  if (agents.get(id).state === 'stopped') agents.changeState(id, 'stopped', reason);
}
