import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {changesOf, COUNTS_LAUNCHES, historyOf, runToEnd, statesOf, untilResult} from '../../support/agents.ts';
import {argumentsOf, installClaude, spawnClaude} from '../../support/claude-stand-in.ts';
import {readText} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {closedGate} from '../../support/gate.ts';
import {send} from '../../support/http.ts';
import {isAlive, processState} from '../../support/processes.ts';

const newFleet = fleetMaker();

const DESCENDANTS = {
  child: 'sh -c "$WAIT" "$CACO_RESULT_DIR/child" &',
  nohup: '(nohup sh -c "$WAIT" "$CACO_RESULT_DIR/nohup" >/dev/null 2>&1 &)',
  deaf: `(sh -c "trap '' TERM HUP; $WAIT" "$CACO_RESULT_DIR/deaf" &)`,
  ...(process.platform === 'linux' && {
    setsid: '(setsid sh -c "$WAIT" "$CACO_RESULT_DIR/setsid" 9<&- &)',
    cleared: '(setsid env -i PATH="$PATH" sh -c "$WAIT" "$CACO_RESULT_DIR/cleared" &)',
  }),
};

async function spawnFamily(fleet, name) {
  const script = ['WAIT=\'echo $$ >"$0"; exec sleep 120\'', ...Object.values(DESCENDANTS), 'exec cat'].join('\n');
  const agent = await fleet.spawn(name, script);
  const descendants = await Promise.all(Object.keys(DESCENDANTS).map((kind) => untilResult(agent, kind)));
  return [agent.pid, ...descendants.map(Number)];
}

/** Resolves to a gate that holds the agent's answer to SIGTERM. */
async function spawnSlowToStop(fleet, name) {
  const gate = closedGate(fleet);
  fleet.configure('agents: {stop_grace_secs: 600}');
  await fleet.spawn(name, `trap '${gate.wait}; exit' TERM; echo ready; while :; do sleep 1; done`);
  await fleet.untilOutput(name, 'ready');
  return gate;
}

test("pause freezes and stop ends every descendant, detached ones too, and nobody else's", async () => {
  const fleet = newFleet();
  fleet.configure('agents: {stop_grace_secs: 0.2}');
  const family = await spawnFamily(fleet, 'parent');
  const neighbours = await spawnFamily(fleet, 'neighbour');
  const frozen = () => [...family, ...neighbours].filter((pid) => processState(pid) === 'T');

  expect(await fleet.json(['agent', 'pause', 'parent'])).toMatchObject({state: 'paused', pid: family[0]});
  expect(frozen()).toEqual(family);
  expect(await fleet.json(['agent', 'resume', 'parent'])).toMatchObject({state: 'running', pid: family[0]});
  expect(frozen()).toEqual([]);

  await fleet.json(['agent', 'pause', 'parent']);
  expect(await fleet.json(['agent', 'stop', 'parent'])).toMatchObject({state: 'stopped', stopped: true, pid: null});
  expect([...family, ...neighbours].filter(isAlive)).toEqual(neighbours);
  expect(await fleet.refusal(['agent', 'pause', 'parent'])).toMatchObject({code: 'agent_invalid_state'});
});

test('an agent that ends by itself leaves no process behind', async () => {
  const fleet = newFleet();
  const agent = await runToEnd(fleet, 'brief', 'trap "" HUP; sleep 120 & echo $! >"$CACO_RESULT_DIR/server"');
  expect(isAlive(await untilResult(agent, 'server'))).toBe(false);
});

test('F5: a stop that outlasts its wait is accepted with HTTP 202, and a resume that meets it may retry', async () => {
  const fleet = newFleet();
  const gate = await spawnSlowToStop(fleet, 'slow');

  expect(await send(fleet, 'POST /agents/slow/stop', {body: {wait_secs: 0}})).toMatchObject({
    status: 202,
    data: {state: 'running', in_progress: 'stop', stopped: false, completed: false},
  });
  const again = await fleet.run(['agent', 'stop', 'slow', '--wait-secs', '0']);
  expect(again).toMatchObject({exitCode: 0, stdout: expect.stringContaining('accepted and not yet finished')});
  const resume = ['agent', 'resume', 'slow', '--request-id', 'resume-1'];
  expect(await fleet.refusal(resume)).toMatchObject({code: 'agent_stop_in_progress', retryable: true});

  gate.open();
  const agent = await fleet.untilAgent('slow', 'stopped');
  expect(await send(fleet, 'POST /agents/slow/stop')).toMatchObject({status: 200, data: {completed: true}});
  expect(await fleet.json(resume)).toMatchObject({state: 'running'});
  expect((await historyOf(fleet, agent)).slice(3)).toEqual(['stopped', 'pending', 'starting', 'running']);
});

test('a discard that is ordered during a stop is not lost', async () => {
  const fleet = newFleet();
  const gate = await spawnSlowToStop(fleet, 'slow');
  await fleet.client.call('agent.stop', {agent: 'slow', wait_secs: 0});
  await gate.reached();
  await fleet.client.call('agent.discard', {agent: 'slow', wait_secs: 0});

  gate.open();
  expect(await fleet.untilAgent('slow', 'discarded')).toMatchObject({in_progress: null});
});

test('F5: however stops and resumes race, the agent has one live run at most', async () => {
  const fleet = newFleet();
  // A process that missed its signal would outlast the test.
  fleet.configure('agents: {stop_grace_secs: 600}');
  const agent = await fleet.spawn('keeper', COUNTS_LAUNCHES);
  const order = (name) => fleet.client.call(`agent.${name}`, {agent: 'keeper'});

  for (const orders of ['stop resume resume', 'resume resume stop', 'resume pause stop resume', 'stop stop resume']) {
    const outcomes = await Promise.allSettled(orders.split(' ').map(order));
    const refusals = outcomes.flatMap(({reason}) => reason?.body ?? []);
    expect(refusals.filter(({code, retryable}) => !retryable && code !== 'agent_invalid_state')).toEqual([]);
  }
  await order('resume');
  const {pid} = await fleet.untilAgent('keeper', 'running');
  const launches = (await untilResult(agent, 'launches')).split('\n').map(Number);
  expect(launches.filter((other) => other !== pid).filter(isAlive)).toEqual([]);
  expect(isAlive(pid)).toBe(true);
});

test('a discard hides an agent and frees its name, and a restore undoes it, also with the checkout deleted', async () => {
  const fleet = newFleet();
  fleet.commit({'old.txt': 'old\n', '.gitignore': '*.log\n'});
  const agent = await runToEnd(
    fleet,
    'keeper',
    `echo one >committed.txt; echo kept >forced.log; git add -f .; git commit -qm 'Light the lamp'; git branch side
    echo two >>README.md; rm old.txt; echo three >untracked.sh; chmod +x untracked.sh; ln -s README.md link`,
  );
  const work = () => ['status --short --branch', 'log --all --format=%H', 'diff', 'branch'].map(inCheckout);
  const inCheckout = (command) => fleet.git(command.split(' '), agent.checkout);
  const [workBefore, diffBefore] = [work(), await fleet.json(['agent', 'diff', 'keeper'])];

  expect(await fleet.json(['agent', 'discard', 'keeper'])).toMatchObject({state: 'discarded'});
  expect(await fleet.json(['agent', 'list'])).toEqual([]);
  expect(await fleet.json(['agent', 'list', '--all'])).toMatchObject([{id: agent.id}]);
  await fleet.spawn('keeper');
  rmSync(agent.checkout, {recursive: true});
  expect(await fleet.refusal(['agent', 'resume', agent.id])).toMatchObject({code: 'checkout_missing'});
  expect(await fleet.json(['agent', 'diff', agent.id])).toEqual(diffBefore);

  expect(await fleet.json(['agent', 'restore', agent.id])).toMatchObject({state: 'stopped', name: 'keeper-2'});
  expect(work()).toEqual(workBefore);
  expect(await fleet.json(['agent', 'diff', agent.id])).toEqual(diffBefore);
  expect(await fleet.refusal(['agent', 'restore', 'keeper'])).toMatchObject({code: 'agent_invalid_state'});
});

test('a restore keeps the commits of its own branch when the agent had switched to another', async () => {
  const fleet = newFleet();
  const agent = await runToEnd(
    fleet,
    'wanderer',
    `echo one >first.txt; git add .; git commit -qm 'On its own branch'
    git switch -qc experiment HEAD^; echo two >second.txt; git add .; git commit -qm 'On another'`,
  );
  const branches = () => fleet.git(['branch', '--verbose', '--no-abbrev'], agent.checkout);
  const before = branches();
  rmSync(agent.checkout, {recursive: true});

  await fleet.json(['agent', 'restore', 'wanderer']);
  expect(branches()).toBe(before);
  expect(await changesOf(fleet, agent)).toEqual({'second.txt': 'added'});
});

test('`down` stops everything, `up` resumes what `down` stopped, and `restart` does both', async () => {
  const fleet = newFleet();
  installClaude(fleet);
  const talker = await spawnClaude(fleet, 'talker', 'Trim the wick');
  await fleet.spawn('retired');
  await fleet.client.call('agent.stop', {agent: 'retired'});
  const tmuxServer = fleet.tmux('display', '-p', '#{pid}');

  expect(await fleet.json(['down'])).toEqual({stopped: [talker.id]});
  expect([talker.pid, tmuxServer].filter(isAlive)).toEqual([]);
  expect(existsSync(join(fleet.stateFolder, 'daemon.sock'))).toBe(false);
  expect(await fleet.json(['status'])).toMatchObject({agents: {stopped: 2}});

  expect(await fleet.json(['up'])).toEqual({resumed: [talker.id], failed: []});
  expect(argumentsOf(talker, 2).at(-1)).toMatch(/^\[caco-resume\] .*restarted.*Carry on/);
  expect(await fleet.json(['restart'])).toEqual({resumed: [talker.id], failed: []});
  expect(await statesOf(fleet)).toEqual({talker: 'running', retired: 'stopped'});
  expect(await fleet.agent('talker')).toMatchObject({session_id: talker.session_id});
  expect(readText(talker.checkout, 'README.md')).toBe('# Lighthouse\n');
});

test('`up` resumes the agents of a `down` whose daemon died, and which the next one finished', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {stop_grace_secs: 3}');
  const slow = await fleet.spawn('slow', "trap '' TERM HUP INT; echo ready; exec cat");
  await fleet.untilOutput('slow', 'ready');
  await fleet.json(['daemon', 'stop']);
  await fleet.json(['daemon', 'start'], {env: {CACO_FAILPOINT: 'stop.stored'}});

  expect(await fleet.json(['down'])).toEqual({stopped: [slow.id]});
  expect(await fleet.json(['up'])).toEqual({resumed: [slow.id], failed: []});
});
