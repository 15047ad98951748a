import type {Logger} from 'pino';
import {isOnDemand} from '../../../daemon-client/pi-types.ts';
import type {Watcher} from '../activity/watcher.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {Lifecycle} from '../agents/lifecycle.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {Mailbox} from './mailbox.ts';

/** What follows a turn at once, such as an extension's own next prompt, finds the program still there. */
const LINGER_MS = 1000;

interface Needs {
  log: Logger;
  agents: AgentTable;
  lifecycle: Lifecycle;
  watcher: Watcher;
  mailbox: Mailbox;
}

/**
 * An on-demand agent runs only while it has a turn or a message. Everything that wakes one is a message, so the queue
 * alone decides, and a daemon that was killed has nothing to remember.
 */
export class Dormancy {
  readonly #needs: Needs;
  /** By agent: since when it has had nothing to do. */
  readonly #restingSince = new Map<string, number>();
  readonly #busy = new Set<string>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  tick = (): void => {
    for (const agent of this.#needs.agents.unfinished()) if (isOnDemand(agent.type)) this.#visit(agent);
  };

  noteMail = (id: string): void => {
    const agent = this.#needs.agents.get(id);
    if (isOnDemand(agent.type)) this.#visit(agent);
  };

  #visit(agent: AgentRow): void {
    const {lifecycle, mailbox} = this.#needs;
    const {id, state, intent} = agent;
    if (!this.#isResting(agent)) this.#restingSince.delete(id);
    else if (!this.#restingSince.has(id)) this.#restingSince.set(id, performance.now());

    const restedMs = performance.now() - (this.#restingSince.get(id) ?? Infinity);
    if (restedMs >= LINGER_MS) this.#once(id, () => this.#sleep(id));
    else if (state === 'dormant' && !intent && mailbox.addressees.has(id)) this.#once(id, () => lifecycle.wake(id));
  }

  /** One whose provider refuses or limits it stays, since the operator or the governor has yet to deal with that. */
  #isResting({id, state, intent, activity, diagnosis}: AgentRow): boolean {
    const isLive = (state === 'running' || state === 'recovering') && !intent;
    const isWell = diagnosis === 'healthy' || diagnosis === 'merge_conflict';
    return isLive && isWell && activity === 'idle' && !this.#needs.mailbox.addressees.has(id);
  }

  async #sleep(id: string): Promise<void> {
    const {agents, watcher, lifecycle} = this.#needs;
    const sight = await watcher.look(id);
    // Nothing is awaited from here on, so no message can slip in before the intent that holds it back.
    if (sight?.reading.screen === 'idle' && this.#isResting(agents.get(id))) lifecycle.sleep(id);
  }

  #once(id: string, work: () => Promise<void>): void {
    if (this.#busy.has(id)) return;
    this.#busy.add(id);
    work()
      .catch((err: unknown) => this.#needs.log.warn({err, agent: id}, 'an on-demand agent could not sleep or wake'))
      .finally(() => this.#busy.delete(id));
  }
}
