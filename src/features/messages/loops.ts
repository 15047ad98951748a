import {isRefusal, Refusal} from '../../../daemon-client/errors.ts';
import type {Loop} from '../../../daemon-client/records/message.ts';
import {isActive} from '../../../daemon-client/states.ts';
import type {Store} from '../../platform/store/store.ts';
import {isDue, secondsAfter} from '../../platform/time.ts';
import {newId, type AgentTable} from '../agents/agent-table.ts';
import type {Mailbox} from './mailbox.ts';

const UNIT_SECS: Record<string, number> = {s: 1, m: 60, h: 3600, d: 86_400};

/** Messages that are sent again and again. */
export class Loops {
  readonly #store: Store;
  readonly #agents: AgentTable;
  readonly #mailbox: Mailbox;
  #all: Loop[] | undefined;

  constructor(store: Store, agents: AgentTable, mailbox: Mailbox) {
    this.#store = store;
    this.#agents = agents;
    this.#mailbox = mailbox;
  }

  all(): Loop[] {
    return (this.#all ??= this.#store.all<Loop>('SELECT * FROM loops ORDER BY rowid'));
  }

  /** `interval` is a number and a unit, such as `10m`. The first message goes after one interval. */
  add(target: Pick<Loop, 'project' | 'agent_id'>, interval: string, body: string): Loop {
    const seconds = parseInt(interval) * (UNIT_SECS[interval.slice(-1).toLowerCase()] ?? 1);
    const loop = {id: newId(), ...target, body, interval_secs: seconds, next_at: secondsAfter(Date.now(), seconds)};
    this.#store.insert('loops', loop);
    this.#all = undefined;
    return loop;
  }

  find(prefix: string): Loop {
    const [loop, other] = this.all().filter(({id}) => id.startsWith(prefix));
    if (loop && !other) return loop;
    throw new Refusal('loop_not_found', `${other ? 'Several loops have' : 'No loop has'} an ID that starts ${prefix}`, {
      guidance: '`caco loop list` shows them.',
    });
  }

  remove({id}: Loop): void {
    this.#store.run('DELETE FROM loops WHERE id = ?', id);
    this.#all = undefined;
  }

  tick = (): void => {
    const now = Date.now();
    for (const loop of this.all().filter((each) => isDue(each.next_at, each.interval_secs, now))) {
      this.#all = undefined;
      this.#store.transaction(() => {
        this.#store.update('loops', loop.id, {next_at: secondsAfter(now, loop.interval_secs)});
        this.#fire(loop);
      });
    }
  };

  #fire(loop: Loop): void {
    if (loop.agent_id && this.#agents.get(loop.agent_id).state === 'discarded') return this.remove(loop);
    for (const {id, project, state, diagnosis} of this.#agents.unfinished()) {
      const isMeant = loop.agent_id ? id === loop.agent_id : project === loop.project;
      if (!isMeant || !(isActive(state) || state === 'dormant') || diagnosis === 'rate_limited') continue;
      try {
        this.#mailbox.post(id, {kind: 'loop', sender: 'caco', body: loop.body, topic: `loop ${loop.id}`});
      } catch (error) {
        // A full queue misses this round, as a waiting one does.
        if (!isRefusal(error, 'message_queue_full')) throw error;
      }
    }
  }
}
