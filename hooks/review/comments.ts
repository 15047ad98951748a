import type {Agent} from '../../daemon-client/records/agent.ts';
import type {ReviewComment} from '../../daemon-client/records/review.ts';
import {count, oneLine} from '../../daemon-client/text.ts';
import {confirm, openMenu, whileWaiting} from '../dialogs/menu.ts';
import {openPrompt} from '../dialogs/prompt.ts';
import {paragraph} from '../screen/cells.ts';
import {fleetStore} from '../stores/fleet.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {documentOf, type Content} from '../viewer/document.ts';
import {amendReview, type LineSpot, type Review, type ReviewedFile} from './review.ts';
import {afterWrites, inTurn} from './writes.ts';

/** What was typed and not kept, by agent and line, so that neither Esc nor a refusal loses it. */
const drafts = new Map<string, string>();

export function placeOf({path, line, side}: Pick<ReviewComment, 'path' | 'line' | 'side'>): string {
  return `${path}:${line}${side === 'old' ? ' (removed)' : ''}`;
}

/** A comment on a file as a whole goes on its first line. `replaced` is a comment on that line to edit. */
export function writeComment({agentId}: Review, file: ReviewedFile, spot?: LineSpot, replaced?: ReviewComment): void {
  const side = spot?.side ?? (file.status === 'deleted' ? 'old' : 'new');
  const place = {path: file.path, line: spot?.number ?? 1, side};
  const draftKey = replaced?.id ?? `${agentId} ${placeOf(place)}`;

  async function keep(body: string): Promise<void> {
    const input = {agent: agentId, ...place, body, version: file.versions[side]};
    const comment = await inTurn(() => surroundings.daemon.call('review.comment', input));
    drafts.delete(draftKey);
    amendReview(agentId, ({comments}) => ({comments: [...comments, comment]}));
    if (replaced) await remove(replaced);
  }
  openPrompt(`Comment on ${placeOf(place)}`, 'Comments wait until you send them together.', keep, {
    verb: 'keep',
    quote: spot?.text,
    draft: drafts.get(draftKey) ?? replaced?.body ?? '',
    onClose: (text) => (text ? drafts.set(draftKey, text) : drafts.delete(draftKey)),
  });
}

export function askToDelete(comment: ReviewComment): void {
  const lines = [placeOf(comment), oneLine(comment.body).slice(0, 180)];
  confirm('Delete this comment?', lines, {label: 'Delete', run: () => remove(comment)});
}

export function askToSend(agent: Agent): Promise<void> {
  const listing = afterWrites(() => surroundings.daemon.call('review.list', {agent: agent.id}));
  return whileWaiting(`Comments for ${agent.name}`, listing, (comments) => offerToSend(agent, comments));
}

function offerToSend({id, name}: Agent, comments: readonly ReviewComment[]): void {
  const {daemon} = surroundings;
  if (comments.length === 0) return notify(`No comment waits for ${name}`, 'warning');

  async function send(body?: string): Promise<void> {
    await inTurn(() => daemon.call('review.send', {agent: id, body}));
    drafts.delete(id);
    amendReview(id, () => ({comments: []}));
    notify(`${name} has ${count(comments.length, 'comment')} in its queue. The Health tab shows the receipt.`);
  }
  const addRemark = () =>
    openPrompt(`Review for ${name}`, 'A remark on the whole change, to go with the comments.', send, {
      draft: drafts.get(id) ?? '',
      onClose: (text) => drafts.set(id, text),
    });
  openMenu({
    title: `Send ${count(comments.length, 'comment')} to ${name}?`,
    content: listOf(comments),
    items: [
      {label: 'Send as one message', key: 'y', run: send},
      {label: 'Add a remark first…', key: 'm', run: addRemark},
      {label: 'Cancel', key: 'n'},
    ],
  });
}

async function remove({id, agent_id: agentId}: ReviewComment): Promise<void> {
  await inTurn(() =>
    surroundings.daemon.call('review.remove', {comment: id, ...(fleetStore.getState().cluster && {agent: agentId})}),
  );
  amendReview(agentId, ({comments}) => ({comments: comments.filter((comment) => comment.id !== id)}));
}

function listOf(comments: readonly ReviewComment[]): Content {
  return (width, theme) =>
    documentOf(
      comments.flatMap((comment) => [
        ...paragraph(placeOf(comment), width, theme.muted),
        ...paragraph(comment.body, width),
      ]),
    );
}
