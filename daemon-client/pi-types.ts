import type {AgentType} from './records/agent.ts';

/** These hold no process between turns. */
const ON_DEMAND: readonly AgentType[] = ['pi-on-demand', 'pico-on-demand', 'pi-daemon'];

/** Whether the type runs pi, in one way or another. */
export function isPi(type: AgentType): boolean {
  return type === 'pi' || type === 'pi-paratenic' || isHeadless(type);
}

/** Whether the type runs with no pane, and is shown as a conversation. */
export function isHeadless(type: AgentType): boolean {
  return type === 'pico' || isOnDemand(type);
}

export function isOnDemand(type: AgentType): boolean {
  return ON_DEMAND.includes(type);
}
