import {configureNode, runningFleets} from '../support/cluster.ts';
import {Fleet} from '../support/fleet.ts';

export const NODES = 10;
export const AGENTS_EACH = 100;

/** Ten real daemons. All agents of the first run, and of each other node only one does, while the rest are queued. */
export async function largeCluster(first) {
  const others = Array.from({length: NODES - 1}, () => new Fleet());
  // The broker goes with the last fleet, so that one is removed last.
  for (const fleet of others) first.lastCleanUps.push(() => fleet.remove());
  const unused = [first, ...others];
  const {fleets} = await runningFleets(
    () => unused.shift(),
    Array.from({length: NODES}, (_, index) => `node-${index}`),
  );

  const projects = [{name: 'lighthouse', remote: first.repository, home: first.node}];
  for (const fleet of fleets)
    configureNode(fleet, {projects, concurrency: {max_agents: fleet === first ? AGENTS_EACH : 1}});
  for (const fleet of fleets) await fleet.json(['status']);
  const fill = async ({client, node, environment}) => {
    const order = {command: 'echo idle; exec cat', project: 'lighthouse', environment, node};
    for (let index = 0; index < AGENTS_EACH; index += 1) {
      await client.call('agent.new', {...order, name: `agent-${index}-on-${node}`});
    }
  };
  await Promise.all(fleets.map(fill));
}
