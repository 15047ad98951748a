/** A chain of edges that begins and ends with one node, if there is one. It uses no recursion, as chains may be long. */
export function findCycle<Node>(edges: ReadonlyMap<Node, readonly Node[]>): Node[] | undefined {
  const cleared = new Set<Node>();
  for (const start of edges.keys()) {
    const path = [{node: start, tried: 0}];
    const onPath = new Set([start]);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const next = edges.get(step.node)?.[step.tried];
      step.tried += 1;
      if (next === undefined) {
        cleared.add(step.node);
        onPath.delete(step.node);
        path.pop();
      } else if (onPath.has(next)) {
        const nodes = [...onPath];
        return [...nodes.slice(nodes.indexOf(next)), next];
      } else if (!cleared.has(next)) {
        onPath.add(next);
        path.push({node: next, tried: 0});
      }
    }
  }
  return undefined;
}
