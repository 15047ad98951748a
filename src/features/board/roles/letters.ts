import {EventEmitter} from 'node:events';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Letter} from '../../../../daemon-client/records/role.ts';
import {printable} from '../../../../daemon-client/text.ts';
import {inBrief} from '../../../platform/runtimes/reports.ts';
import type {Feed} from '../../../platform/store/feed.ts';
import type {Store} from '../../../platform/store/store.ts';
import type {Actor} from '../beads/actor.ts';

const MOST_UNREAD = 1000;
const LATEST = 200;
const COLUMNS = 'id, project, role, sender AS "from", body, created_at, read_at';

/** The roles' inboxes. A letter waits for its role whether or not that has an agent. */
export class Letters extends EventEmitter<{changed: [project: string]}> {
  readonly #store: Store;
  readonly #feed: Feed;

  constructor(store: Store, feed: Feed) {
    super();
    this.#store = store;
    this.#feed = feed;
  }

  send(project: string, role: string, {name: sender, requestId, agent}: Actor, text: string): Letter {
    const repeated = this.#store.get<Letter>(
      `SELECT ${COLUMNS} FROM role_letters WHERE request_id = ?`,
      requestId ?? null,
    );
    if (repeated) return repeated;
    if (this.count(project, role).unread >= MOST_UNREAD) {
      throw new Refusal('message_queue_full', `${MOST_UNREAD} messages already wait for ${role}`, {
        guidance: `\`caco role why ${role}\` says what keeps it.`,
      });
    }
    const body = printable(text.replace(/\r\n?/g, '\n'));
    return this.#store.transaction(() => {
      const createdAt = new Date().toISOString();
      this.#store.insert('role_letters', {
        project,
        role,
        request_id: requestId ?? null,
        sender,
        body,
        created_at: createdAt,
      });
      this.#feed.append('role.sent', `${sender} tells ${role}: ${inBrief(body, 120)}`, {project, agentId: agent?.id});
      this.#store.afterCommit(() => this.emit('changed', project));
      return this.#store.get<Letter>(`SELECT ${COLUMNS} FROM role_letters ORDER BY id DESC LIMIT 1`) as Letter;
    });
  }

  unread(project: string, role: string): Letter[] {
    const sql = `SELECT ${COLUMNS} FROM role_letters WHERE project = ? AND role = ? AND read_at IS NULL ORDER BY id`;
    return this.#store.all<Letter>(sql, project, role);
  }

  latest(project: string, role: string): Letter[] {
    const sql = `SELECT ${COLUMNS} FROM role_letters WHERE project = ? AND role = ? ORDER BY id DESC LIMIT ${LATEST}`;
    return this.#store.all<Letter>(sql, project, role).reverse();
  }

  /** `newest` is the ID of the last unread one, or 0. */
  count(project: string, role: string): {unread: number; newest: number} {
    const sql = `SELECT count(*) AS unread, coalesce(max(id), 0) AS newest FROM role_letters
      WHERE project = ? AND role = ? AND read_at IS NULL`;
    return this.#store.get(sql, project, role) ?? {unread: 0, newest: 0};
  }

  markAsRead(project: string, role: string, upTo: number): void {
    const sql = 'UPDATE role_letters SET read_at = ? WHERE project = ? AND role = ? AND read_at IS NULL AND id <= ?';
    this.#store.run(sql, new Date().toISOString(), project, role, upTo);
    this.#store.afterCommit(() => this.emit('changed', project));
  }
}
