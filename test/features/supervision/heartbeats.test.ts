import {fleetMaker} from '../../support/fleet.ts';
import {choicesOf, messagesOf, untilChoices, untilMessage} from '../../support/inbox.ts';
import {
  idleLookalike,
  installLookalike,
  notesOf,
  pressIn,
  spawnLookalike,
  untilNotes,
} from '../../support/lookalike.ts';
import {until} from '../../support/until.ts';

const makeFleet = fleetMaker();
const newFleet = () => installLookalike(makeFleet());
const statusOf = (fleet, agent) => fleet.client.call('heartbeat.status', {agent});
const untilTick = (fleet, name, outcome) =>
  until(`a tick that is ${outcome}`, async () => (await statusOf(fleet, name)).last_outcome === outcome);

test('B3: a heartbeat waits for a draft and for a dialog, which stay as they are', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {heartbeat: {interval_secs: 1, prompt: Look around}}');
  const [typing, asking] = [
    await idleLookalike(fleet, 'typing'),
    await spawnLookalike(fleet, 'asking', 'run: rm -r src'),
  ];
  pressIn(fleet, typing, 'half a thought');
  await fleet.untilOutput('typing', 'half a thought');
  const [choice] = await untilChoices(fleet);

  await fleet.json(['heartbeat', 'on']);
  for (const name of ['typing', 'asking']) await untilTick(fleet, name, 'empty: the last one still waits');
  expect(await messagesOf(fleet, typing)).toMatchObject([
    {kind: 'heartbeat', status: 'queued', reason: 'its input box holds a draft'},
  ]);
  expect(await messagesOf(fleet, asking)).toMatchObject([{status: 'queued', reason: 'it waits for an answer'}]);
  expect(await choicesOf(fleet)).toEqual([choice]);

  pressIn(fleet, typing, 'Enter');
  expect((await untilNotes(typing, 'prompt', 3)).slice(1, 3)).toEqual([
    'half a thought',
    expect.stringMatching(/^\[caco-heartbeat .*Look around/),
  ]);

  await fleet.json(['heartbeat', 'off', '--agent', 'asking']);
  await untilMessage(fleet, asking, {status: 'undelivered', reason: 'the heartbeat was suppressed'});
  expect(notesOf(asking, 'ran')).toEqual([]);
});

test('a tick with no condition that holds moves the timer on, and costs no turn', async () => {
  const fleet = newFleet();
  const profile =
    '---\nheartbeat: {enabled: true, interval_secs: 1, conditions: [pending_inbox, claimed_beads]}\n---\n';
  const agent = await idleLookalike(fleet, 'frugal', ['--profile-path', fleet.write('frugal.md', profile)]);

  await untilTick(fleet, 'frugal', 'empty: no condition holds');
  const first = await statusOf(fleet, 'frugal');
  await until('the next tick', async () => (await statusOf(fleet, 'frugal')).last_at > first.last_at);
  expect(first).toMatchObject({enabled: true, source: 'profile', suppressed: null});
  expect(await messagesOf(fleet, agent)).toEqual([]);

  await fleet.json(['agent', 'stop', 'frugal']);
  expect(await statusOf(fleet, 'frugal')).toMatchObject({suppressed: 'the agent is stopped', next_at: null});
  await fleet.refusal(['msg', 'send', 'frugal', '--body', 'Missed']);
  await fleet.json(['agent', 'resume', 'frugal']);
  await untilMessage(fleet, agent, {kind: 'heartbeat', status: 'accepted'});
});

test("an agent's switch outlasts the daemon, and a pause suppresses it", async () => {
  const fleet = newFleet();
  await fleet.spawn('switched');
  expect(await statusOf(fleet, 'switched')).toMatchObject({enabled: false, source: 'default', suppressed: 'it is off'});
  await fleet.json(['heartbeat', 'on', 'switched']);
  await fleet.json(['agent', 'pause', 'switched']);
  await fleet.killDaemon();

  expect((await fleet.run(['heartbeat', 'status'])).stdout).toMatch(
    /switched +on +agent +10m +never: the agent is paused/,
  );
  expect((await fleet.agent('switched')).heartbeat).toBe(true);
});
