import {join} from 'node:path';

export const WRITABLE = {name: 'harbour', materialize: true, checkout_write: true};

/** A bare repository with one commit, for a project's `remote`. */
export function remoteNamed(fleet, name) {
  const remote = join(fleet.folder, `${name}.git`);
  fleet.git(['clone', '--bare', '--no-hardlinks', fleet.makeRepository(name), remote]);
  return remote;
}

/** Gives the fleet's own project these friends, and declares the `others`. JSON is YAML too. */
export function befriend(fleet, friends, others, own = {}) {
  const projects = [{name: 'lighthouse', friends, ...own}, ...others];
  fleet.configure(JSON.stringify({agents: {stop_grace_secs: 0}, projects}));
}

/** Resolves to the agent's friend, once that is in this state. */
export async function untilFriend(fleet, agent, project, state = 'ready') {
  const find = ({friends}) => friends.find((friend) => friend.project === project && friend.state === state);
  return find(await fleet.untilAgent(agent.id, find));
}
