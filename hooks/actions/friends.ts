import {friendText} from '../../daemon-client/checkout-text.ts';
import {selectedAgent} from '../agents/selection.ts';
import {openMenu} from '../dialogs/menu.ts';
import {showFriendDiff} from '../review/friend-diff.ts';
import type {Action} from './action.ts';

export const friendDiffAction: Action = {
  id: 'friend_diff',
  keys: [],
  summary: "Show the agent's work in a friend project",
  view: 'agents',
  whyNot: () => (selectedAgent()?.friends.length ? undefined : 'The agent has no friend project'),
  run() {
    const agent = selectedAgent();
    if (!agent) return undefined;
    const items = agent.friends.map((one) => ({label: friendText(one), run: () => showFriendDiff(agent, one.project)}));
    return items.length === 1 ? items[0]?.run() : openMenu({title: 'Which friend?', items});
  },
};
