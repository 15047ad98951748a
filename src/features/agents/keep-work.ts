import {messageOf} from '../../../daemon-client/errors.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import {isBorrowed} from '../../platform/hosts/terminal-host.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import type {AgentTable} from './agent-table.ts';
import type {AgentRow} from './rows.ts';

const MASS_DELETION =
  'It has deleted 20 or more files and changed nothing else, which a restore after a crash would not repeat. ' +
  'Its checkout is as it left it: commit the deletion, or undo it with `git restore .`.';
const DELETED =
  'Its checkout was deleted, so its work is as of its last checkpoint. Stop it, and `caco agent restore` rebuilds that.';

/** Warns on a live agent whose checkout is found to be gone, until it is made again. */
export function warnOfDeletedCheckouts(agents: AgentTable, checkouts: Checkouts): void {
  checkouts.on('missed', (checkout) => {
    for (const agent of agents.where('checkout_id = ?', checkout)) {
      if (!hasEnded(agent.state) && !isBorrowed(agent)) agents.warn(agent.id, DELETED);
    }
  });
  checkouts.on('prepared', (checkout) => {
    for (const {id} of agents.where('checkout_id = ?', checkout)) {
      if (agents.warnings(id).includes(DELETED)) agents.dropWarning(id, DELETED);
    }
  });
}

/** Takes a checkpoint that stays. Whatever stands in the way becomes a warning on the agent. */
export async function keepWork(
  {agents, checkouts}: {agents: AgentTable; checkouts: Checkouts},
  {id, checkout_id: checkout}: AgentRow,
  reason: string,
  options: {automatic: boolean},
): Promise<void> {
  try {
    if (await checkouts.keep(checkout, reason, options)) agents.warn(id, MASS_DELETION);
    else if (agents.warnings(id).includes(MASS_DELETION)) agents.dropWarning(id, MASS_DELETION);
  } catch (error) {
    agents.warn(id, `No checkpoint could be taken, so its work is in the checkout only: ${messageOf(error)}`);
  }
}
