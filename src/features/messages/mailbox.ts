import {EventEmitter} from 'node:events';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {Message} from '../../../daemon-client/records/message.ts';
import {printable} from '../../../daemon-client/text.ts';
import {inBrief} from '../../platform/runtimes/reports.ts';
import type {Store} from '../../platform/store/store.ts';
import {newId, type AgentTable} from '../agents/agent-table.ts';

const LONGEST_QUEUE = 1000;
const BRIEF_LENGTH = 200;

export interface MessageRow {
  id: string;
  agent_id: string;
  request_id: string | null;
  kind: Message['kind'];
  /** While a message waits, no other with its topic is added. */
  topic: string | null;
  sender: string;
  body: string;
  status: Message['status'];
  reason: string;
  /** The run that it was sent to. */
  run_id: string | null;
  /** Nothing more is done about it, and the next message may go. */
  settled: number;
  fate_unknown: number;
  created_at: string;
  sent_at: string | null;
}

export interface Letter extends Pick<MessageRow, 'kind' | 'sender' | 'body'> {
  topic?: string;
  requestId?: string | undefined;
}

export type Receipt = Pick<MessageRow, 'status' | 'reason'> & {fateUnknown?: true};

/** One durable queue an agent, in the order of posting. */
export class Mailbox extends EventEmitter<{changed: [agentId: string]}> {
  readonly #store: Store;
  readonly #agents: AgentTable;
  /** The agents that have unsettled messages. */
  readonly #waiting: Set<string>;

  constructor(store: Store, agents: AgentTable) {
    super();
    // Each caller that waits for a receipt listens.
    this.setMaxListeners(0);
    this.#store = store;
    this.#agents = agents;
    this.#waiting = new Set(this.where('settled = 0').map(({agent_id: id}) => id));
  }

  get addressees(): ReadonlySet<string> {
    return this.#waiting;
  }

  post(agentId: string, letter: Letter): MessageRow {
    const earlier = this.#earlierCopy(agentId, letter);
    if (earlier) return earlier;
    this.#refuseIfFull(agentId);
    return this.#add(agentId, letter);
  }

  /** For one of many addressees. A full queue shows in its receipt, and keeps the letter from no other. */
  postOrBounce(agentId: string, letter: Letter): MessageRow {
    if (!this.isFull(agentId) || this.#earlierCopy(agentId, letter)) return this.post(agentId, letter);
    const message = this.#add(agentId, letter);
    this.settle(message, {status: 'undelivered', reason: `${LONGEST_QUEUE} messages already wait for it`});
    return this.get(message.id);
  }

  #earlierCopy(agentId: string, {topic, requestId}: Letter): MessageRow | undefined {
    const [repeated] = requestId ? this.where('agent_id = ? AND request_id = ?', agentId, requestId) : [];
    return repeated ?? (topic ? this.waitingOn(agentId, topic) : undefined);
  }

  #add(agentId: string, {kind, sender, body, topic, requestId}: Letter): MessageRow {
    const id = newId();
    this.#store.transaction(() => {
      this.#store.insert('messages', {
        ...{id, agent_id: agentId, request_id: requestId ?? null, kind, topic: topic ?? null, sender},
        body: printable(body.replace(/\r\n?/g, '\n')),
        ...{status: 'queued', reason: 'waiting for its turn', settled: 0, fate_unknown: 0},
        created_at: new Date().toISOString(),
      });
      this.#announce(agentId);
    });
    return this.get(id);
  }

  get(id: string): MessageRow {
    const [message] = this.where('id = ?', id);
    if (!message) throw new Error(`The store has no message ${id}`);
    return message;
  }

  where(condition: string, ...values: string[]): MessageRow[] {
    return this.#store.all<MessageRow>(`SELECT * FROM messages WHERE ${condition} ORDER BY rowid`, ...values);
  }

  /** The only message of the agent's that may be sent. Steering passes all that is still queued. */
  head(agentId: string): MessageRow | undefined {
    const first = `SELECT rowid FROM messages WHERE agent_id = ? AND settled = 0
      ORDER BY status = 'queued', kind != 'steer', rowid LIMIT 1`;
    return this.where(`rowid = (${first})`, agentId)[0];
  }

  waitingOn(agentId: string, topic: string): MessageRow | undefined {
    return this.where('agent_id = ? AND settled = 0 AND topic = ?', agentId, topic)[0];
  }

  /** Whether a message that someone wrote has not reached the agent, or may not have. */
  hasUnread(agentId: string): boolean {
    const unread = "kind IN ('message', 'answer') AND (status IN ('queued', 'undelivered') OR fate_unknown)";
    return this.where(`agent_id = ? AND ${unread}`, agentId).length > 0;
  }

  latest(filter: {agentId?: string | undefined; project?: string | undefined; limit: number}): MessageRow[] {
    return this.where(
      `rowid IN (SELECT messages.rowid FROM messages JOIN agents ON agents.id = agent_id
       WHERE ? IN ('', agent_id) AND ? IN ('', project) ORDER BY messages.rowid DESC LIMIT ?)`,
      ...[filter.agentId ?? '', filter.project ?? '', String(filter.limit)],
    );
  }

  /** Records a step short of the last. */
  update({id, agent_id: agentId}: MessageRow, change: Partial<MessageRow>): void {
    this.#store.update('messages', id, change);
    this.#announce(agentId);
  }

  settle(message: MessageRow, {status, reason, fateUnknown}: Receipt): void {
    const what = `${message.kind === 'answer' ? 'an' : 'a'} ${message.kind} "${inBrief(message.body, 60)}"`;
    const agent = this.#agents.get(message.agent_id);
    this.#store.transaction(() => {
      this.update(message, {status, reason, settled: 1, fate_unknown: Number(fateUnknown ?? false)});
      if (status === 'undelivered') this.#agents.tell(agent, 'message.undelivered', `did not get ${what}: ${reason}`);
      else if (fateUnknown) this.#agents.tell(agent, 'message.unconfirmed', `may not have got ${what}: ${reason}`);
      else this.#agents.tell(agent, 'message.delivered', `got ${what}`);
    });
  }

  record(message: MessageRow, {brief = false} = {}): Message {
    const {id, agent_id, kind, sender, body, status, reason, created_at, sent_at} = message;
    return {
      ...{id, agent_id, agent_name: this.#agents.get(agent_id).name, kind, from: sender},
      body: brief ? body.slice(0, BRIEF_LENGTH) : body,
      ...{status, reason, fate_unknown: Boolean(message.fate_unknown), created_at, sent_at},
    };
  }

  isFull(agentId: string): boolean {
    const sql = 'SELECT count(*) AS length FROM messages WHERE agent_id = ? AND settled = 0';
    return (this.#store.get<{length: number}>(sql, agentId)?.length ?? 0) >= LONGEST_QUEUE;
  }

  #refuseIfFull(agentId: string): void {
    if (!this.isFull(agentId)) return;
    throw new Refusal(
      'message_queue_full',
      `${LONGEST_QUEUE} messages already wait for ${this.#agents.get(agentId).name}`,
      {
        guidance: `\`caco msg inbox ${agentId}\` says what they wait for.`,
      },
    );
  }

  #announce(agentId: string): void {
    this.#store.afterCommit(() => {
      if (this.head(agentId)) this.#waiting.add(agentId);
      else this.#waiting.delete(agentId);
      this.emit('changed', agentId);
    });
  }
}
