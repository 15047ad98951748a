const FIRST_PORT = 20_000;
const PORTS_EACH = 10;

export interface Ceilings {
  node: number | undefined;
  project: (name: string) => number | undefined;
}

export type Admission = {admitted: true} | {admitted: false; reason: string};

/**
 * Decides, in order, which queued agents may start. An agent of a full project does not hold up the others.
 * `live` and `queue` name the project of each agent.
 */
export function admit(live: readonly string[], queue: readonly string[], ceilings: Ceilings): Admission[] {
  const counts = new Map<string, number>();
  for (const project of live) counts.set(project, (counts.get(project) ?? 0) + 1);
  let total = live.length;

  return queue.map((project) => {
    const ceiling = ceilings.project(project);
    const count = counts.get(project) ?? 0;
    if (ceiling !== undefined && count >= ceiling) {
      return {admitted: false, reason: `waiting for a place: ${project} has max_agents ${ceiling}`};
    }
    if (ceilings.node !== undefined && total >= ceilings.node) {
      return {admitted: false, reason: `waiting for a place: this node has max_agents ${ceilings.node}`};
    }
    counts.set(project, count + 1);
    total += 1;
    return {admitted: true};
  });
}

/** The first of ten ports that no live agent has. A resumed agent keeps its own if they are free. */
export function choosePort(taken: ReadonlySet<number | null>, previous: number | null): number {
  if (previous !== null && !taken.has(previous)) return previous;
  let port = FIRST_PORT;
  while (taken.has(port)) port += PORTS_EACH;
  return port;
}
