import {setTimeout as delay} from 'node:timers/promises';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Agent} from '../../../../daemon-client/records/agent.ts';
import {LOCAL_COMPUTE} from '../../../../daemon-client/records/compute.ts';
import type {Succession} from '../../../../daemon-client/records/decision-point.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {checkStart} from '../../agents/order-handlers.ts';
import type {Handlers} from '../../feature.ts';
import type {Shared} from '../below.ts';
import type {Admitter} from './admitter.ts';
import type {MachineTable} from './machine-table.ts';
import type {Provisioner} from './provisioner.ts';

const POLL_MS = 50;
/** As for an ordinary agent, a start that is merely slow is answered. */
const PATIENCE_MS = 60_000;

type Needs = Shared & {machines: MachineTable; admitter: Admitter; provisioner: Provisioner};

export function computeHandlers(needs: Needs): Handlers {
  const {agents, directory, machines, peers, admitter, provisioner, handlers} = needs;

  /** The machine's own record, for as long as it has the agent. */
  function describe(id: string): Agent {
    const abroad = agents.get(id).away ? peers.find(String(machines.latestOf(id)?.id)) : undefined;
    return abroad?.mirror.agents.get(id) ?? directory.describe(id);
  }

  async function untilStarted(queued: Agent): Promise<Agent> {
    const hasMachine = () => machines.open().some(({agent_id: id, type}) => id === queued.id && type === 'command');
    const deadline = performance.now() + PATIENCE_MS;
    const isStarting = () => ['pending', 'starting'].includes(describe(queued.id).state);
    while (hasMachine() && isStarting() && performance.now() < deadline) await delay(POLL_MS);

    const agent = describe(queued.id);
    if (agent.state !== 'failed' || agent.failure_cause === 'provider_runtime_exited') return agent;
    throw new Refusal('agent_start_failed', `${agent.name} failed to start: ${agent.reason}`, {
      guidance: `\`caco agent resume ${agent.id}\` tries again, and \`caco agent logs ${agent.id} --bootstrap\` shows the steps.`,
      agent,
    });
  }

  async function afterStart(mode: {sync?: boolean | undefined; async?: boolean | undefined}, answer: unknown) {
    const agent = (await answer) as Agent;
    const isLeaving = agents.get(agent.id).compute !== null && !hasEnded(agent.state);
    return isLeaving && checkStart(mode, needs) ? untilStarted(agent) : agent;
  }

  return {
    'agent.new': (order, call) => afterStart(order, handlers['agent.new']?.(order, call)),
    'agent.resume': (order, call) => afterStart(order, handlers['agent.resume']?.(order, call)),

    async 'agent.wip-handoff'(order, call) {
      const compute = order.compute && (admitter.resolve(order.compute) ?? LOCAL_COMPUTE);
      return (await handlers['agent.wip-handoff']?.({...order, compute}, call)) as Succession;
    },

    'compute.list': ({all}) => (all ? machines.where('TRUE') : machines.open()).map((one) => machines.record(one)),

    async 'compute.destroy'({machine: text, force}) {
      const {id: name, phase, ending, is_forced: isForced} = machines.find(text);
      if (phase !== 'gone') {
        const order = {ending: ending ?? 'by `caco compute destroy`', is_forced: force ? 1 : isForced};
        machines.update(name, order);
        await provisioner.step(name);
      }
      const machine = machines.record(machines.get(name));
      if (machine.phase === 'gone') return machine;
      const next = machine.phase === 'destroying' ? 'Correct that in config.yaml' : 'Add --force to lose that work';
      throw new Refusal(
        'machine_kept',
        `${name} is not destroyed yet: ${machine.problem ?? 'a landing is under way'}`,
        {
          guidance: `Caco keeps trying.${machine.problem ? ` ${next}.` : ''}`,
          machine,
        },
      );
    },
  };
}
