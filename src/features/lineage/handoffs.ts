import {readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {messageOf, Refusal} from '../../../daemon-client/errors.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import {writeFile} from '../../platform/files/write-file.ts';
import {findProgram} from '../../platform/process/find-program.ts';
import {KeyedQueue} from '../../platform/process/keyed-queue.ts';
import {runtimes} from '../../platform/runtimes/index.ts';
import type {Store} from '../../platform/store/store.ts';
import {agentFiles} from '../agents/agent-files.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {Lifecycle} from '../agents/lifecycle.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import type {DecisionPoints} from './decision-points.ts';
import {leftBehind, refuseIfMidway} from './left-behind.ts';
import {HANDOFF} from './points.ts';
import type {Outcome, Planned, Successors, Wanted} from './successors.ts';

interface Needs {
  stateFolder: string;
  store: Store;
  agents: AgentTable;
  checkouts: Checkouts;
  lifecycle: Lifecycle;
  points: DecisionPoints;
  successors: Successors;
}

interface Order {
  wanted: Wanted;
  stops: boolean;
}

/**
 * Stops an agent, and then starts its successor. A row in `handoffs` stands from before the one until the other is
 * stored, so that no dying daemon leaves the work with neither.
 */
export class Handoffs {
  readonly #needs: Needs;
  readonly #turns = new KeyedQueue();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  handOff(id: string, wanted: Wanted): Promise<Outcome> {
    const {store, agents, checkouts, successors} = this.#needs;
    return this.#turns.run(id, async () => {
      // This may be the repeat of an order that was being finished while it waited.
      const earlier = successors.earlierOutcome(wanted.requestId);
      if (earlier) return earlier;

      // A successor that cannot be is refused before anything is stopped.
      const planned = await successors.plan(id, wanted);
      const order = {wanted, stops: !wanted.keep_running && !hasEnded(agents.get(id).state)};
      refuseIfMidway(agents.get(id), checkouts.get(agents.get(id).checkout_id));
      if (order.stops) refuseIfNotInstalled(planned);
      if (wanted.dry_run) return successors.previewHandoff(id, planned, wanted, order.stops);

      writeFile(this.#orderFile(id), JSON.stringify(order), {flush: true});
      store.insert('handoffs', {id});
      return this.#carryOut(id, order, planned).finally(() => this.#forget(id));
    });
  }

  /** Finishes those that an earlier daemon began. */
  async recover(): Promise<void> {
    const {store, agents, successors} = this.#needs;
    const finish = async (id: string) => {
      try {
        const order = JSON.parse(readFileSync(this.#orderFile(id), 'utf8')) as Order;
        await this.#carryOut(id, order, await successors.plan(id, order.wanted));
      } catch (error) {
        agents.warn(id, `Its handoff could not be finished, and its work is still here: ${messageOf(error)}`);
      }
      this.#forget(id);
    };
    const begun = store.all<{id: string}>('SELECT id FROM handoffs');
    await Promise.all(begun.map(({id}) => this.#turns.run(id, () => finish(id))));
  }

  async #carryOut(id: string, {wanted, stops}: Order, planned: Planned): Promise<Outcome> {
    const {store, agents, checkouts, lifecycle, points, successors} = this.#needs;
    // It stops first, so that it writes nothing after the checkpoint.
    if (!wanted.keep_running) await lifecycle.end(id, 'stop', {reason: 'for a handoff'});
    const point = await points.capture(agents.get(id), HANDOFF);
    const warning = await leftBehind(checkouts.get(agents.get(id).checkout_id));

    return successors.succeed(id, point, planned, wanted, {
      isRewind: false,
      stops,
      whenStored(successor) {
        store.run('DELETE FROM handoffs WHERE id = ?', id);
        if (warning) agents.warn(successor, warning);
        if (stops && agents.get(id).state === 'stopped') {
          agents.changeState(id, 'stopped', `it has handed its work to ${agents.get(successor).name}`);
        }
      },
    });
  }

  #forget(id: string): void {
    this.#needs.store.run('DELETE FROM handoffs WHERE id = ?', id);
    rmSync(this.#orderFile(id), {force: true});
  }

  /** An order holds the operator's keys, so it stays out of the store. */
  #orderFile(id: string): string {
    const {stateFolder, agents} = this.#needs;
    return join(agentFiles(stateFolder, agents.get(id)).folder, 'handoff.json');
  }
}

function refuseIfNotInstalled({order, plan}: Planned): void {
  const {program, title} = runtimes[plan.type];
  if (!program || findProgram(program.name, {...order.environment, ...order.env})) return;
  throw new Refusal('runtime_not_found', `${title} is not on your PATH, so nothing was stopped`, {
    guidance: `Install it with \`${program.install}\`. If the checkout's bootstrap brings it, add --keep-running.`,
  });
}
