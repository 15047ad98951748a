import {existsSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import {changesOf, readAgentFile} from '../../../support/agents.ts';
import {actingAs, commandParent, lookalikeParent, runtimeFile, SHOWS_TOKEN} from '../../../support/delegation.ts';
import {readText} from '../../../support/files.ts';
import {fleetMaker} from '../../../support/fleet.ts';
import {notesOf, untilNotes} from '../../../support/lookalike.ts';
import {profile} from '../../../support/profiles.ts';
import {until} from '../../../support/until.ts';
import {delegateScript, untilWorker} from './support.ts';

const newFleet = fleetMaker();

const refused = (call, code) => expect(call).rejects.toMatchObject({body: {code}});

test("a worker gets its brief as it is, in its orchestrator's checkout and on its exact model, and its last words are its report", async () => {
  const fleet = newFleet();
  const lead = await lookalikeParent(fleet, ['--orchestrate', '--model', 'sonnet']);
  const started = await lead.call('agi.delegate', {name: 'hello', prompt: 'Greet the keeper'});
  expect(started).toMatchObject({name: 'hello', profile: 'worker', waiting_for: 'worker hello'});
  expect(started.seconds).toBeGreaterThan(290);
  expect(started.seconds).toBeLessThanOrEqual(300);

  const [, wake] = await untilNotes(lead, 'prompt', 2);
  expect(wake).toMatch(/Worker hello is done.*\nDone\./);
  expect(notesOf(lead, 'context')).toHaveLength(1);
  expect(await lead.call('agi.worker', {name: 'hello'})).toMatchObject({state: 'done', report: 'Done.'});
  const worker = await fleet.untilAgent(started.agent_id, 'completed');
  expect(worker).toMatchObject({
    checkout: lead.checkout,
    parent: lead.id,
    model: 'demo-1',
    delegation: {deadline: null},
  });
  expect(readText(runtimeFile(lead, 'hello', 'trace.log'))).toMatch(
    /^1 delegated.*\n2 told: Greet the keeper\n3 says: Done\./,
  );
  expect(await changesOf(fleet, lead)).toEqual({});
});

test('there is one worker at a time and one conversation a name, and a name has a fixed form', async () => {
  const fleet = newFleet();
  const plain = await commandParent(fleet, [], 'plain');
  await refused(delegateScript(plain, 'one', 'true'), 'mission_off');
  const lead = await commandParent(fleet, ['--orchestrate']);
  for (const name of ['', '_a', 'A', 'a-b', '../a', 'a'.repeat(65)]) {
    await refused(delegateScript(lead, name, 'true'), 'invalid_request');
  }

  const attempts = await Promise.allSettled(
    ['one', 'two', 'a'.repeat(64)].map((name) => delegateScript(lead, name, 'exec cat')),
  );
  const [{value: winner}] = attempts.filter(({value}) => value);
  expect(attempts.flatMap(({reason}) => reason?.body.code ?? [])).toEqual(['worker_active', 'worker_active']);
  await lead.call('agi.control', {action: 'interrupt'});
  await refused(delegateScript(lead, winner.name, 'true'), 'worker_name_taken');
  await delegateScript(lead, 'next', 'echo fine');
  await untilWorker(lead, 'next', 'done');
  expect((await lead.call('agi.workers')).map(({name, state}) => [name, state])).toEqual([
    [winner.name, 'paused'],
    ['next', 'done'],
  ]);
});

test("a worker has the spec's variables and none of the parent's, and cannot delegate, land or be landed", async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet, ['--orchestrate', '--env', 'PI_AGI_SECRET=1', '--env', 'LAMP=oil']);
  const {agent_id: id} = await delegateScript(lead, 'hello', `env >"$CACO_RESULT_DIR/env"; ${SHOWS_TOKEN}`);
  const home = {id, name: 'hello', checkout: join(fleet.stateFolder, 'agents/lighthouse', id, 'checkout')};
  const worker = await actingAs(fleet, home);

  const variables = readAgentFile(worker, 'result/env').split('\n');
  expect(variables.filter((line) => /^(PI_AGI|LMNR|LAMP|CACO_ORCH)/.test(line)).sort()).toEqual([
    ...['LAMP=oil', 'LMNR_TRACE_AGENT_NAME=hello', 'PI_AGI_AGENT_NAME=hello', 'PI_AGI_DEPTH=1', 'PI_AGI_MAX_DEPTH=1'],
    ...['PI_AGI_ROLE=worker', `PI_AGI_RUN_DIR=${runtimeFile(lead, 'hello', '')}`, `PI_AGI_RUN_ID=${id}`],
  ]);
  await refused(worker.call('agi.delegate', {name: 'deep', prompt: 'true'}), 'delegation_nested');
  await refused(worker.call('herd.spawn', {definition: 'script', task: 'cat a.md'}), 'delegation_nested');
  await refused(fleet.client.call('agent.complete', {agent: id}), 'checkout_shared');
  await refused(lead.call('agent.complete'), 'worker_active');
});

test('PI_AGI_PI_BINARY names the pi of a worker, and not that of its orchestrator', async () => {
  const fleet = newFleet();
  for (const name of ['pi', 'other-pi']) fleet.installScript(name, `echo "this is ${name}"; exec cat`);
  const flags = ['--type=pi', '--name=lead', '--goal=Lead', '--orchestrate', '--env=PI_AGI_PI_BINARY=other-pi'];
  await fleet.json(['agent', 'new', ...flags]);
  const worker = await fleet.json(['agi', 'delegate', 'lead', '--name=hello', '--prompt=Greet']);

  expect(await fleet.untilOutput('lead', 'this is')).toContain('this is pi');
  expect(await fleet.untilOutput(worker.agent_id, 'this is')).toContain('this is other-pi');
});

test("the four profiles are written once, a trusted project's and the user's come first, and a model in one is ignored with one warning", async () => {
  const fleet = newFleet();
  const says = (text, keys = '') => profile(`command: echo ${text}${keys}`);
  fleet.commit({'.pi/agi/agents/verify.md': says('project')});
  fleet.write(join(fleet.home, '.pi/agent/agi/agents/verify.md'), says('user'));
  const lead = await commandParent(fleet, ['--orchestrate']);
  const folder = join(fleet.stateFolder, 'agi/agents');
  expect(readdirSync(folder)).toEqual(['explore.md', 'review.md', 'verify.md', 'worker.md']);
  fleet.write(join(folder, 'review.md'), says('edited', '\nmodel: huge\ntools: read'));

  let number = 0;
  async function run(name) {
    const {warnings, agent_id: id} = await lead.call('agi.delegate', {
      name: `w${++number}`,
      prompt: 'Go',
      profile: name,
    });
    const {report} = await untilWorker(lead, `w${number}`, 'done');
    return [report, warnings, (await fleet.agent(id)).model];
  }
  expect(await run('review')).toEqual(['edited', [expect.stringMatching(/ignored: model, tools$/)], null]);
  expect(await run('review')).toEqual(['edited', [], null]);
  expect(await run('verify')).toEqual(['user', [expect.stringContaining('not trusted')], null]);
  await fleet.json(['project', 'trust', 'lighthouse']);
  expect(await run('verify')).toEqual(['project', [], null]);
  await refused(run('absent'), 'profile_not_found');
});

test('a trace is numbered and redacted, is read from a number on, and is written afresh if it is damaged', async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet, ['--orchestrate']);
  const {agent_id: id} = await delegateScript(lead, 'hello', 'exec cat');
  await fleet.untilAgent(id, 'running');
  const path = runtimeFile(lead, 'hello', 'trace.log');
  async function note(text, shown) {
    await fleet.client.call('agent.status.set', {agent: id, text});
    await until(shown, () => existsSync(path) && readText(path).includes(shown));
  }

  await note(`The key is ghp_${'a1B2'.repeat(9)}`, '2 note: The key is');
  fleet.write(path, 'scribbled\n');
  await note('Half way', '3 note: Half way');
  expect(readText(path)).toMatch(/^1 delegated.*\n2 note.*\n3 note.*\n$/);
  expect(readText(path) + readText(runtimeFile(lead, 'hello', 'events.jsonl'))).not.toContain('a1B2a1B2');
  expect((await lead.call('agi.trace', {after: 2})).lines).toEqual([{seq: 3, text: 'note: Half way'}]);
  expect(JSON.parse(readText(runtimeFile(lead, 'hello', 'status.json')))).toMatchObject({
    ...{name: 'hello', state: 'running', pid: expect.any(Number), steering: null, error: null},
  });
});
