import {setTimeout as delay} from 'node:timers/promises';
import type {Logger} from 'pino';
import {failpoint} from '../../platform/process/failpoint.ts';
import type {Judgement} from '../activity/judge.ts';
import type {Watcher} from '../activity/watcher.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {AgentRow} from '../agents/rows.ts';
import {unlessHostError} from '../agents/run-output.ts';
import type {Mailbox, MessageRow, Receipt} from './mailbox.ts';
import {isInTurn, obstacleInActivity, obstacleInSender, obstacleInState} from './readiness.ts';
import {idsInPrompt, type Delivery, type Obstacle, type Route} from './route.ts';

/** How long a message may go unconfirmed while its agent is free to take it. */
const PATIENCE_MS = 15_000;
/** After a step, the agent's screen is watched closely for a moment. */
const CLOSE_WATCH = {forMs: 1000, everyMs: 40};

interface Needs {
  log: Logger;
  agents: AgentTable;
  watcher: Watcher;
  mailbox: Mailbox;
  routeOf: (agent: AgentRow) => Route;
}

/** Delivers each agent's messages one at a time. What may have arrived is never sent again. */
export class Courier {
  readonly #needs: Needs;
  readonly #busy = new Set<string>();
  /** By agent: when its first message last moved on, or last could not be expected to. */
  readonly #clocks = new Map<string, {message: string; since: number}>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Does whatever can be done now for the agent's messages. */
  visit = (id: string): void => {
    if (this.#busy.has(id) || !this.#needs.mailbox.addressees.has(id)) return;
    // A driven agent gets its messages with the prompt of its next turn.
    if (this.#needs.agents.get(id).driver) return;
    this.#busy.add(id);
    this.#work(id)
      .catch(unlessHostError)
      .catch((err: unknown) => this.#needs.log.error({err, agent: id}, 'a message could not be handled'))
      .finally(() => this.#busy.delete(id));
  };

  /** The agent's CLI has taken a prompt. That settles a message, even one whose fate was given up as unknown. */
  hearPrompt = (id: string, prompt: string): void => {
    const {mailbox} = this.#needs;
    for (const messageId of idsInPrompt(prompt)) {
      const [message] = mailbox.where("id = ? AND agent_id = ? AND status = 'sent'", messageId, id);
      const delivery = message && this.#deliveryOf(message);
      if (delivery) this.#settle(delivery, {status: 'accepted', reason: 'its CLI took it as a prompt'});
    }
  };

  async #work(id: string): Promise<void> {
    // A caller may be inside a transaction, which has committed once this goes on.
    await Promise.resolve();
    const {mailbox} = this.#needs;
    for (let message = mailbox.head(id); message; message = mailbox.head(id)) {
      const delivery = this.#deliveryOf(message);
      const goesOn = await (message.status === 'queued' ? this.#send(delivery) : this.#follow(delivery));
      if (!goesOn) return;
    }
    this.#clocks.delete(id);
  }

  /** Each step resolves to whether another may follow at once. */
  async #send(delivery: Delivery): Promise<boolean> {
    const {agents, watcher, mailbox, routeOf} = this.#needs;
    const {agent, run, message} = delivery;
    const route = routeOf(agent);
    const inTurn = (judgement: Judgement | undefined) =>
      route.goesMidTurn?.(delivery) && isInTurn(judgement) ? undefined : obstacleInActivity(agent, judgement);
    const early = obstacleInSender(agent, message) ?? obstacleInState(agent) ?? inTurn(watcher.judgementOf(agent.id));
    if (early) return this.#hold(delivery, early);

    const sight = await watcher.look(agent.id);
    const obstacle = inTurn(sight?.judgement) ?? (sight && (await route.obstacle(delivery, sight)));
    if (obstacle || !sight) return this.#hold(delivery, obstacle ?? {wait: 'its terminal does not answer'});

    await route.prepare(delivery);
    failpoint('message.prepared');
    const current = agents.get(agent.id);
    if (mailbox.get(message.id).settled || current.run_id !== run.id || obstacleInState(current)) {
      await route.clear(delivery);
      return true;
    }
    // Stored first, so that the next daemon asks the route how far it got instead of sending it afresh.
    mailbox.update(message, {status: 'sent', reason: 'on its way', run_id: run.id, sent_at: new Date().toISOString()});
    failpoint('message.marked');
    await route.begin(delivery, sight);
    failpoint('message.begun');
    this.#restartClock(message);
    return true;
  }

  async #follow(delivery: Delivery): Promise<boolean> {
    const {watcher, mailbox, routeOf} = this.#needs;
    const {agent, run, message} = delivery;
    const route = routeOf(agent);
    const progress = await route.progress(delivery).catch((error: unknown) => {
      // The route's record has gone with the server.
      if (run.phase === 'ended') return unlessHostError(error);
      throw error;
    });
    if (mailbox.get(message.id).settled) return true;
    if (progress === 'untouched') {
      mailbox.update(message, {status: 'queued', reason: 'waiting for its turn', run_id: null, sent_at: null});
      await route.clear(delivery);
      return true;
    }
    if (run.phase === 'ended') return this.#giveUp(delivery, 'its run ended before it confirmed');

    const sight = obstacleInState(agent) ? undefined : await watcher.look(agent.id);
    if (mailbox.get(message.id).settled) return true;
    if (sight && progress === 'begun' && (await route.finish(delivery, sight))) return this.#restartClock(message);

    const receipt = sight && progress === 'handed_over' ? route.receipt(delivery, sight) : undefined;
    if (receipt) return this.#settle(delivery, receipt);
    if (!sight?.judgement.hasEndedTurn) return !this.#restartClock(message);

    const waitedMs = this.#waitedMs(message);
    if (waitedMs > PATIENCE_MS) return this.#giveUp(delivery, 'it was handed over, and never confirmed');
    return waitedMs < CLOSE_WATCH.forMs && delay(CLOSE_WATCH.everyMs, true);
  }

  #hold(delivery: Delivery, obstacle: Obstacle): boolean {
    const {mailbox} = this.#needs;
    const {status, reason} = mailbox.get(delivery.message.id);
    if (status !== 'queued') return true;
    if ('refuse' in obstacle) return this.#settle(delivery, {status: 'undelivered', reason: obstacle.refuse});
    if (reason !== obstacle.wait) mailbox.update(delivery.message, {reason: obstacle.wait});
    return false;
  }

  #giveUp(delivery: Delivery, why: string): true {
    return this.#settle(delivery, {status: 'sent', fateUnknown: true, reason: `${why}, so its fate is unknown`});
  }

  #settle(delivery: Delivery, receipt: Receipt): true {
    const {mailbox, routeOf, log} = this.#needs;
    failpoint('message.received');
    mailbox.settle(delivery.message, receipt);
    // Until the receipt has committed, the route's record is all that keeps the message from going twice.
    queueMicrotask(() => {
      if (!mailbox.get(delivery.message.id).settled) return;
      routeOf(delivery.agent)
        .clear(delivery)
        .catch(unlessHostError)
        .catch((err: unknown) => log.warn({err}, 'what a message left behind could not be cleared'));
    });
    return true;
  }

  #deliveryOf(message: MessageRow): Delivery {
    const {agents} = this.#needs;
    const [sentTo] = message.run_id ? agents.runsWhere('id = ?', message.run_id) : [];
    return {message, agent: agents.get(message.agent_id), run: sentTo ?? agents.runOf(message.agent_id)};
  }

  #restartClock({id, agent_id: agentId}: MessageRow): true {
    this.#clocks.set(agentId, {message: id, since: performance.now()});
    return true;
  }

  #waitedMs(message: MessageRow): number {
    if (this.#clocks.get(message.agent_id)?.message !== message.id) this.#restartClock(message);
    return performance.now() - (this.#clocks.get(message.agent_id)?.since ?? 0);
  }
}
