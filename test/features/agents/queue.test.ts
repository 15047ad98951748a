import {statesOf} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';

const newFleet = fleetMaker();

test("past the node's max_agents, agents wait in order, also across restarts", async () => {
  const fleet = newFleet();
  fleet.configure('concurrency: {max_agents: 1}');
  await fleet.spawn('first');
  expect(await fleet.spawn('second')).toMatchObject({
    state: 'pending',
    reason: 'waiting for a place: this node has max_agents 1',
  });
  await fleet.spawn('third');
  await fleet.spawn('cancelled');
  await fleet.client.call('agent.stop', {agent: 'cancelled'});

  await fleet.killDaemon();
  await fleet.json(['restart']);
  expect(await statesOf(fleet)).toEqual({first: 'running', second: 'pending', third: 'pending', cancelled: 'stopped'});

  await fleet.client.call('agent.stop', {agent: 'first'});
  await fleet.client.call('agent.resume', {agent: 'first'});
  await fleet.untilAgent('second', 'running');
  expect(await statesOf(fleet)).toMatchObject({first: 'pending', third: 'pending'});

  fleet.configure('node: atlas\nnodes: [{name: atlas, concurrency: {max_agents: 2}}]');
  await fleet.untilAgent('third', 'running');
  expect(await statesOf(fleet)).toMatchObject({first: 'pending', second: 'running'});
});

test("spawns at once never pass a project's max_agents, and a full project holds up no other", async () => {
  const fleet = newFleet();
  fleet.commit({'.cacophony/project.yaml': 'concurrency: {max_agents: 2}'});
  await fleet.json(['daemon', 'start']);
  const spawn = (cwd) => fleet.client.call('agent.new', {command: 'exec cat', cwd, environment: fleet.environment});

  const crowd = await Promise.all([1, 2, 3, 4].map(() => spawn(fleet.repository)));
  expect(crowd.map(({state}) => state).sort()).toEqual(['pending', 'pending', 'running', 'running']);
  expect(new Set(crowd.map(({name}) => name)).size).toBe(4);
  expect(await spawn(fleet.makeRepository('beacon'))).toMatchObject({state: 'running'});

  fleet.configure('projects: [{name: lighthouse, concurrency: {max_agents: 4}}]');
  const running = await Promise.all(crowd.map(({id}) => fleet.untilAgent(id, 'running')));
  expect(new Set(running.map(({port}) => port)).size).toBe(4);
});
