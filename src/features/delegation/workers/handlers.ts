import type {Selector} from '../../agents/directory.ts';
import {checkStart} from '../../agents/order-handlers.ts';
import type {Caller, Handlers} from '../../feature.ts';
import type {Shared} from '../below.ts';
import {refuseIfChild} from '../children.ts';
import {hire} from './hire.ts';
import type {Parts} from './index.ts';
import {steeringRecord} from './records.ts';
import {steer} from './steer.ts';
import {END_YOUR_TURN} from './wording.ts';

/** Delegating, reading, steering and waiting. */
export function workerHandlers(needs: Shared & Parts): Handlers {
  const {agents, directory, starter, mailbox, missions, workers, traces, follower, waits, files, describe} = needs;

  async function orchestrator(selector: Selector, caller: Caller): Promise<string> {
    const id = await directory.find(selector, caller);
    refuseIfChild(agents.get(id));
    return id;
  }

  async function running(selector: Selector, caller: Caller): Promise<string> {
    const id = await orchestrator(selector, caller);
    missions.refuseUnlessOn(id);
    return id;
  }

  return {
    async 'agi.delegate'(order, {caller, requestId}) {
      checkStart({}, needs);
      const parentId = await orchestrator(order, caller);
      // The daemon that took this order may have died before it could answer.
      const [earlier] = requestId ? agents.where('request_id = ? AND parent_id = ?', requestId, parentId) : [];
      const id = earlier?.id ?? (await hire(needs, parentId, order, requestId));
      starter.admitQueue();

      const worker = workers.get(id);
      const wait = worker.phase === 'active' ? waits.forWorker(worker) : undefined;
      return {
        ...describe(id),
        ...(wait ?? {waiting_for: `worker ${worker.name}`, seconds: 0, next: END_YOUR_TURN}),
        warnings: JSON.parse(worker.warnings) as string[],
      };
    },

    'agi.workers': async (selector, {caller}) =>
      workers.of(await orchestrator(selector, caller)).map(({id}) => describe(id)),

    async 'agi.worker'({name, ...selector}, {caller}) {
      const {id, report} = workers.choose(await orchestrator(selector, caller), name);
      const latest = mailbox.where("agent_id = ? AND kind = 'steer'", id).at(-1);
      return {...describe(id), steering: latest ? steeringRecord(latest) : null, report};
    },

    async 'agi.trace'({name, after, limit, ...selector}, {caller}) {
      const worker = workers.choose(await orchestrator(selector, caller), name);
      const lines = after === undefined ? traces.tail(worker.id, limit) : traces.from(worker.id, after, limit);
      return {name: worker.name, lines: lines.map(({seq, text}) => ({seq, text}))};
    },

    async 'agi.steer'(order, call) {
      const worker = workers.choose(await orchestrator(order, call.caller), order.name);
      const steering = await steer(needs, worker, order, call);
      follower.follow(worker.id);
      files.write(worker.id);
      return {name: worker.name, ...steering};
    },

    'wait-for-agent': async (selector, {caller}) => waits.sleep(await running(selector, caller), {until: 'worker'}),

    'agi.sleep': async (order, {caller}) => waits.sleep(await running(order, caller), order),
  };
}
