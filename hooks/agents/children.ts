import type {Agent} from '../../daemon-client/records/agent.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {totalCost, type Cost} from '../../daemon-client/usage-text.ts';
import {fleetStore} from '../stores/fleet.ts';
import {childrenByParent} from './families.ts';

let known: {agents: ReadonlyMap<string, Agent>; byParent: Map<string, Agent[]>} | undefined;

/** All of them, listed or not, oldest first. */
export function childrenOf({id}: Agent): readonly Agent[] {
  const {agents} = fleetStore.getState();
  if (known?.agents !== agents) known = {agents, byParent: childrenByParent(agents.values())};
  return known.byParent.get(id) ?? [];
}

/** Those of the herd, which work beside it, that have not ended. */
export function openChildrenOf(agent: Agent): Agent[] {
  return childrenOf(agent).filter(({delegation, state}) => delegation?.policy === 'herd' && !hasEnded(state));
}

/** Its own and its children's. What a discarded child spent still counts. */
export function rolledUpCost(agent: Agent): Cost | undefined {
  return totalCost([agent, ...childrenOf(agent)].map(({usage}) => usage));
}
