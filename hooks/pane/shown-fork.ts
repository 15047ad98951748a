import {createStore} from 'zustand/vanilla';
import type {Agent, Fork} from '../../daemon-client/records/agent.ts';

/** The fork that each agent's Pane tab shows, by the agent's ID. Without one, it shows the first pane. */
export const shownForkStore = createStore<Record<string, number | undefined>>(() => ({}));

export function shownFork({id, forks}: Agent): Fork | undefined {
  return forks.find(({number}) => number === shownForkStore.getState()[id]);
}

/** The chosen fork has closed, and the first pane has taken its place on the screen. */
export function hasLostItsFork(agent: Agent): boolean {
  return shownForkStore.getState()[agent.id] !== undefined && !shownFork(agent);
}

export function showFork(agentId: string, number: number | undefined): void {
  shownForkStore.setState({[agentId]: number});
}
