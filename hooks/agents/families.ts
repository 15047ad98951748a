import type {Agent} from '../../daemon-client/records/agent.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {groupOf, groups, isReadyToReview, needsYou, type Group} from './groups.ts';

/** What the operator has made of a parent's children. Left alone, only those that ended long ago are folded. */
export type Fold = 'open' | 'folded';

/** An agent and the children that are listed under it. Most agents have none. */
export interface Family {
  head: Agent;
  /** Oldest first. */
  children: Agent[];
  /** That of the member who is most pressing, folded or not. */
  group: Group;
  /** When its longest wait for the operator began, or else when its head was started. */
  since: string;
}

const ENDED_SHOWN = 3;

const isAtWork = ({state, delegation}: Agent) => !hasEnded(state) && (delegation?.outcome ?? 'blocked') === 'blocked';

/** By the ID of their parent, oldest first. */
export function childrenByParent(agents: Iterable<Agent>): Map<string, Agent[]> {
  const byParent = new Map<string, Agent[]>();
  for (const agent of agents) {
    if (agent.parent === null) continue;
    const siblings = byParent.get(agent.parent);
    if (siblings) siblings.push(agent);
    else byParent.set(agent.parent, [agent]);
  }
  for (const children of byParent.values())
    children.sort((one, other) => one.created_at.localeCompare(other.created_at));
  return byParent;
}

/** A child whose parent is not among these stands by itself. */
export function familiesOf(agents: readonly Agent[]): Family[] {
  const parents = new Set(agents.flatMap(({id, parent}) => (parent === null ? id : [])));
  const byParent = childrenByParent(agents);
  return agents
    .filter(({parent}) => parent === null || !parents.has(parent))
    .map((head) => {
      const children = (parents.has(head.id) && byParent.get(head.id)) || [];
      const members = [head, ...children];
      const [longestWait] = members.flatMap((member) => (needsYou(member) ? member.state_since : [])).sort();
      const group = groupOfFamily(head, children);
      return {head, children, group, since: longestWait ?? head.created_at};
    });
}

/** While a child is at work, the family has nothing ready for review. */
function groupOfFamily(head: Agent, children: readonly Agent[]): Group {
  const atWork = children.filter(isAtWork);
  const others = [head, ...children].filter((one) => atWork.length === 0 || needsYou(one) || !isReadyToReview(one));
  return [...atWork, ...others].map(groupOf).reduce((one, other) => (rankOf(other) < rankOf(one) ? other : one));
}

export function rankOf(group: Group): number {
  return groups.indexOf(group);
}

/** No fold hides a child that needs the operator, nor the one that is spared. */
export function unfolded(children: readonly Agent[], fold: Fold | undefined, sparedId?: string): readonly Agent[] {
  if (fold === 'open') return children;
  const ended = children.filter(({state}) => hasEnded(state));
  const latest = ended.sort((one, other) => one.state_since.localeCompare(other.state_since)).slice(-ENDED_SHOWN);
  const isRecent = (child: Agent) => !hasEnded(child.state) || latest.includes(child);
  return children.filter((child) => needsYou(child) || child.id === sparedId || (!fold && isRecent(child)));
}
