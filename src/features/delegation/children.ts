import type {ChildPolicy} from '../../../daemon-client/records/child.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {AgentRow} from '../agents/rows.ts';
import {isBeyondReach} from '../messages/readiness.ts';

export function childrenOf(agents: AgentTable, parentId: string, policy: ChildPolicy): AgentRow[] {
  return agents.where('parent_id = ? AND child_policy = ?', parentId, policy);
}

export function hasLostParent(agents: AgentTable, {parent_id: parentId}: AgentRow): boolean {
  return parentId !== null && isBeyondReach(agents.get(parentId));
}

/** Delegation is one level deep. */
export function refuseIfChild({name, child_policy: policy}: AgentRow): void {
  if (policy === null) return;
  throw new Refusal('delegation_nested', `${name} was delegated its task, and cannot delegate`, {
    guidance: 'Do the work yourself, or say in your report what is left.',
  });
}
