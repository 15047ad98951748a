import {needsYou} from '../agents/groups.ts';
import {fleetStore} from '../stores/fleet.ts';
import {surroundings} from '../stores/surroundings.ts';

/** A burst of prompts rings once. */
const BELL_GAP_MS = 1000;

/** Rings the terminal's bell for news, and keeps the number of agents in need in its title. */
export function followAlerts(): void {
  let rungAt = -Infinity;
  fleetStore.subscribe(({node, agents, feed}, before) => {
    if (!node) return;
    const {events, bell, title} = node.notify;
    if (agents !== before.agents || node !== before.node) {
      const inNeed = title ? [...agents.values()].filter((agent) => needsYou(agent) && !agent.muted).length : 0;
      surroundings.setTitle(inNeed > 0 ? `(${inNeed}) Caco` : undefined);
    }

    const heard = before.feed.at(-1)?.seq;
    if (!bell || feed === before.feed || heard === undefined || performance.now() - rungAt < BELL_GAP_MS) return;
    const news = feed.slice(feed.findLastIndex(({seq}) => seq <= heard) + 1);
    if (!news.some(({kind, agent_id: id}) => events.includes(kind) && !agents.get(id ?? '')?.muted)) return;
    rungAt = performance.now();
    surroundings.ring();
  });
}
