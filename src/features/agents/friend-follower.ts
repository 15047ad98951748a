import {friendText} from '../../../daemon-client/checkout-text.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {AgentTable} from './agent-table.ts';
import type {Directory} from './directory.ts';

/** Gives an agent its friend projects each time that its own checkout is prepared, and tells how that went. */
export function followFriends(
  {checkouts, friends}: Pick<CheckoutsFeature, 'checkouts' | 'friends'>,
  agents: AgentTable,
  directory: Directory,
): void {
  checkouts.on('prepared', (id) =>
    agents.where("checkout_id = ? AND child_policy IS NOT 'agi'", id).forEach((agent) => friends.backfill(agent)),
  );
  directory.additions.push((agent) => ({friends: friends.of(agent)}));
  friends.on('settled', ({id}, friend, warnings) => {
    const kind = friend.state === 'failed' ? 'friend.failed' : 'friend.ready';
    agents.together(() => {
      agents.tell(agents.get(id), kind, `friend ${friendText(friend)}`);
      for (const warning of warnings) agents.warn(id, `In its friend ${friend.project}: ${warning}`);
    });
  });
}
