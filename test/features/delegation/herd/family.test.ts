import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile, readAgentFile, statesOf, untilResult} from '../../../support/agents.ts';
import {
  actingAs,
  AWAITS_RELEASE,
  commandParent,
  release,
  SHOWS_TOKEN,
  spawnScript,
  untilOutcome,
  WRITES_REPORT,
} from '../../../support/delegation.ts';
import {fleetMaker} from '../../../support/fleet.ts';

const newFleet = fleetMaker();

const refused = (call, code) => expect(call).rejects.toMatchObject({body: {code}});

test("a child's token cannot delegate, orchestrate or land, and a parent reaches only its own children", async () => {
  const fleet = newFleet();
  const [lead, stranger] = [await commandParent(fleet), await commandParent(fleet, [], 'stranger')];
  const child = await actingAs(fleet, await spawnScript(fleet, lead, SHOWS_TOKEN));

  await refused(spawnScript(fleet, child, 'true'), 'delegation_nested');
  await refused(child.call('agi.on'), 'delegation_nested');
  await refused(child.call('agi.delegate', {name: 'deep', prompt: 'true'}), 'delegation_nested');
  await refused(child.call('agent.new', {agent: undefined, command: 'true'}), 'forbidden');
  await refused(child.call('agent.complete'), 'forbidden');
  for (const name of ['herd.wait', 'herd.close', 'herd.take', 'herd.report']) {
    await refused(stranger.call(name, {agent: child.id}), 'child_not_found');
  }
  await refused(stranger.call('agent.point', {to: child.id}), 'child_not_found');
  expect((await stranger.call('herd.status')).children).toEqual([]);
  expect(await fleet.agent(child.id)).toMatchObject({state: 'running', parent: lead.id});
});

test('a child works in the folder that it is given, and one outside the checkout is refused', async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet);
  fleet.write(join(lead.checkout, "keeper's room/log.txt"), 'Lit\n');

  const child = await spawnScript(fleet, lead, 'cat log.txt >"$CACO_RESULT_DIR/seen"', {cwd: "keeper's room"});
  expect(await untilResult(child, 'seen')).toBe('Lit');
  for (const cwd of ['..', fleet.home, 'absent'])
    await refused(spawnScript(fleet, lead, 'true', {cwd}), 'invalid_request');
});

test('steering reaches a child at work, and gives one that was kept a new task with a new outcome', async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet);
  const script = `while read -r order; do echo "$order" >>orders; ${WRITES_REPORT}; done`;
  const {id, ...child} = await spawnScript(fleet, lead, script, {keep_alive: true});
  await fleet.untilAgent(id, 'running');
  await refused(lead.call('herd.wait', {agent: id, wait_secs: 0}), 'agent_unfinished');

  for (const text of ['The stairs', 'The door']) {
    expect((await lead.call('herd.steer', {agent: id, text})).delegation.outcome).toBeNull();
    expect(await lead.call('herd.wait', {agent: id})).toMatchObject({outcome: 'done'});
  }
  expect(readAgentFile(child, 'checkout/orders')).toMatch(/The stairs\n.*The door\n/s);
  expect(existsSync(agentFile(child, 'result/result-1.md'))).toBe(true);
  expect((await fleet.agent(id)).state).toBe('running');

  const close = () => lead.call('herd.close', {agent: id});
  expect([await close(), await close()]).toMatchObject([[{state: 'completed'}], [{state: 'completed'}]]);
  await refused(lead.call('herd.steer', {agent: id, text: 'The rail'}), 'child_invalid_state');
});

test('children outlast a restart of the daemon and of their parent, and are closed when it really ends', async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet);
  const busy = await spawnScript(fleet, lead, 'touch half-done; exec cat', {name: 'busy'});
  const kept = await spawnScript(fleet, lead, `${WRITES_REPORT}; exec cat`, {name: 'kept', keep_alive: true});
  await untilOutcome(fleet, kept, 'done');
  await fleet.json(['down']);
  await fleet.json(['up']);
  for (const name of ['lead', 'busy', 'kept']) await fleet.untilAgent(name, 'running');
  expect((await fleet.agent('busy')).delegation.outcome).toBeNull();

  await fleet.json(['agent', 'stop', 'lead']);
  const {delegation} = await fleet.untilAgent('busy', 'stopped');
  await fleet.untilAgent('kept', 'completed');
  expect(delegation).toMatchObject({outcome: 'failed', findings: [expect.stringContaining('its parent has ended')]});
  expect(existsSync(join(busy.checkout, 'half-done'))).toBe(true);
});

test('children count against capacity, and a parent that waits lends its place to one at a time', async () => {
  const fleet = newFleet();
  fleet.configure('projects: [{name: lighthouse, concurrency: {max_agents: 1}}]\nherd: {max_children: 2}');
  const lead = await commandParent(fleet);
  await lead.call('agent.status.set', {text: 'Busy', activity: 'working'});
  await fleet.spawn('stranger', 'exec cat', ['--async']);
  const script = `${AWAITS_RELEASE}; ${WRITES_REPORT}`;
  const first = await spawnScript(fleet, lead, script, {name: 'first'});
  const second = await spawnScript(fleet, lead, WRITES_REPORT, {name: 'second'});
  await refused(spawnScript(fleet, lead, 'true'), 'herd_full');
  expect(await statesOf(fleet)).toEqual({lead: 'running', stranger: 'pending', first: 'pending', second: 'pending'});

  const waiting = lead.call('herd.wait', {agent: second.id});
  await fleet.untilAgent('first', 'running');
  expect(await statesOf(fleet)).toMatchObject({stranger: 'pending', second: 'pending'});
  release(fleet, first);
  expect(await waiting).toMatchObject({outcome: 'done'});
  expect((await fleet.agent('stranger')).state).toBe('pending');
});

test('a spawn that is repeated after the daemon has died starts one child', async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet);
  const spawn = () => lead.call('herd.spawn', {definition: 'script', task: 'exec cat README.md -'}, 'once');
  const {id} = await spawn();
  await fleet.killDaemon();
  await fleet.json(['daemon', 'start']);

  expect((await spawn()).id).toBe(id);
  expect((await lead.call('agent.family')).children).toHaveLength(1);
});
