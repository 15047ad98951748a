import type {Delegation} from '../../../../daemon-client/records/child.ts';
import type {Steering, Worker} from '../../../../daemon-client/records/worker.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {MessageRow} from '../../messages/mailbox.ts';
import type {TraceLine} from './trace.ts';
import {QUESTION} from './verdict.ts';
import type {WorkerRow} from './workers.ts';

export function workerRecord(worker: WorkerRow, agent: AgentRow, last: TraceLine | undefined): Worker {
  const {name, phase, attention} = worker;
  const whileActive = attention ? 'attention' : agent.state === 'pending' ? 'queued' : 'running';
  return {
    ...{name, agent_id: agent.id, profile: agent.profile},
    state: phase === 'active' ? whileActive : phase,
    reason: worker.reason ?? attention ?? agent.reason,
    ...{activity: last?.text ?? '', seq: last?.seq ?? 0},
  };
}

export function steeringRecord({id, body, status, reason}: MessageRow): Steering {
  return {id, text: body, acknowledged: status === 'accepted', reason};
}

export function delegationRecord(worker: WorkerRow, {failure_cause: cause}: AgentRow): Delegation {
  const question = worker.attention?.startsWith(QUESTION) ? worker.attention.slice(QUESTION.length) : null;
  const outcomes: Record<WorkerRow['phase'], Delegation['outcome']> = {
    active: question ? 'blocked' : null,
    paused: null,
    done: 'done',
    failed: cause ? 'failed' : 'no_result',
    stopped: 'no_result',
  };
  return {
    ...{policy: 'agi', label: worker.name, outcome: outcomes[worker.phase], verdict: null, question},
    findings: JSON.parse(worker.warnings) as string[],
    ...{keep_alive: false, deadline: null, taken: true, settled_at: worker.settled_at},
  };
}
