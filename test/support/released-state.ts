import {join} from 'node:path';

const REMOTE = 'https://git.example/lighthouse.git';

/** The project's remote has one name wherever the test runs, and git takes that to a folder of the fleet's. */
export function aimRemote(fleet) {
  const bare = join(fleet.folder, 'remote.git');
  fleet.git(['config', '--global', `url.${bare}.insteadOf`, REMOTE]);
  return {bare, url: REMOTE};
}

/** What a release shows of its stored state. A later one may add keys, and must keep these. */
export async function storedState(fleet) {
  const {client} = fleet;
  const project = 'lighthouse';
  const agents = await Promise.all(
    (await client.call('agent.list', {all: true})).map(async ({id, name, state, reason, goal, branch, landing}) => ({
      ...{id, name, state, reason, goal, branch, landing},
      ...(await client.call('agent.logs', {agent: id})),
      patch: (await client.call('agent.diff', {agent: id})).patch,
      checkpoints: await client.call('agent.checkpoints', {agent: id}),
      comments: await client.call('review.list', {agent: id}),
      lineage: (await client.call('agent.status', {agent: id})).lineage,
    })),
  );
  const beads = await client.call('bd.list', {project});
  const {uuid, suggestions} = await client.call('suggest.show', {set: 'latest'});
  return {
    agents,
    beads: await Promise.all(beads.map(({id}) => client.call('bd.show', {bead: id, project}))),
    messages: await client.call('msg.inbox', {}),
    choices: await client.call('choices.list', {all: true}),
    machines: await client.call('compute.list', {all: true}),
    suggestions: {uuid, suggestions},
    feed: await client.call('feed', {after: 0, limit: 30}),
  };
}
