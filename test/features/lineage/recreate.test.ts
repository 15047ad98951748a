import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile, COUNTS_LAUNCHES, launchesOf, statesOf, untilResult} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {editIn} from '../../support/landing.ts';
import {installLookalike, idleLookalike, untilNotes} from '../../support/lookalike.ts';
import {isAlive} from '../../support/processes.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();
const profile = (word) =>
  `---\nname: keeper\ncommand: echo "${word} $LAMP $WICK $OIL" >"$CACO_RESULT_DIR/said"; exec cat\n---\n`;

test('a running agent is relaunched with its name, and a fresh checkout, environment and profile', async () => {
  const fleet = newFleet();
  const file = fleet.write(join(fleet.stateFolder, 'profiles/keeper.md'), profile('first'));
  const flags = ['--name', 'keeper', '--profile', 'keeper', '--env', 'LAMP=asked'];
  const old = await fleet.json(['agent', 'new', ...flags], {env: {WICK: 'old', OIL: 'old'}});
  fleet.write(file, profile('second'));
  fleet.commit({'news.txt': 'later\n'});

  const fresh = await fleet.json(['agent', 'recreate', 'keeper'], {env: {LAMP: 'inherited', WICK: 'new'}});

  expect(fresh).toMatchObject({name: 'keeper', state: 'running'});
  expect(fresh.lineage).toMatchObject([{transition: 'recreate', from_agent_id: old.id, to_agent_id: fresh.id}]);
  expect(await untilResult(fresh, 'said')).toBe('second asked new');
  expect(readFileSync(join(fresh.checkout, 'news.txt'), 'utf8')).toBe('later\n');
  expect(isAlive(old.pid)).toBe(false);
  expect(await statesOf(fleet)).toEqual({keeper: 'running'});
  expect((await fleet.agent('keeper')).id).toBe(fresh.id);
  expect(await fleet.refusal(['agent', 'recreate', old.id])).toMatchObject({successor: fresh.id});
});

test('a stopped agent stays stopped, its work is kept, and a resume launches the successor with its goal', async () => {
  const fleet = installLookalike(newFleet());
  const old = await idleLookalike(fleet, 'keeper');
  editIn(fleet, old, {'draft.txt': 'unlanded\n'});
  await fleet.json(['agent', 'stop', 'keeper']);

  const fresh = await fleet.json(['agent', 'recreate', 'keeper']);

  expect(await statesOf(fleet)).toEqual({keeper: 'stopped', 'keeper-old': 'stopped'});
  expect(existsSync(join(fresh.checkout, 'README.md'))).toBe(true);
  expect(existsSync(join(fresh.checkout, 'draft.txt'))).toBe(false);
  expect(existsSync(agentFile(fresh, 'runs'))).toBe(false);

  await fleet.json(['agent', 'resume', 'keeper']);
  expect(await untilNotes(fresh, 'prompt')).toEqual(['Please keep watch']);
  expect((await fleet.json(['prune', 'run', '--discarded'])).removed).toEqual([]);
  expect(readFileSync(join(old.checkout, 'draft.txt'), 'utf8')).toBe('unlanded\n');
});

test('an agent whose only work is on a side branch, or in a stash, is not discarded', async () => {
  const fleet = newFleet();
  const [sided, stashed] = [await fleet.spawn('sided'), await fleet.spawn('stashed')];
  fleet.git(['switch', '--create', 'side'], sided.checkout);
  fleet.commit({'aside.txt': 'x\n'}, sided.checkout);
  fleet.git(['switch', '-'], sided.checkout);
  editIn(fleet, stashed, {'README.md': 'later\n'});
  fleet.git(['stash'], stashed.checkout);

  for (const {id} of [sided, stashed]) await fleet.json(['agent', 'recreate', id]);
  expect(await statesOf(fleet)).toMatchObject({'sided-old': 'stopped', 'stashed-old': 'stopped'});
});

test('another runtime replaces the agent, and a refused order leaves it running', async () => {
  const fleet = installLookalike(newFleet());
  const old = await idleLookalike(fleet, 'keeper', ['--model', 'opus']);

  expect((await fleet.refusal(['agent', 'recreate', 'keeper', '--profile', 'nobody'])).code).toBe('profile_not_found');
  expect(await fleet.agent('keeper')).toMatchObject({id: old.id, state: 'running', lineage: []});

  const fresh = await fleet.json(['agent', 'recreate', 'keeper', '--command', 'exec cat', '--reason', 'too dear']);
  expect(fresh).toMatchObject({type: 'command', model: null, lineage: [{transition: 'replace', reason: 'too dear'}]});
});

test('a daemon killed in a recreation leaves one successor, launched only once its predecessor has gone', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {stop_grace_secs: 600}');
  const release = join(fleet.folder, 'release');
  const lingers = `trap 'until [ -e ${release} ]; do sleep 0.05; done; exit' TERM`;
  const old = await fleet.spawn('keeper', `${lingers}; ${COUNTS_LAUNCHES.replace('exec cat', 'cat')}`);
  await fleet.untilOutput(old.id, 'launched');

  const order = ['--request-id', 'once', 'agent', 'recreate', 'keeper'];
  const lost = fleet.client.call('agent.recreate', {agent: 'keeper'}, 'once').catch(() => 'lost');
  const waiting = await fleet.untilAgent('keeper', ({reason}) => reason.includes('waiting for its predecessor'));
  await fleet.killDaemon();
  expect(await lost).toBe('lost');
  await fleet.json(['daemon', 'start']);
  expect([(await fleet.agent('keeper')).state, isAlive(old.pid)]).toEqual(['pending', true]);

  fleet.write(release, '');
  const fresh = await fleet.json(order);
  expect(fresh).toMatchObject({id: waiting.id, state: 'running'});
  expect(await launchesOf(fleet, fresh)).toBe(1);
  await until('the predecessor to go', () => !isAlive(old.pid));
  expect(await statesOf(fleet)).toEqual({keeper: 'running'});
});
