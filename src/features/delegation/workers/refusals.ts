import {Refusal} from '../../../../daemon-client/errors.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {Directory} from '../../agents/directory.ts';
import {guarded, type Refused} from '../../agents/guarded-handlers.ts';
import {isEnding, sharesCheckout, type AgentRow} from '../../agents/rows.ts';
import type {Handlers} from '../../feature.ts';
import {childrenOf} from '../children.ts';

const INSTEAD = 'Do that to its orchestrator, whose checkout it works in.';

/** These read or move the checkout as a whole. */
const ON_THE_CHECKOUT: Refused = {
  'agent.complete': ['landed', INSTEAD],
  'agent.reintegrate': ['landed', INSTEAD],
  'compare.land': ['landed', INSTEAD],
  'agent.rebase': ['rebased', INSTEAD],
  'agent.recreate': ['recreated', INSTEAD],
  'agent.wip-handoff': ['handed off', INSTEAD],
};

const ON_A_WORKER: Refused = {
  ...ON_THE_CHECKOUT,
  'landing.plan': ['landed', INSTEAD],
  'decision-point.rewind': ['rewound', INSTEAD],
  'agent.fork': ['forked', 'One worker runs at a time. `caco agi steer` gives it an instruction.'],
  'agent.refresh': ['refreshed', 'Delegate to a new name, which reads its profile afresh.'],
  'agent.resume': ['resumed by itself', '`caco agi control ORCHESTRATOR --action resume --name NAME` resumes it.'],
};

/** Keeps a checkout that an orchestrator shares with its workers in the orchestrator's hands. */
export function sparingWorkers(handlers: Handlers, agents: AgentTable, directory: Directory): Handlers {
  function refuseIfWorker(agent: AgentRow, done: string, guidance: string): void {
    const needsNoLaunch = !hasEnded(agent.state) && agent.state !== 'retrying';
    if (!sharesCheckout(agent) || (done === ON_A_WORKER['agent.resume']?.[0] && needsNoLaunch)) return;
    throw new Refusal('checkout_shared', `${agent.name} is a worker, and cannot be ${done}`, {guidance});
  }

  function refuseIfAtWork({id, name}: AgentRow, done: string): void {
    const worker = childrenOf(agents, id, 'agi').find((child) => !hasEnded(child.state) && !isEnding(child));
    if (!worker) return;
    throw new Refusal('worker_active', `${name} cannot be ${done} while ${worker.name} works in its checkout`, {
      guidance: `Wait for it, or run \`caco agi control ${id} --action interrupt\`.`,
    });
  }

  const kind = "child_policy = 'agi'";
  const inner = guarded(handlers, agents, directory, {refused: ON_THE_CHECKOUT, kind, refuse: refuseIfAtWork});
  return guarded(inner, agents, directory, {refused: ON_A_WORKER, kind, refuse: refuseIfWorker});
}
