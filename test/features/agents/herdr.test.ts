import {readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile, COUNTS_LAUNCHES, launchesOf, untilResult} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {HerdrSession, installHerdr, installRelease, ON_HERDR} from '../../support/herdr.ts';
import {untilChoices, untilMessage} from '../../support/inbox.ts';
import {spawnKeyRecorder} from '../../support/key-recorder.ts';
import {idleLookalike, installLookalike, notesOf, untilNotes} from '../../support/lookalike.ts';
import {isAlive, isFrozen} from '../../support/processes.ts';
import {KEY, openCaco, openCockpit, pasted} from '../../support/screen.ts';

const newFleet = fleetMaker();

function herdrFleet(config = ON_HERDR) {
  const fleet = newFleet({parent: '/tmp'});
  fleet.configure(config);
  return {fleet, herdr: installHerdr(fleet)};
}

const workspaceOf = ({node, project, id}) => `caco-${node}-${project}-${id}`;

test("an agent's whole life passes in a workspace of its own, and leaves the server and other workspaces", async () => {
  const {fleet, herdr} = herdrFleet();
  await herdr.start();
  await herdr.open('mine');
  const agent = await idleLookalike(installLookalike(fleet), 'keeper');
  expect(agent).toMatchObject({host: 'herdr', borrowed: false});
  expect(await herdr.workspaces()).toMatchObject([
    {label: 'mine', focused: true},
    {label: workspaceOf(agent), focused: false},
  ]);

  const sent = await fleet.json(['msg', 'send', 'keeper', '--body', 'Please run: make lamp', '--wait']);
  expect(sent.status).toBe('accepted');
  const [choice] = await untilChoices(fleet);
  await fleet.killDaemon();
  await fleet.json(['choices', 'resolve', choice.id, '--option', '1']);
  expect(await untilNotes(agent, 'ran')).toEqual(['make lamp']);
  await fleet.untilAgent('keeper', ({activity}) => activity === 'idle');

  await fleet.json(['agent', 'fork', 'keeper']);
  const pids = [agent.pid, Number(readFileSync(agentFile(agent, 'forks/1/ready'), 'utf8'))];
  expect(await herdr.labels()).toEqual(['mine', workspaceOf(agent), `${workspaceOf(agent)}-fork-1`]);
  await fleet.json(['agent', 'pause', 'keeper']);
  expect(pids.map(isFrozen)).toEqual([true, true]);
  expect(await fleet.json(['agent', 'resume', 'keeper'])).toMatchObject({pid: agent.pid});

  // The message may have arrived, so it is not pasted again. The screen shows that it did.
  await herdr.call('ui.lose_reply', {method: 'pane.send_input'});
  const {id} = await fleet.json(['msg', 'send', 'keeper', '--body', 'Please say: in doubt']);
  await untilMessage(fleet, agent, {id, status: 'accepted'});

  await fleet.json(['down']);
  expect([pids.map(isAlive), await herdr.labels()]).toEqual([[false, false], ['mine']]);
  expect(notesOf(agent, 'prompt').filter((text) => text.includes('in doubt'))).toHaveLength(1);
  expect(herdr.calls.filter(({request}) => request.params.text?.includes('in doubt'))).toHaveLength(1);
  expect(await fleet.json(['up'])).toMatchObject({resumed: [agent.id]});
  expect(await herdr.labels()).toEqual(['mine', workspaceOf(agent)]);
});

test('a project may choose its host, and an agent keeps the host and the session that it was made with', async () => {
  const {fleet, herdr} = herdrFleet('');
  const first = await fleet.spawn('first');
  fleet.configure('projects: [{name: lighthouse, agent_runtime: {multiplexer: herdr}}]');
  const second = await fleet.spawn('second');
  fleet.configure('agents: {runtime: {multiplexer: herdr, herdr: {session: other}}}');
  const third = await fleet.spawn('third');
  fleet.configure(`${ON_HERDR}projects: [{name: lighthouse, agent_runtime: {multiplexer: tmux}}]`);
  const fourth = await fleet.spawn('fourth');

  await fleet.json(['restart']);
  expect((await fleet.json(['agent', 'list'])).map(({host, state}) => `${host} ${state}`)).toEqual(
    ['tmux', 'herdr', 'herdr', 'tmux'].map((host) => `${host} running`),
  );
  expect([await herdr.labels(), await new HerdrSession(fleet, 'other').labels()]).toEqual([
    [workspaceOf(second)],
    [workspaceOf(third)],
  ]);
  for (const {id} of [first, fourth]) expect(fleet.tmux('list-sessions')).toContain(id);

  // While one host hangs, its agents are only stale, and those of another are served.
  process.kill(herdr.pid, 'SIGSTOP');
  try {
    await fleet.json(['msg', 'send', 'third', '--body', 'still here', '--wait']);
    await fleet.untilAgent('second', 'stale');
  } finally {
    process.kill(herdr.pid, 'SIGCONT');
  }
  await fleet.untilAgent('second', 'running');
});

test('a missing, old or mismatched Herdr is reported by a spawn and by doctor, and tmux is not used', async () => {
  const {fleet, herdr} = herdrFleet();
  const expectProblem = async (words) => {
    const message = expect.stringContaining(words);
    expect(await fleet.refusal(['agent', 'new', '--command', 'true'])).toMatchObject({
      code: 'host_unavailable',
      message,
    });
    expect(await fleet.refusal(['doctor'])).toMatchObject({message});
  };
  expect(await fleet.json(['doctor'])).toContainEqual(expect.objectContaining({name: 'herdr', status: 'ok'}));
  expect(await herdr.isRunning()).toBe(false);

  rmSync(join(fleet.bin, 'herdr'));
  await expectProblem('Herdr is not installed');
  installRelease(fleet, '0.7.5', 17);
  await expectProblem('Herdr 0.7.5 is too old');
  await herdr.start();
  installRelease(fleet, '0.9.3', 22);
  await expectProblem("Herdr's running server, 0.7.5, is too old");
  await herdr.stop();
  await herdr.start();
  installRelease(fleet, '0.8.2', 20);
  await expectProblem('the program is 0.8.2, and its running server 0.9.3');
  expect(await fleet.json(['agent', 'list', '--all'])).toEqual([]);

  installRelease(fleet, '0.9.3', 22);
  expect(await fleet.spawn('later')).toMatchObject({state: 'running', host: 'herdr'});
});

test('an exit code, the last output and a slow goodbye are kept, though Herdr would lose them', async () => {
  const {fleet, herdr} = herdrFleet();
  await fleet.json(['agent', 'new', '--name', 'brief', '--command', 'echo "last words$HERDR_PANE_ID."; exit 3'], {
    env: {HERDR_PANE_ID: 'w7:p7'},
  });
  expect(await fleet.untilAgent('brief', 'failed')).toMatchObject({exit_code: 3, last_output: 'last words.'});

  const goodbye = `trap 'sleep 1; echo saved >"$CACO_RESULT_DIR/goodbye"; exit' TERM; echo ready; while :; do sleep 1; done`;
  const slow = await fleet.spawn('slow', goodbye);
  await fleet.untilOutput('slow', 'ready');
  await herdr.call('ui.lose_reply', {method: 'pane.send_input'});
  const {id} = await fleet.json(['msg', 'send', 'slow', '--body', 'in doubt']);
  await untilMessage(fleet, slow, {id, reason: 'its terminal did not answer, so its fate is unknown'});
  expect(herdr.calls.flatMap(({request}) => request.params.text ?? [])).toEqual(['in doubt']);
  await fleet.json(['agent', 'stop', 'slow']);
  expect([await untilResult(slow, 'goodbye'), await herdr.labels()]).toEqual(['saved', []]);
});

test("when Herdr's server dies, its agent comes back once, and not as the shell that Herdr restores", async () => {
  const {fleet, herdr} = herdrFleet('agents: {runtime: {multiplexer: herdr}, restart: {delay_secs: 0}}');
  const agent = await fleet.spawn('keeper', COUNTS_LAUNCHES);
  await launchesOf(fleet, agent);
  process.kill(herdr.pid, 'SIGKILL');

  await fleet.untilAgent('keeper', ({state, pid}) => state === 'running' && pid !== agent.pid);
  await fleet.untilOutput('keeper', 'launched');
  expect(await herdr.labels()).toEqual([workspaceOf(agent)]);
  expect((await fleet.json(['feed'])).map(({text}) => text).join()).toContain('the Herdr server has gone');
  await herdr.call('ui.hand_off');
  await fleet.json(['msg', 'send', 'keeper', '--body', 'hello again', '--wait']);
  await fleet.untilOutput('keeper', 'hello again');
  expect(await launchesOf(fleet, agent)).toBe(2);
});

test("the cockpit embeds and attaches a Herdr pane, and --raw runs Herdr's own client", async () => {
  const {fleet} = herdrFleet();
  const agent = await spawnKeyRecorder(fleet, 'keys', '\\033[?2004h');
  const screen = await openCockpit(fleet);
  await screen.shows('keys listens', 'Herdr');
  const keys = `\x1b[13;2u\x02\x03日本語${pasted('a\rpaste')}`;
  screen.press(KEY.enter, keys, KEY.leave, 'a', 'attached', KEY.leave, 'q');
  expect(await agent.upTo('attached')).toBe(`${keys}attached`);
  await screen.exits();

  const raw = openCaco(fleet, ['agent', 'attach', 'keys', '--raw']);
  await raw.shows('keys listens');
  raw.press('raw');
  await agent.upTo('raw');
  raw.press('\x02q');
  expect(await raw.exits()).toMatchObject({exitCode: 0});
  expect(await fleet.agent('keys')).toMatchObject({state: 'running'});
});
