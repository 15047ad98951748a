import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import {commandParent, lookalikeParent, runtimeFile} from '../../../support/delegation.ts';
import {readText} from '../../../support/files.ts';
import {fleetMaker} from '../../../support/fleet.ts';
import {untilChoices} from '../../../support/inbox.ts';
import {setProvider} from '../../../support/lookalike.ts';
import {delegateScript, untilWakes, untilWorker, wakesOf} from './support.ts';

const newFleet = fleetMaker();

const refused = (call, code) => expect(call).rejects.toMatchObject({body: {code}});
const traceOf = async (lead) => (await lead.call('agi.trace')).lines.map(({text}) => text);

test('steering is acknowledged only once the worker has taken that very text, and a repeat sends it once', async () => {
  const fleet = newFleet();
  const lead = await lookalikeParent(fleet, ['--orchestrate']);
  const {agent_id: id} = await lead.call('agi.delegate', {name: 'hello', prompt: 'Paint run: ls'});
  const [permission] = await untilChoices(fleet);
  const steer = (seconds) => lead.call('agi.steer', {text: 'Mind the rail', wait_secs: seconds}, 'rail');

  // Typed now, it would answer the prompt, which is the operator's.
  const early = await steer(0);
  expect(early).toMatchObject({acknowledged: false, text: 'Mind the rail'});
  await fleet.killDaemon();
  await fleet.json(['choices', 'resolve', permission.id, '--option', '1']);
  await untilWorker(lead, 'hello', 'done');

  const acknowledged = {id: early.id, text: 'Mind the rail', acknowledged: true};
  expect(await lead.call('agi.worker', {name: 'hello'})).toMatchObject({steering: acknowledged});
  await steer(0);
  const folder = runtimeFile(lead, 'hello', 'control/steer-ack');
  await fleet.untilAgent(id, 'completed');
  expect(readdirSync(folder).map((name) => JSON.parse(readText(join(folder, name))))).toMatchObject([acknowledged]);
  expect((await traceOf(lead)).filter((text) => text === 'steering acknowledged: Mind the rail')).toHaveLength(1);
  await refused(lead.call('agi.steer', {text: 'Too late'}), 'worker_invalid_state');
});

test('a worker that asks, or that has no model, wakes its orchestrator at once, and steering answers it', async () => {
  const fleet = newFleet();
  const lead = await lookalikeParent(fleet, ['--orchestrate']);
  await lead.call('agi.delegate', {name: 'asker', prompt: 'Paint choose: Which colour?|Red|White'});
  const [question] = await untilWakes(fleet, lead, 1);
  expect(question).toMatch(/Worker asker needs attention: it asks: .*Which colour\?.*White/);
  expect(await lead.call('agi.steer', {text: 'white'})).toMatchObject({acknowledged: true});
  await untilWakes(fleet, lead, 2);
  await fleet.untilAgent('lead', ({activity}) => activity === 'idle');

  setProvider(fleet, 429);
  await lead.call('agi.delegate', {name: 'limited', prompt: 'Paint'});
  expect((await untilWorker(lead, 'limited', 'attention')).reason).toMatch(/limit/i);
});

test('a model must interrupt a worker before it stops it, and resume goes on in the same conversation', async () => {
  const fleet = newFleet();
  const lead = await lookalikeParent(fleet, ['--orchestrate']);
  const control = (action, input = {}) => lead.call('agi.control', {action, ...input});
  const {agent_id: id} = await lead.call('agi.delegate', {name: 'hello', prompt: 'Paint hang:'});
  const {session_id: session} = await fleet.untilAgent(id, ({activity, usage}) => activity === 'working' && usage);

  for (const action of ['stop', 'stop_all', 'resume']) await refused(control(action), 'worker_active');
  expect(await control('interrupt')).toMatchObject({workers: [{state: 'paused'}], wait: null});
  expect(await fleet.agent(id)).toMatchObject({state: 'stopped', pid: null});
  await refused(fleet.client.call('agent.resume', {agent: id}), 'checkout_shared');

  expect(await control('resume', {text: 'Now the door'})).toMatchObject({wait: {waiting_for: 'worker hello'}});
  await untilWorker(lead, 'hello', 'done');
  expect((await fleet.agent(id)).session_id).toBe(session);
  expect(await traceOf(lead)).toEqual(expect.arrayContaining(['paused: by its orchestrator', 'told: Now the door']));
  expect(await untilWakes(fleet, lead, 1)).toEqual([expect.stringContaining('hello is done')]);

  await lead.call('agi.delegate', {name: 'second', prompt: 'Paint hang:'});
  await control('interrupt');
  expect(await control('stop_all')).toMatchObject({workers: [{name: 'second', state: 'stopped'}]});
  await refused(control('resume', {name: 'second'}), 'worker_invalid_state');
});

test('a worker that fails, or says nothing, is reported as failed, and the operator stops a live one at once', async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet, ['--orchestrate']);
  await delegateScript(lead, 'broken', 'exit 3');
  await untilWakes(fleet, lead, 1);
  await delegateScript(lead, 'mute', 'true');
  await untilWakes(fleet, lead, 2);
  await fleet.untilAgent((await delegateScript(lead, 'endless', 'exec cat')).agent_id, 'running');
  await fleet.json(['agi', 'control', 'lead', '--action', 'stop']);

  await untilWakes(fleet, lead, 3);
  expect(await wakesOf(fleet, lead)).toEqual(
    [/broken has failed/, /mute has failed: it ended with no report/, /endless was stopped: by the operator/].map(
      expect.stringMatching,
    ),
  );
});
