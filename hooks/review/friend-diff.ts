import type {Agent} from '../../daemon-client/records/agent.ts';
import {whileWaiting} from '../dialogs/menu.ts';
import {openSheet} from '../dialogs/sheet.ts';
import {surroundings} from '../stores/surroundings.ts';
import {diffContent} from '../viewer/diff/diff-document.ts';
import {filesOf} from './loading.ts';
import {revealDiff} from './visit.ts';

/** The Diff tab, with its marks and comments, is for the agent's own checkout. A friend's diff is only read. */
export function showFriendDiff({id, name}: Pick<Agent, 'id' | 'name'>, friend: string): Promise<void> {
  const title = `The work of ${name} in ${friend}`;
  return whileWaiting(title, surroundings.reader.call('agent.diff', {agent: id, friend, skip_huge: true}), (diff) => {
    const {checkpoint, patch} = diff;
    const blank = {range: {kind: 'whole'}, comments: [], folds: new Map<string, boolean>()} as const;
    openSheet(title, diffContent({...blank, agentId: id, checkpoint, patch, files: filesOf(diff)}));
  });
}

/** Shows the work that a landing is about. */
export function showDiffOf(agent: Pick<Agent, 'id' | 'name'>, friend: string | null | undefined): Promise<void> | void {
  return friend ? showFriendDiff(agent, friend) : revealDiff(agent.id);
}
