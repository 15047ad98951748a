import {fleetMaker} from '../../support/fleet.ts';
import {send} from '../../support/http.ts';

const newFleet = fleetMaker();

test('`agent run` answers when its agent has ended, and fails unless it has completed', async () => {
  const fleet = newFleet();
  const run = (command, ...flags) => ['agent', 'run', '--command', command, ...flags];

  expect(await fleet.json(run('echo lit >lamp.txt'))).toMatchObject({state: 'completed', exit_code: 0});
  expect(await fleet.refusal(run('exit 3'))).toMatchObject({code: 'agent_not_completed', agent: {exit_code: 3}});

  const {code, agent} = await fleet.refusal(run('exec cat', '--wait-secs', '0'));
  expect(code).toBe('agent_unfinished');
  await fleet.untilAgent(agent.id, 'running');
});

test('a spawn request over HTTP may name localhost, an ID, hooks and a mode', async () => {
  const fleet = newFleet();
  await fleet.json(['project', 'add', '.']);
  const request = {
    ...{node: 'localhost', type: 'command', command: 'cat lamp.txt; exec cat', profile: 'worker', goal: 'Keep watch'},
    ...{id: null, env: {}, reintegration: {mode: 'artifact_only'}},
    hooks: {on_start: ['echo lit >lamp.txt'], before_tool: [], after_tool: [], on_complete: []},
  };

  const {data: first} = await send(fleet, 'POST /agents', {body: request});
  expect(first).toMatchObject({mode: 'artifact_only', placement_reason: 'operator_preferred'});
  await fleet.untilOutput(first.id, 'lit');

  const named = {...request, id: '7f3a9c21d04e8b15'};
  expect(await send(fleet, 'POST /agents', {body: named})).toMatchObject({data: {id: named.id}});
  expect(await send(fleet, 'POST /agents', {body: named})).toMatchObject({error: {code: 'agent_name_taken'}});
  expect(await send(fleet, 'POST /agents', {body: {...request, id: '../escape'}})).toMatchObject({status: 400});
  expect((await fleet.json(['agent', 'recreate', named.id])).id).not.toBe(named.id);
});
