import {readFileSync} from 'node:fs';
import {agentFile, sessionOf} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {idleLookalike, installLookalike, notesOf, untilNotes} from '../../support/lookalike.ts';
import {isAlive, isFrozen} from '../../support/processes.ts';
import {profile, saveProfile} from '../../support/profiles.ts';
import {KEY, openCaco, openCockpit} from '../../support/screen.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

const forkFile = (agent, number, name) => readFileSync(agentFile(agent, `forks/${number}/${name}`), 'utf8');
const pidOf = (agent, number) => Number(forkFile(agent, number, 'ready'));
const forkLog = async (fleet, fork) => (await fleet.client.call('agent.logs', {agent: 'keeper', fork})).text;

test('a fork copies the conversation, and pause and stop cover it while messages go to the first pane', async () => {
  const fleet = installLookalike(newFleet());
  const agent = await idleLookalike(fleet, 'keeper');
  const {fork, ...forked} = await fleet.json(['agent', 'fork', 'keeper', '--prompt', 'Now say: forked']);
  expect(forked).toMatchObject({id: agent.id, pid: agent.pid, session_id: agent.session_id, forks: [{number: 1}]});
  expect(forked.lineage).toMatchObject([{transition: 'fork', from_agent_id: agent.id, to_agent_id: agent.id}]);
  expect(fork.session_id).not.toBe(agent.session_id);
  expect(forkFile(agent, 1, 'program.sh')).toMatch(new RegExp(`--fork-session.*--resume'? '?${agent.session_id}`));
  await fleet.untilAgent('keeper', ({forks}) => forks[0].activity === 'idle');

  await fleet.json(['msg', 'send', 'keeper', '--body', 'Please say: for the first', '--wait']);
  await fleet.untilOutput('keeper', 'for the first');
  expect(await forkLog(fleet, 1)).toContain('forked');
  expect(await forkLog(fleet, 1)).not.toContain('for the first');
  expect((await fleet.agent('keeper')).session_id).toBe(agent.session_id);

  const pid = pidOf(agent, 1);
  await fleet.killDaemon();
  expect(await fleet.json(['agent', 'pause', 'keeper'])).toMatchObject({forks: [{number: 1}]});
  expect([agent.pid, pid].map(isFrozen)).toEqual([true, true]);
  expect(await fleet.refusal(['agent', 'fork', 'keeper'])).toMatchObject({code: 'agent_invalid_state'});
  await fleet.json(['agent', 'resume', 'keeper']);
  expect([agent.pid, pid].map(isFrozen)).toEqual([false, false]);

  expect(await fleet.json(['agent', 'stop', 'keeper'])).toMatchObject({state: 'stopped', forks: []});
  expect([agent.pid, pid].map(isAlive)).toEqual([false, false]);
  expect(fleet.tmux('list-sessions', '-F', '#{session_name}')).toBe('caco');
});

test('a fork that is closed, crashes or cannot start leaves the agent running', async () => {
  const fleet = installLookalike(newFleet());
  const agent = await fleet.spawn('keeper', 'exec cat', ['--goal', 'Keep the lamp lit']);
  expect(await fleet.refusal(['agent', 'fork', 'keeper'])).toMatchObject({code: 'invalid_request'});
  expect(await fleet.refusal(['agent', 'fork', 'keeper', '--type', 'codex'])).toMatchObject({
    code: 'agent_start_failed',
    message: expect.stringContaining('codex is not on PATH'),
  });

  for (let count = 0; count < 3; count++) await fleet.json(['agent', 'fork', 'keeper', '--type', 'claude']);
  expect((await untilNotes(agent, 'prompt'))[0]).toMatch(/^\[caco-fork\].*Keep the lamp lit/s);
  expect(await fleet.refusal(['agent', 'unfork', 'keeper'])).toMatchObject({code: 'fork_not_found'});
  await fleet.json(['agent', 'unfork', 'keeper', '--fork', '2']);
  expect(isAlive(pidOf(agent, 2))).toBe(false);

  process.kill(pidOf(agent, 3), 'SIGKILL');
  fleet.tmux('kill-session', '-t', `=${sessionOf(agent)}-fork-4`);
  expect(await fleet.untilAgent('keeper', ({forks}) => forks.length === 0)).toMatchObject({
    state: 'running',
    pid: agent.pid,
  });
});

test("a fork has the agent's token scope, until it closes", async () => {
  const fleet = installLookalike(newFleet());
  const agent = await idleLookalike(fleet, 'keeper');
  await fleet.json(['agent', 'fork', 'keeper']);
  const token = /CACO_TOKEN='?([\w-]+)/.exec(forkFile(agent, 1, 'env.sh'))[1];
  const inside = {env: {CACO_TOKEN: token, CACO_AGENT_ID: agent.id}};
  expect(await fleet.json(['agent', 'status', 'set', 'from the fork'], inside)).toMatchObject({id: agent.id});
  expect(await fleet.refusal(['agent', 'pause'], inside)).toMatchObject({code: 'forbidden'});
  await fleet.json(['agent', 'unfork', 'keeper']);
  expect(await fleet.refusal(['agent', 'status'], inside)).toMatchObject({code: 'unauthorized'});
});

test('the cockpit forks, switches panes, shows that a fork asks, and sends no key to the wrong pane', async () => {
  const fleet = installLookalike(newFleet());
  const agent = await idleLookalike(fleet, 'keeper');
  const screen = await openCockpit(fleet);
  await screen.shows('Please keep watch');
  screen.press('f');
  await screen.shows('claude, with a copy of its conversation');
  screen.press(KEY.enter);
  await screen.shows('keeper · fork 1 (claude)');
  await fleet.untilAgent('keeper', ({forks}) => forks[0].activity === 'idle');
  screen.press(KEY.enter, 'Please run: make lamp');
  await screen.shows('run: make lamp');
  screen.press(KEY.enter);
  await screen.shows('NEEDS YOU', 'fork 1 asks', 'Do you want to proceed?');
  expect(await fleet.agent('keeper')).toMatchObject({state: 'running', activity: 'idle'});

  screen.press(KEY.leave, 'F');
  await screen.drops('Do you want to proceed?');
  const attached = openCaco(fleet, ['agent', 'attach', 'keeper', '--fork', '1']);
  await attached.shows('keeper · fork 1', 'Do you want to proceed?');
  attached.press(KEY.enter);
  await until('the command to run', () => notesOf(agent, 'ran').length > 0);

  await fleet.json(['agent', 'unfork', 'keeper']);
  await attached.shows('Please keep watch');
  attached.press('stray');
  await attached.shows('no longer has that fork');
  expect((await fleet.client.call('agent.logs', {agent: 'keeper'})).text).not.toContain('stray');
});

test("a fork of another type says which of the profile's limits it cannot enforce", async () => {
  const fleet = installLookalike(newFleet());
  fleet.installScript('pi', 'exec cat');
  saveProfile(fleet, 'careful', profile('disallowedTools: Read(.env)'));
  const order = [
    'agent',
    'new',
    '--type',
    'claude',
    '--name',
    'keeper',
    '--profile',
    'careful',
    '--goal',
    'Keep watch',
  ];
  expect((await fleet.json(order)).warnings).toEqual([]);

  const {warnings} = await fleet.json(['agent', 'fork', 'keeper', '--type', 'pi']);
  expect(warnings).toEqual([expect.stringMatching(/^Not enforced in fork 1: .*Read\(\.env\)/)]);
});
