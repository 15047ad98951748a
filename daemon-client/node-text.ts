import type {Agent} from './records/agent.ts';
import type {Member} from './records/node.ts';
import {age} from './text.ts';

/** For an agent whose node is out of reach: what is known of it, and how old that is. */
export function lastHeard({unreachable_since: since, node, state}: Agent, now: number): string | undefined {
  return since ? `${node} is unreachable; it was ${state} ${age(since, now)} ago` : undefined;
}

export function placesText({agents, max_agents: most}: Member): string {
  return most === null ? String(agents) : `${agents} of ${most}`;
}

export function loadText({load, cores}: Member): string {
  return `${load.toFixed(1)} of ${cores}`;
}

export function memoryText({free_memory_mb: free, memory_mb: all}: Member): string {
  return `${(free / 1024).toFixed(1)} of ${Math.round(all / 1024)} GB`;
}

/** Why it is blocked, and how it has drifted. */
export function remarksOn({reasons, drift, unreachable_since: since}: Member, now: number): string[] {
  return [
    ...reasons,
    ...(since ? [`last heard ${age(since, now)} ago`] : []),
    ...drift.map((text) => `drift: ${text}`),
  ];
}
