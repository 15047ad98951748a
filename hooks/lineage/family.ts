import type {Agent} from '../../daemon-client/records/agent.ts';
import {namesSuccessor, type LineageRecord} from '../../daemon-client/records/lineage.ts';
import {totalCost, type Cost} from '../../daemon-client/usage-text.ts';

/** One agent in the tree of its relatives. */
export interface Member {
  agent: Agent;
  origin: LineageRecord | undefined;
  /** The lines of the tree before its own row, and before the rows beneath that. */
  branch: string;
  trunk: string;
  /** Its own and that of its descendants, if it has any and one of them has used a model. */
  rolledUp: Cost | undefined;
}

/** Deeper generations are drawn at this depth, since an agent that restarts `always` may have thousands. */
const DEEPEST = 6;

export function originOf({id, lineage}: Agent): LineageRecord | undefined {
  return lineage.find((record) => record.to_agent_id === id && namesSuccessor(record));
}

/** Every agent that shares this one's first ancestor, each before its successors. */
export function familyOf(agents: ReadonlyMap<string, Agent>, agent: Agent): Member[] {
  const predecessorOf = (one: Agent) => agents.get(originOf(one)?.from_agent_id ?? '');
  const successors = new Map<Agent, Agent[]>();
  for (const one of agents.values()) {
    const earlier = predecessorOf(one);
    if (earlier) successors.set(earlier, [...(successors.get(earlier) ?? []), one]);
  }
  let founder = agent;
  for (let earlier = predecessorOf(agent); earlier; earlier = predecessorOf(earlier)) founder = earlier;

  const members: Member[] = [];
  const waiting = [{agent: founder, branch: '', indent: ''}];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const {branch, indent} = next;
    const heirs = successors.get(next.agent) ?? [];
    const trunk = indent + (heirs.length > 0 ? '│ ' : '  ');
    members.push({agent: next.agent, origin: originOf(next.agent), branch, trunk, rolledUp: undefined});

    const stem = indent.slice(0, 2 * (DEEPEST - 1));
    const newestFirst = heirs.toSorted((one, other) => other.created_at.localeCompare(one.created_at));
    newestFirst.forEach((heir, index) => {
      waiting.push({agent: heir, branch: stem + (index ? '├─' : '└─'), indent: stem + (index ? '│ ' : '  ')});
    });
  }

  const totals = new Map<Agent, Cost | undefined>();
  for (const member of members.toReversed()) {
    const heirs = successors.get(member.agent) ?? [];
    const total = totalCost([member.agent.usage, ...heirs.map((heir) => totals.get(heir))]);
    totals.set(member.agent, total);
    if (heirs.length > 0) member.rolledUp = total;
  }
  return members;
}
