import {keepWork} from '../../agents/keep-work.ts';
import {TURN} from '../../checkouts/kept-checkpoints.ts';
import type {Feature} from '../../feature.ts';
import type {Below} from '../below.ts';
import {Comments} from './comments.ts';
import {reviewHandlers} from './handlers.ts';

export function review({store, agents, directory, checkouts, watcher, mailbox, announce}: Below): Feature {
  const comments = new Comments(store);
  comments.on('changed', announce);
  mailbox.on('changed', (id) => comments.waiting(id).length > 0 && announce(id));
  directory.additions.push(({id}) => ({comments: comments.waiting(id).length}));
  watcher.on('turnEnded', (id) => void keepWork({agents, checkouts}, agents.get(id), TURN, {automatic: true}));
  return {snapshot: () => ({}), handlers: reviewHandlers({agents, directory, checkouts, mailbox, comments})};
}
