import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile, historyOf, readAgentFile} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {dormantAgent, installPiStandIn, spawnHeadless} from '../../support/headless.ts';
import {messagesOf, untilChoices, untilMessage} from '../../support/inbox.ts';
import {notesOf, untilNotes} from '../../support/lookalike.ts';
import {isAlive} from '../../support/processes.ts';
import {until} from '../../support/until.ts';

const makeFleet = fleetMaker();
const newFleet = () => installPiStandIn(makeFleet());
const send = (fleet, agent, body) => fleet.client.call('msg.send', {agent, body});
const heard = (agent) => notesOf(agent, 'prompt').map((prompt) => prompt.replace(/^\[caco-\w+ \w{16} from .*?\] /, ''));

test('a dormant agent holds no process and no place, and a message wakes it when there is room', async () => {
  const fleet = newFleet();
  fleet.configure('concurrency: {max_agents: 1}');
  const keeper = await dormantAgent(fleet, 'keeper');
  expect(keeper).toMatchObject({pid: null, run_id: null, diagnosis: 'healthy'});
  expect(['alive', 'ready'].map((file) => isAlive(Number(readAgentFile(keeper, `runs/1/${file}`))))).toEqual([
    false,
    false,
  ]);
  expect(existsSync(agentFile(keeper, 'runs/1/output.jsonl'))).toBe(false);

  expect(await fleet.spawn('other')).toMatchObject({state: 'running'});
  await send(fleet, 'keeper', 'say: Awake');
  await fleet.untilAgent('keeper', ({reason}) => reason.includes('waiting for a place'));
  await fleet.json(['agent', 'stop', 'other']);

  await untilMessage(fleet, keeper, {status: 'accepted'});
  expect(await fleet.untilAgent('keeper', 'dormant')).toMatchObject({session_id: keeper.session_id, warnings: []});
  expect(heard(keeper)).toEqual(['Keep watch', 'say: Awake']);
  expect(await fleet.untilOutput('keeper', 'Awake\n')).toMatch(
    /› Keep watch\n\nDone.\n── run 2, .*\n› the operator: say: Awake/,
  );
});

test('each message is heard once and in order, wherever in a sleep or a wake the daemon is killed', async () => {
  const fleet = newFleet();
  const keeper = await dormantAgent(fleet, 'keeper');
  const moments = [
    () => true,
    ({state}) => state === 'starting' || state === 'running',
    ({state}) => state === 'running',
    ({in_progress: intent, state}) => intent === 'sleep' || state === 'dormant',
  ];
  const sent = [];
  for (const [index, hasCome] of moments.entries()) {
    sent.push(`before ${index}`, `after ${index}`);
    await send(fleet, 'keeper', `before ${index}`);
    if (index === moments.length - 1) await untilNotes(keeper, 'prompt', sent.length);
    await fleet.untilAgent('keeper', hasCome);
    await fleet.killDaemon();
    await fleet.json(['msg', 'send', 'keeper', '--body', `after ${index}`, '--wait']);
    await fleet.untilAgent('keeper', 'dormant');
  }
  expect(heard(keeper)).toEqual(['Keep watch', ...sent]);
  expect((await messagesOf(fleet, keeper)).map(({status}) => status)).toEqual(sent.map(() => 'accepted'));
});

test('a dormant agent can be paused, stopped, resumed and discarded, and stays dormant through down and up', async () => {
  const fleet = newFleet();
  const keeper = await dormantAgent(fleet, 'keeper', {type: 'pico-on-demand'});
  expect(await fleet.json(['agent', 'pause', 'keeper'])).toMatchObject({state: 'paused'});
  await send(fleet, 'keeper', 'While paused');
  await untilMessage(fleet, keeper, {status: 'queued', reason: 'it is paused'});
  await fleet.json(['agent', 'resume', 'keeper']);
  await untilNotes(keeper, 'prompt', 2);
  await fleet.untilAgent('keeper', 'dormant');

  await fleet.json(['down']);
  expect(await fleet.json(['up'])).toMatchObject({resumed: []});
  expect(await fleet.agent('keeper')).toMatchObject({state: 'dormant'});
  await fleet.json(['agent', 'resume', 'keeper']);
  expect((await untilNotes(keeper, 'prompt', 3))[2]).toContain('Carry on with any unfinished work');
  await fleet.untilAgent('keeper', 'dormant');

  expect(await fleet.json(['agent', 'stop', 'keeper'])).toMatchObject({state: 'stopped'});
  expect(await fleet.refusal(['msg', 'send', 'keeper', '--body', 'Hello'])).toMatchObject({
    code: 'message_undelivered',
  });
  expect(await fleet.json(['agent', 'discard', 'keeper'])).toMatchObject({state: 'discarded'});
  expect(heard(keeper)).toHaveLength(3);
});

test('a review comment and a rejected landing wake it, and its work lands while it is dormant', async () => {
  const fleet = newFleet();
  fleet.configure('projects: [{name: lighthouse, integration: {check: "test -e lit"}}]');
  const keeper = await dormantAgent(fleet, 'keeper');
  fleet.commit({'lamp.txt': 'Lamp\n'}, keeper.checkout);

  await fleet.client.call('review.comment', {agent: 'keeper', path: 'lamp.txt', line: 1, body: 'Which lamp?'});
  await fleet.client.call('review.send', {agent: 'keeper'});
  expect((await untilNotes(keeper, 'prompt', 2))[1]).toContain('Which lamp?');
  await fleet.untilAgent('keeper', 'dormant');

  await fleet.refusal(['agent', 'complete', 'keeper', '--wait']);
  expect((await untilNotes(keeper, 'prompt', 3))[2]).toContain('[caco-landing ');
  expect((await untilChoices(fleet))[0].question).toContain('ended its turn without landing');
  await fleet.untilAgent('keeper', 'dormant');

  fleet.commit({lit: ''}, keeper.checkout);
  await fleet.json(['agent', 'complete', 'keeper', '--wait']);
  expect(await fleet.agent('keeper')).toMatchObject({state: 'completed'});
  expect(heard(keeper)).toHaveLength(3);
});

test('each turn leaves a checkpoint, and a wake that fails or crashes is tried again', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {restart: {delay_secs: 0}}');
  const keeper = await dormantAgent(fleet, 'keeper');
  for (const file of ['lamp', 'horn']) {
    await send(fleet, 'keeper', `run: touch ${file}`);
    await fleet.client.call('choices.resolve', {choice: (await untilChoices(fleet))[0].id, option: 1});
    await fleet.untilAgent('keeper', 'dormant');
  }
  const turns = (await fleet.json(['agent', 'checkpoints', 'keeper'])).filter(({turn}) => turn);
  expect(turns.map(({changes}) => changes.files)).toEqual([0, 1, 1]);

  const tried = join(fleet.folder, 'tried');
  installPiStandIn(fleet, `[ -e ${tried} ] || { touch ${tried}; exit 1; }`);
  await send(fleet, 'keeper', 'crash:');
  await untilNotes(keeper, 'prompt', 6);
  expect(await fleet.untilAgent('keeper', 'dormant')).toMatchObject({session_id: keeper.session_id});
  const revived = expect.stringContaining('revived after a crash');
  expect(heard(keeper).slice(3)).toEqual([revived, 'crash:', revived]);
});

test('a heartbeat wakes an agent only if it has a prompt, which that of pi-daemon always does', async () => {
  const fleet = newFleet();
  const flags = ['--env', 'CACO_PI_HEARTBEAT_PROMPT=Look at the lamp'];
  const [quiet, prompted, daemon, live] = await Promise.all([
    dormantAgent(fleet, 'quiet'),
    dormantAgent(fleet, 'prompted', {flags}),
    dormantAgent(fleet, 'daemon', {type: 'pi-daemon'}),
    spawnHeadless(fleet, 'pico', 'live'),
  ]);
  fleet.configure('agents: {heartbeat: {enabled: true, interval_secs: 1}}');

  expect((await untilNotes(prompted, 'prompt', 2))[1]).toMatch(/^\[caco-heartbeat .*Look at the lamp$/);
  expect((await untilNotes(daemon, 'prompt', 2))[1]).toContain('If your goal is not reached');
  const outcome = async (agent) => JSON.stringify(await fleet.json(['heartbeat', 'status', '--agent', agent]));
  await until('a receipt', async () => (await outcome('live')).includes('and recorded it'));
  expect(notesOf(live, 'entry')).toContain('caco-heartbeat');
  expect(await outcome('quiet')).toContain('a receipt only');
  expect([heard(live), heard(quiet)]).toEqual([['Keep watch'], ['Keep watch']]);
  expect((await historyOf(fleet, quiet)).filter((kind) => kind === 'starting')).toHaveLength(1);
});

test('/loop starts a loop that outlasts the process and wakes the agent', async () => {
  const fleet = newFleet();
  const keeper = await dormantAgent(fleet, 'keeper');
  for (const text of ['/loop soon', '/nothing', '/loop 4s Trim --the wick'])
    await fleet.json(['agent', 'slash', 'keeper', text]);

  expect((await untilNotes(keeper, 'prompt', 2))[1]).toMatch(/^\[caco-loop .*Trim --the wick$/);
  await fleet.json(['agent', 'slash', 'keeper', '/loop stop']);
  const logs = await fleet.untilOutput('keeper', 'has ended');
  expect(logs).toContain('Error: Use /loop 10m PROMPT');
  expect(logs).toContain('Error: /nothing is no command');
  expect(await fleet.json(['loop', 'list'])).toEqual([]);
  expect(heard(keeper).filter((prompt) => prompt.includes('/'))).toEqual([]);
});

test('an agent whose provider limits it is not put to sleep, and one whose checkout is gone fails to wake', async () => {
  const fleet = newFleet();
  await spawnHeadless(fleet, 'pi-on-demand', 'limited', 'limit:');
  await fleet.untilAgent('limited', ({diagnosis, activity}) => diagnosis === 'rate_limited' && activity === 'idle');
  await fleet.json([
    'agent',
    'new',
    '--type',
    'pi-on-demand',
    '--name',
    'keeper',
    '--goal',
    'Watch',
    '--model',
    'other/one',
  ]);
  const keeper = await fleet.untilAgent('keeper', 'dormant');
  expect(await fleet.agent('limited')).toMatchObject({state: 'running', diagnosis: 'rate_limited'});

  rmSync(keeper.checkout, {recursive: true});
  await send(fleet, 'keeper', 'Hello');
  expect(await fleet.untilAgent('keeper', 'failed')).toMatchObject({reason: 'its checkout was deleted'});
  await untilMessage(fleet, keeper, {status: 'undelivered'});
});
