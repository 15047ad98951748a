import type {ActivityFeature} from '../activity/index.ts';
import {keepWork} from '../agents/keep-work.ts';
import {Comments} from './review/comments.ts';
import {reviewHandlers} from './review/handlers.ts';
import type {AgentsFeature} from '../agents/index.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Feature, Foundation} from '../feature.ts';
import type {MessagesFeature} from '../messages/index.ts';
import {TargetWatch} from './target-watch.ts';
import {upkeep} from './upkeep/index.ts';

export function landingFeature(
  foundation: Foundation,
  checkouts: CheckoutsFeature,
  agents: AgentsFeature,
  {watcher}: ActivityFeature,
  messages: MessagesFeature,
): Feature {
  const targets = new TargetWatch(foundation.log);
  const chores = upkeep({foundation, checkouts, agents, messages, targets});
  const comments = new Comments(foundation.store);
  const parts = {
    agents: agents.agents,
    directory: agents.directory,
    checkouts: checkouts.checkouts,
    mailbox: messages.mailbox,
  };
  comments.on('changed', agents.announce);
  agents.directory.additions.push(({id}) => ({comments: comments.waiting(id).length}));
  watcher.on('turnEnded', (id) => void keepWork(parts, agents.agents.get(id), 'turn', {automatic: true}));
  return {
    async start() {
      targets.start();
      await chores.start?.();
    },
    snapshot: () => ({landings: [], conflicts: []}),
    handlers: {...chores.handlers, ...reviewHandlers({...parts, comments})},
  };
}
