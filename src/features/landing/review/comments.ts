import {EventEmitter} from 'node:events';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {ReviewComment} from '../../../../daemon-client/records/review.ts';
import type {Store} from '../../../platform/store/store.ts';
import {newId} from '../../agents/agent-table.ts';

const MOST_COMMENTS = 100;

/** A comment whose message was not delivered waits again, so that none is lost. */
const WAITING = `SELECT comments.id, comments.agent_id, path, line, side, quote, comments.body, comments.created_at
  FROM comments LEFT JOIN messages ON messages.id = message_id WHERE coalesce(status, 'undelivered') = 'undelivered'`;

/** The operator's comments on lines, until they have gone to their agent. */
export class Comments extends EventEmitter<{changed: [agentId: string]}> {
  readonly #store: Store;

  constructor(store: Store) {
    super();
    this.#store = store;
  }

  waiting(agentId: string): ReviewComment[] {
    return this.#store.all(`${WAITING} AND comments.agent_id = ? ORDER BY path, line, comments.rowid`, agentId);
  }

  add(comment: Omit<ReviewComment, 'id' | 'created_at'>): ReviewComment {
    if (this.waiting(comment.agent_id).length >= MOST_COMMENTS) {
      throw new Refusal('invalid_request', `${MOST_COMMENTS} comments already wait, which is the limit`, {
        guidance: 'Send them with `caco review send`.',
      });
    }
    const row = {id: newId(), ...comment, created_at: new Date().toISOString()};
    this.#store.insert('comments', row);
    this.#announce(row.agent_id);
    return row;
  }

  remove(id: string): ReviewComment {
    const comment = this.#store.get<ReviewComment>(`${WAITING} AND comments.id = ?`, id);
    if (!comment) {
      throw new Refusal('comment_not_found', `No comment ${id} waits to be sent`, {
        guidance: '`caco review list AGENT` shows those that do.',
      });
    }
    this.#store.run('DELETE FROM comments WHERE id = ?', id);
    this.#announce(comment.agent_id);
    return comment;
  }

  noteSent(agentId: string, messageId: string): void {
    for (const {id} of this.waiting(agentId)) this.#store.update('comments', id, {message_id: messageId});
    this.#announce(agentId);
  }

  #announce(agentId: string): void {
    this.#store.afterCommit(() => this.emit('changed', agentId));
  }
}

export function reviewMessage(comments: readonly ReviewComment[], remark: string | undefined): string {
  const notes = comments.map(({path, line, side, quote, body}) => {
    const place = side === 'old' ? `${path}, line ${line} before you removed it` : `${path}:${line}`;
    return `${place}\n> ${quote}\n${body.trim()}`;
  });
  const opening = 'The operator has reviewed your changes. Deal with each point, then commit.';
  return [opening, ...(remark ? [remark.trim()] : []), ...notes].join('\n\n');
}
