import {chmodSync, existsSync, rmSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile, changesOf, statesOf, untilResult} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {agentWithWork, editIn} from '../../support/landing.ts';
import {idleLookalike, installLookalike, untilNotes} from '../../support/lookalike.ts';
import {isAlive} from '../../support/processes.ts';
import {rewind, takeTurn, untilTurn, workOf} from './support.ts';

const newFleet = fleetMaker();

test("a rewind restores exactly the files of that turn, and leaves the original agent's work in place", async () => {
  const fleet = installLookalike(newFleet());
  fleet.commit({'old.txt': 'to be deleted\n', 'run.sh': 'echo\n'});
  const keeper = await idleLookalike(fleet, 'keeper');
  await untilTurn(fleet, keeper, 1);
  const inCheckout = (path) => join(keeper.checkout, path);

  fleet.commit({'lamp.txt': 'committed\n'}, keeper.checkout);
  editIn(fleet, keeper, {'README.md': 'edited\r\n', 'notes/é "draft".txt': 'untracked\n'});
  writeFileSync(inCheckout('lens.bin'), Buffer.from([0, 255, 1]));
  rmSync(inCheckout('old.txt'));
  chmodSync(inCheckout('run.sh'), 0o755);
  symlinkSync('lamp.txt', inCheckout('link'));
  await takeTurn(fleet, keeper, 2, 'Trim the wick');
  const atTurnTwo = workOf(fleet, keeper);

  rmSync(inCheckout('link'));
  fleet.commit({'lamp.txt': 'a wrong turning\n', 'later.txt': 'later\n'}, keeper.checkout);
  editIn(fleet, keeper, {'README.md': 'still uncommitted\n'});
  await takeTurn(fleet, keeper, 3, 'Paint the tower');
  const latest = workOf(fleet, keeper);

  const points = await fleet.json(['decision-point', 'list', 'keeper']);
  expect(points.map(({kind, summary}) => `${kind} ${summary}`)).toEqual([
    ...['turn Please keep watch', 'commit A change', 'turn Trim the wick'],
    ...['commit A change', 'turn Paint the tower'],
  ]);
  expect(points[2]).toMatchObject({id: 'turn-2', branch: keeper.branch, head: atTurnTwo.head, changes: {files: 7}});
  expect(points[2].diff_excerpt).toContain('+committed');
  const {stdout: patch} = await fleet.run(['decision-point', 'diff', 'keeper', '--decision-point-id', points[3].id]);
  expect(patch).toMatch(/^diff --git[^]*-committed\n\+a wrong turning/);

  const {successor} = await rewind(fleet, keeper, 'turn-2', '--reason', 'try brass');
  expect(workOf(fleet, successor)).toEqual(atTurnTwo);
  expect(fleet.git(['branch', '--show-current'], successor.checkout)).toBe(successor.branch);
  expect(successor).toMatchObject({name: 'keeper-2', lineage: [{transition: 'retry', decision_point_id: 'turn-2'}]});
  const [prompt] = await untilNotes(successor, 'prompt');
  expect(prompt).toMatch(/^Please keep watch\n\n\[caco-rewind\][^]*try brass[^]*lens\.bin[^]*user: Trim the wick/);
  expect(prompt).not.toContain('Paint the tower');

  expect(workOf(fleet, keeper)).toEqual(latest);
  expect(await fleet.agent(keeper.id)).toMatchObject({state: 'running', pid: keeper.pid});
  await untilTurn(fleet, successor, 1);
  expect(await fleet.json(['decision-point', 'list', successor.id])).toMatchObject([{summary: 'Please keep watch'}]);
  expect((await fleet.json(['agent', 'diff', successor.id, '--turn', '1'])).files).toEqual([]);

  const atCommit = (await rewind(fleet, keeper, atTurnTwo.head.slice(0, 8), '--command', 'exec cat')).successor;
  expect(workOf(fleet, atCommit)).toMatchObject({head: atTurnTwo.head, status: ''});
  expect(await changesOf(fleet, atCommit)).toEqual({'lamp.txt': 'added'});
});

test('a handoff takes the files as the agent leaves them, with a bounded and redacted brief, once', async () => {
  const fleet = newFleet();
  const secrets = ['sk-ant-abcdef0123456789', 'hunter-two'];
  const command = `trap 'echo last >words.txt; exit' TERM; seq 50000; echo "${secrets[0]} $DOOR_PASSWORD"; cat`;
  const keeper = await fleet.spawn('keeper', command, ['--env', `DOOR_PASSWORD=${secrets[1]}`]);
  await fleet.untilOutput(keeper.id, secrets[1]);
  editIn(fleet, keeper, {'a.env': secrets.join('\n'), 'b.txt': 'a line\n'.repeat(50_000)});
  for (let number = 0; number < 200; number += 1) editIn(fleet, keeper, {[`many/${number}.txt`]: 'x\n'});

  const order = ['--request-id', 'once', 'agent', 'wip-handoff', '--agent-id', keeper.id];
  const tells = 'printf "%s\\n" "$CACO_BRIEF" >"$CACO_RESULT_DIR/brief"; exec cat';
  const {successor, decision_point: point, brief} = await fleet.json([...order, '--command', tells]);

  expect(isAlive(keeper.pid)).toBe(false);
  expect(workOf(fleet, successor)).toEqual(workOf(fleet, keeper));
  expect(workOf(fleet, successor).files['words.txt']).toBe('file last\n');
  expect(await untilResult(successor, 'brief')).toBe(brief);
  expect(brief).toMatch(/^\[caco-handoff\][^]*words\.txt[^]*50000\n\*\*\* \*\*\*/);
  expect(point.diff_excerpt).toMatch(/a\.env[^]*\+\*\*\*\n\+\*\*\*/);
  for (const text of [brief, point.diff_excerpt, point.session_excerpt]) {
    expect(text.length).toBeLessThanOrEqual(10_000);
    for (const secret of secrets) expect(text).not.toContain(secret);
  }

  await fleet.killDaemon();
  expect((await fleet.json([...order, '--command', tells])).successor.id).toBe(successor.id);
  expect(await statesOf(fleet)).toEqual({keeper: 'stopped', 'keeper-2': 'running'});
});

test('a successor that still waits for its place survives a killed daemon and the pruning of the original', async () => {
  const fleet = newFleet();
  fleet.configure('concurrency: {max_agents: 1}');
  const keeper = await agentWithWork(fleet, 'keeper', {'lamp.txt': '1\n'});
  editIn(fleet, keeper, {'draft.txt': 'new\n'});
  const work = workOf(fleet, keeper);
  await fleet.spawn('next-in-line');
  const {successor} = await fleet.json(['agent', 'wip-handoff', 'keeper']);
  expect(successor.state).toBe('pending');

  await fleet.killDaemon();
  await fleet.json(['agent', 'discard', keeper.id]);
  expect((await fleet.json(['prune', 'run', '--discarded'])).removed).toEqual([keeper.id]);
  await fleet.json(['agent', 'stop', 'next-in-line']);

  expect(workOf(fleet, await fleet.untilAgent(successor.id, 'running'))).toEqual(work);
  await fleet.json(['agent', 'complete', successor.id, '--commit', '--wait']);
  expect(fleet.git(['ls-tree', '--name-only', 'main'])).toBe('README.md\ndraft.txt\nlamp.txt');
  expect((await fleet.refusal(['decision-point', 'list', keeper.id])).code).toBe('checkout_pruned');
});

test('a handoff whose daemon is killed while the agent stops is finished by the next, with its variables', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {stop_grace_secs: 600}');
  const release = join(fleet.folder, 'release');
  const lingers = `trap 'echo stopping; until [ -e ${release} ]; do sleep 0.05; done; echo last >words.txt; exit' TERM`;
  const keeper = await fleet.spawn('keeper', `${lingers}; echo ready; cat`);
  await fleet.untilOutput('keeper', 'ready');

  const order = {
    agent: 'keeper',
    command: 'echo "$DOOR_KEY" >"$CACO_RESULT_DIR/key"; exec cat',
    env: {DOOR_KEY: 'brass'},
  };
  const lost = fleet.client.call('agent.wip-handoff', order, 'once').catch(() => 'lost');
  await fleet.untilOutput('keeper', 'stopping');
  await fleet.killDaemon();
  expect(await lost).toBe('lost');
  await fleet.json(['daemon', 'start']);
  fleet.write(release, '');

  const successor = await fleet.untilAgent('keeper-2', 'running');
  expect(await untilResult(successor, 'key')).toBe('brass');
  expect(workOf(fleet, successor).files['words.txt']).toBe('file last\n');
  expect((await fleet.client.call('agent.wip-handoff', order, 'once')).successor.id).toBe(successor.id);
  expect(await statesOf(fleet)).toEqual({keeper: 'stopped', 'keeper-2': 'running'});
  expect((await fleet.agent('keeper')).reason).toBe('it has handed its work to keeper-2');
  expect(existsSync(agentFile(keeper, 'handoff.json'))).toBe(false);
});
