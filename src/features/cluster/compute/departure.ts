import type {Input} from '../../../../daemon-client/catalog/index.ts';
import {isRefusal} from '../../../../daemon-client/errors.ts';
import {orderOf} from '../../agents/lineage/successor-order.ts';
import type {Shared} from '../below.ts';
import {heritageOf} from '../placement/handoff.ts';
import type {MachineRow, MachineTable} from './machine-table.ts';

const BRIEF =
  'You have worked on this before, on a machine that is gone, and so is that conversation. ' +
  'Your commits and files are in this checkout. Look at them first, and carry on.';

type Needs = Pick<Shared, 'stateFolder' | 'config' | 'agents' | 'checkouts' | 'mailbox' | 'peers'> & {
  machines: MachineTable;
};

/** Starts the agent on its machine, under its own ID and with the work that it has. A repeat starts no twin. */
export async function depart(machine: MachineRow, needs: Needs): Promise<void> {
  const {stateFolder, config, agents, checkouts, machines, peers} = needs;
  const agent = agents.get(machine.agent_id);
  const {restore_point: work, last_checkpoint: last} = checkouts.get(agent.checkout_id);
  const checkpoint = last ? await checkouts.current(agent.checkout_id) : work;
  const checkout = checkouts.get(agent.checkout_id);
  // The operator's environment stays here.
  const {environment, compute, node, label, ...asked} = orderOf(stateFolder, agent, checkout);
  const brief = (last ? null : agent.brief) ?? BRIEF;
  const order = {
    ...{...asked, id: agent.id, name: agent.name, async: true, placement_reason: 'operator_preferred'},
    machine: machines.record({...machine, problem: null}),
    heritage: checkpoint ? heritageOf(config.current.node, checkout, checkpoint, brief) : undefined,
  };
  await peers.client(machine.id).call('agent.new', order as Input<'agent.new'>, machine.id);
}

/** What was sent to the agent while its machine was being made follows it there. */
export async function forwardMail(machine: MachineRow, needs: Needs): Promise<void> {
  const {mailbox, peers} = needs;
  for (let message = mailbox.head(machine.agent_id); message; message = mailbox.head(machine.agent_id)) {
    const {id, agent_id: agent, body} = message;
    try {
      await peers.client(machine.id).call('msg.send', {agent, body}, id);
      mailbox.update(message, {status: 'sent', reason: `passed on to ${machine.id}`, settled: 1});
    } catch (error) {
      if (!isRefusal(error) || error.body.retryable) throw error;
      mailbox.settle(message, {status: 'undelivered', reason: error.message});
    }
  }
}
