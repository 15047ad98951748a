import {join} from 'node:path';
import {Store} from '../../../src/platform/store/store.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {choicesOf, messagesOf, untilChoices} from '../../support/inbox.ts';
import {installLookalike, notesOf, spawnLookalike, untilNotes} from '../../support/lookalike.ts';
import {processState} from '../../support/processes.ts';
import {until} from '../../support/until.ts';

const makeFleet = fleetMaker();
const newFleet = () => installLookalike(makeFleet());
const remedying = (flags = '') =>
  `agents: {stale_after_secs: 1, remediation: {enabled: true, cooldown_secs: 1, ${flags}}}`;
const statusOf = (fleet, agent) => fleet.client.call('agent.remediation', {agent});
const stepsOf = async (fleet, name) => (await statusOf(fleet, name)).attempts.map(({step}) => step);

test('it is off by default; once on, it observes, notifies and then nudges a frozen agent back to work', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {stale_after_secs: 1}');
  const agent = await spawnLookalike(fleet, 'hung', 'hang:');
  await fleet.untilAgent('hung', 'stale');
  expect(await statusOf(fleet, 'hung')).toMatchObject({
    enabled: false,
    diagnosis: 'frozen',
    next_step: null,
    attempts: [],
  });

  fleet.configure(remedying('allow_restart: false'));
  expect((await untilNotes(agent, 'prompt', 2))[1]).toContain('no progress');
  await fleet.untilAgent('hung', ({activity}) => activity === 'idle');
  expect(await stepsOf(fleet, 'hung')).toEqual(['observe', 'notify', 'nudge']);
});

test('a restart is only asked about, and happens when the operator says so', async () => {
  const fleet = newFleet();
  fleet.configure(remedying('allow_nudge: false, allow_pause_resume: true'));
  const agent = await spawnLookalike(fleet, 'hung', 'hang:');

  const [choice] = await untilChoices(fleet);
  expect(await stepsOf(fleet, 'hung')).toEqual(['observe', 'notify', 'pause_resume', 'ask_restart']);
  expect(await fleet.agent('hung')).toMatchObject({state: 'stale', pid: agent.pid});
  expect(await messagesOf(fleet, agent)).toEqual([]);

  await fleet.json(['choices', 'resolve', choice.id, '--option', '2']);
  expect((await untilNotes(agent, 'prompt', 2))[1]).toContain('Your managed session was restarted.');
  expect(processState(agent.pid)).toBeUndefined();
});

test('a permission request is never dismissed, whatever is allowed', async () => {
  const fleet = newFleet();
  fleet.configure(remedying('allow_dismiss: true, allow_pause_resume: true'));
  const agent = await spawnLookalike(fleet, 'asking', 'run: rm -r src');

  await until('the last step', async () => (await statusOf(fleet, 'asking')).reason.includes('has been tried'));
  expect(await stepsOf(fleet, 'asking')).toEqual(['observe', 'notify']);
  expect([await choicesOf(fleet), notesOf(agent, 'ran'), notesOf(agent, 'denied')]).toMatchObject([
    [{kind: 'permission'}],
    [],
    [],
  ]);
});

test('a daemon finishes the pause and resume of one that died, and forgets attempts after 30 days', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('paused');
  await fleet.json(['agent', 'pause', 'paused']);
  await fleet.killDaemon();

  const store = new Store(join(fleet.stateFolder, 'caco.db'));
  for (const [days, step, outcome] of [
    [31, 'observe', 'noted'],
    [29, 'notify', 'told'],
    [0, 'pause_resume', null],
  ]) {
    const at = new Date(Date.now() - days * 86_400_000).toISOString();
    store.insert('remedies', {id: step, agent_id: agent.id, diagnosis: 'frozen', step, outcome, at});
  }
  store.close();

  await fleet.json(['status']);
  await fleet.untilAgent('paused', 'running');
  expect(await stepsOf(fleet, 'paused')).toEqual(['notify', 'pause_resume']);
});
