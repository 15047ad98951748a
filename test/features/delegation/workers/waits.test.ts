import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile, typeLine, untilResult} from '../../../support/agents.ts';
import {commandParent, lookalikeParent, saveScriptProfile} from '../../../support/delegation.ts';
import {fleetMaker} from '../../../support/fleet.ts';
import {messagesOf, untilMessage} from '../../../support/inbox.ts';
import {notesOf, untilNotes} from '../../../support/lookalike.ts';
import {until} from '../../../support/until.ts';
import {delegateScript, untilWakes, untilWorker, wakesOf} from './support.ts';

const newFleet = fleetMaker();

const refused = (call, code) => expect(call).rejects.toMatchObject({body: {code}});
const untilWait = (fleet, reason) => fleet.untilAgent('lead', ({mission}) => mission.wait?.reason === reason);

test('a review carries only the lines of the trace that are new', async () => {
  const fleet = newFleet();
  fleet.configure('agi: {review_secs: 1}');
  const lead = await commandParent(fleet, ['--orchestrate']);
  await delegateScript(lead, 'slow', "caco agent status set 'On the ninth step'; exec cat");

  const hasQuietOne = (wakes) => wakes.some((text, at) => /no new line/.test(text) && /ninth/.test(wakes.slice(0, at)));
  await until('a review with nothing new', async () => hasQuietOne(await wakesOf(fleet, lead)));
  const wakes = await wakesOf(fleet, lead);
  expect(wakes.filter((text) => text.includes('2 note: On the ninth step'))).toHaveLength(1);
  expect(wakes.filter((text) => !text.includes('Review: worker slow is'))).toEqual([]);
});

test("an orchestrator that is a shell does not run its worker's report", async () => {
  const fleet = newFleet();
  saveScriptProfile(fleet);
  const lead = await fleet.spawn('lead', 'exec sh', ['--orchestrate']);
  const prompt = 'printf "touch ran\\n\\025touch ran\\rtouch ran\\n" >"$CACO_RESULT_DIR/result.md"';
  await fleet.json(['agi', 'delegate', 'lead', '--name', 'sly', '--profile', 'script', '--prompt', prompt]);
  await until('the wake to be typed', async () =>
    (await messagesOf(fleet, lead)).some(({kind, status}) => kind === 'wake' && status === 'sent'),
  );
  typeLine(fleet, lead, 'echo >"$CACO_RESULT_DIR/later" yes');
  await untilResult(lead, 'later');

  expect(await wakesOf(fleet, lead)).toEqual([expect.stringContaining('touch ran')]);
  expect(existsSync(agentFile(lead, 'checkout/ran'))).toBe(false);
});

test('a sleep ends with its timer and its note, is capped, and survives the daemon', async () => {
  const fleet = newFleet();
  fleet.configure('agi: {max_sleep_secs: 600}');
  const lead = await commandParent(fleet, ['--orchestrate']);
  const sleep = (input) => lead.call('agi.sleep', input);
  await refused(sleep({until: 'timer'}), 'invalid_request');
  await refused(lead.call('wait-for-agent'), 'worker_not_found');
  expect(await sleep({until: 'timer', seconds: 1e12})).toMatchObject({seconds: 600});
  expect(await sleep({until: 'user'})).toMatchObject({waiting_for: 'the user', seconds: 600});
  expect(await sleep({until: 'tick'})).toMatchObject({seconds: 300});

  await sleep({until: 'timer', seconds: 2, note: 'the nightly build'});
  await fleet.killDaemon();
  await fleet.json(['daemon', 'start']);
  expect(await untilWakes(fleet, lead, 1)).toEqual(['[caco-wake] Your timer is due.\nYour note: the nightly build']);
  expect((await fleet.agent('lead')).mission.wait).toBeNull();
});

test("a user's message ends a wait, and the orchestrator then goes back to waiting for the same review", async () => {
  const fleet = newFleet();
  const lead = await lookalikeParent(fleet, ['--orchestrate']);
  await lead.call('agi.delegate', {name: 'slow', prompt: 'Paint hang:'});
  const {wait} = (await fleet.agent('lead')).mission;

  typeLine(fleet, lead, 'How is it going? spin:');
  await fleet.untilOutput('lead', 'Flibbering');
  await untilWait(fleet, undefined);
  typeLine(fleet, lead, 'Carry on');
  expect((await untilWait(fleet, 'worker slow')).mission.wait).toEqual(wait);
  expect(await wakesOf(fleet, lead)).toEqual([]);
});

test('a stop ends the turn, the worker and the wait, and nothing but the user starts another turn', async () => {
  const fleet = newFleet();
  const lead = await lookalikeParent(fleet, ['--orchestrate']);
  const {agent_id: id} = await lead.call('agi.delegate', {name: 'slow', prompt: 'Paint hang:'});
  typeLine(fleet, lead, 'Think spin:');
  await fleet.untilOutput('lead', 'Flibbering');

  expect((await fleet.json(['agi', 'stop', 'lead'])).mission).toMatchObject({
    status: 'stopped',
    worker: null,
    wait: null,
  });
  await fleet.untilOutput('lead', 'Interrupted');
  expect((await fleet.agent(id)).state).toBe('stopped');
  await refused(lead.call('agi.delegate', {name: 'again', prompt: 'Paint'}), 'mission_off');
  await refused(lead.call('agi.control', {action: 'resume'}), 'mission_off');
  await refused(lead.call('agi.sleep', {until: 'tick'}), 'mission_off');

  await fleet.json(['daemon', 'restart']);
  await fleet.json(['loop', 'lead', '--interval', '1s', '--body', 'Tick']);
  await untilMessage(fleet, lead, {kind: 'loop', status: 'undelivered', reason: 'its run was stopped'});
  expect(notesOf(lead, 'prompt')).toHaveLength(2);
});

test('a worker outlives its orchestrator and the daemon, and its report waits for the resume', async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet, ['--orchestrate']);
  const {agent_id: id} = await delegateScript(lead, 'hello', 'until [ -e go ]; do sleep 0.05; done; echo All painted');
  await fleet.untilAgent(id, 'running');
  await fleet.json(['agent', 'stop', 'lead']);
  await fleet.killDaemon();
  fleet.write(join(lead.checkout, 'go'), '');
  await fleet.json(['daemon', 'start']);

  await untilWorker({call: (name, input) => fleet.client.call(name, {agent: 'lead', ...input})}, 'hello', 'done');
  expect((await fleet.json(['prune', 'run'])).removed).toEqual([]);
  await fleet.json(['agent', 'resume', 'lead']);
  await fleet.untilOutput('lead', 'All painted');
  expect(await wakesOf(fleet, lead)).toEqual([expect.stringMatching(/hello is done.*\nAll painted/)]);
});

test("a worker takes its waiting orchestrator's place where there is no other, and goes with it when it is discarded", async () => {
  const fleet = newFleet();
  fleet.configure('projects: [{name: lighthouse, concurrency: {max_agents: 1}}]');
  const lead = await lookalikeParent(fleet, ['--orchestrate']);
  await lead.call('agi.delegate', {name: 'quick', prompt: 'Paint'});
  await untilNotes(lead, 'prompt', 2);
  const {agent_id: id} = await lead.call('agi.delegate', {name: 'slow', prompt: 'Paint hang:'});
  await fleet.untilAgent(id, 'running');

  await fleet.json(['agent', 'discard', 'lead']);
  expect(await fleet.untilAgent(id, 'discarded')).toMatchObject({pid: null});
});
