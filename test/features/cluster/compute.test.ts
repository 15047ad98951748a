import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {linesOf} from '../../support/board.ts';
import {untilListed, untilNode, withBroker} from '../../support/cluster.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {closedGate, holdGit} from '../../support/gate.ts';
import {editIn} from '../../support/landing.ts';
import {
  configureCloud,
  CREATE,
  DESTROY,
  fleetsWithCloud,
  machinesOf,
  onMachine,
  untilHome,
  untilMachine,
} from '../../support/machines.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();
const CLOUD = ['--compute', 'cloud'];
const FAKE = ['--compute', 'fake'];
const configureFake = (fleet, provider, more = {}) =>
  fleet.configure(
    JSON.stringify({
      agents: {stop_grace_secs: 0, transient_compute: {providers: {fake: {type: 'fake', ...provider}}, ...more}},
    }),
  );
const pathsIn = async (fleet, agent) => (await fleet.json(['agent', 'diff', agent])).files.map(({path}) => path);

test('the fake provider needs no config or cluster, and records the same terms for the same launch', async () => {
  const fleet = newFleet();
  const [one, same] = [await fleet.spawn('one', 'exec cat', FAKE), await fleet.spawn('same', 'exec cat', FAKE)];
  const other = await fleet.spawn('other', 'exec  cat', FAKE);
  expect(one).toMatchObject({
    state: 'running',
    compute: {
      ...{provider: 'fake', phase: 'running', max_runtime_secs: 28_800, max_retries: 1},
      checks: [
        {name: 'admission', passed: true},
        {name: 'budget', passed: true},
      ],
      artifacts: {node: one.node, folder: join(one.checkout, '..')},
    },
  });
  expect(same.compute.launch_spec_hash).toBe(one.compute.launch_spec_hash);
  expect(other.compute.launch_spec_hash).not.toBe(one.compute.launch_spec_hash);
  expect((await fleet.run(['agent', 'status', 'one'])).stdout).toContain(one.compute.launch_spec_hash);
  expect(await fleet.spawn('plain', 'exec cat', ['--compute', 'local'])).toMatchObject({compute: null});

  await fleet.json(['agent', 'stop', 'one']);
  await untilMachine(fleet, ({agent_id: id, phase}) => id === one.id && phase === 'gone');
  const resumed = await fleet.json(['agent', 'resume', 'one']);
  expect(resumed).toMatchObject({id: one.id, state: 'running', compute: {phase: 'running'}});
  expect(resumed.compute.name).not.toBe(one.compute.name);
});

test('an agent waits for a machine past max_machines, and is stopped at its ceiling', async () => {
  const fleet = newFleet();
  configureFake(fleet, {max_machines: 1}, {default: 'fake'});
  await fleet.spawn('first', 'exec cat', ['--compute', 'default']);
  expect(await fleet.spawn('second', 'exec cat', FAKE)).toMatchObject({
    ...{state: 'pending', compute: null},
    reason: 'waiting for a machine of fake: 1 of max_machines 1 in use',
  });

  configureFake(fleet, {max_machines: 1, max_runtime_secs: 2});
  await fleet.json(['compute', 'destroy', 'first']);
  expect(await fleet.agent('first')).toMatchObject({state: 'stopped', reason: 'by `caco compute destroy`'});
  await fleet.untilAgent('second', ({reason}) => reason === 'its machine reached max_runtime_secs, 2s');
});

test('an order that could not start is refused, and stores nothing', async () => {
  const fleet = newFleet();
  const refusal = (...flags) => fleet.refusal(['agent', 'new', '--command', 'exec cat', ...flags]);
  expect(await refusal('--compute', 'default')).toMatchObject({code: 'compute_not_found'});
  expect(await refusal('--compute', 'constructor')).toMatchObject({guidance: expect.stringContaining('local, fake')});
  configureFake(fleet, {usd_per_hour: 2, daily_usd: 10});
  expect(await refusal(...FAKE)).toMatchObject({
    code: 'compute_over_budget',
    message: expect.stringContaining('$16.00'),
  });
  configureCloud(Object.assign(fleet, {node: 'atlas'}));
  expect(await refusal(...CLOUD)).toMatchObject({code: 'cluster_invalid_state'});
  expect(await refusal(...CLOUD, '--orchestrate')).toMatchObject({code: 'invalid_request'});
  expect(await fleet.json(['agent', 'list', '--all'])).toEqual([]);

  const file = fleet.write('bad.yaml', 'agents:\n  transient_compute:\n    providers:\n      cloud: {create: up}\n');
  expect((await fleet.refusal(['config', 'validate', file])).message).toMatch(/:4: .*cloud\.destroy: is missing/);
});

withBroker(
  'a machine joins, runs its agent and is destroyed; the work, logs and results come home under the same ID',
  async () => {
    const [atlas, borealis] = await fleetsWithCloud(newFleet, ['atlas', 'borealis']);
    const command = `echo "on $SET_ON with $GIVEN and \${OWN-no key}"; read line; echo "$line" >"$CACO_RESULT_DIR/said"`;
    const order = ['agent', 'new', '--name', 'far', '--command', command, '--env', 'GIVEN=this', ...CLOUD];
    const far = await atlas.json(order, {env: {OWN: 'a key'}});
    const machine = far.compute.name;
    expect(far).toMatchObject({state: 'running', node: machine, compute: {provider: 'cloud', phase: 'running'}});
    await atlas.untilOutput('far', 'on machine with this and no key');
    await untilListed(borealis, 'far', ({node}) => node === machine);
    for (const fleet of [atlas, borealis]) expect(await fleet.json(['agent', 'list'])).toMatchObject([{id: far.id}]);
    expect((await borealis.json(['node', 'list'])).find(({name}) => name === machine).standing).toBe('blocked');

    atlas.commit({'landed.txt': 'landed\n'}, far.checkout);
    await atlas.json(['agent', 'reintegrate', 'far', '--wait']);
    expect(readFileSync(join(atlas.repository, 'landed.txt'), 'utf8')).toBe('landed\n');
    atlas.commit({'committed.txt': 'committed\n'}, far.checkout);
    atlas.git(['branch', 'aside', 'HEAD^'], far.checkout);
    editIn(atlas, far, {'loose.txt': 'loose\n'});
    await atlas.json(['msg', 'send', 'far', '--body', 'Farewell']);

    const home = await untilHome(atlas, far.id);
    expect(home).toMatchObject({state: 'completed', exit_code: 0, warnings: []});
    expect(machinesOf(atlas)).toEqual([]);
    expect(await pathsIn(atlas, 'far')).toEqual(['committed.txt', 'loose.txt']);
    expect(atlas.git(['status', '--short', '--branch'], home.checkout)).toBe(`## ${home.branch}\n?? loose.txt`);
    expect(atlas.git(['rev-parse', 'aside'], home.checkout)).toBe(atlas.git(['rev-parse', 'HEAD^'], home.checkout));
    expect(readFileSync(join(home.compute.artifacts.folder, 'result/said'), 'utf8')).toContain('Farewell');
    expect((await atlas.json(['agent', 'logs', 'far'])).text).toContain('on machine with this');
    await untilListed(borealis, 'far', ({node}) => node === 'atlas');
    expect((await borealis.json(['node', 'list'])).map(({name}) => name)).toEqual(['borealis', 'atlas']);

    const again = await atlas.json(['agent', 'resume', 'far']);
    expect(again).toMatchObject({id: far.id, state: 'running', node: linesOf(atlas, 'created')[1]});
    atlas.git(['clean', '--force'], again.checkout);
    atlas.commit({'committed.txt': 'changed\n'}, again.checkout);
    await atlas.json(['agent', 'stop', 'far']);
    await untilHome(atlas, far.id);
    expect(existsSync(join(home.checkout, 'loose.txt'))).toBe(false);
    await atlas.json(['agent', 'complete', 'far', '--wait']);
    expect(readFileSync(join(atlas.repository, 'committed.txt'), 'utf8')).toBe('changed\n');
    expect(linesOf(atlas, 'destroyed')).toEqual(linesOf(atlas, 'created'));
  },
  150_000,
);

withBroker('a machine that fails or never joins is destroyed and tried again, up to max_retries', async () => {
  const create = `echo "$CACO_MACHINE" >>"$HOME/created"; echo "$CACO_JOIN_CODE"
    case $CACO_MACHINE in *-1) ;; *) echo 'no capacity' >&2; exit 3;; esac`;
  const [atlas] = await fleetsWithCloud(newFleet, ['atlas'], {create, timeout_secs: 2});
  const {code, message, agent} = await atlas.refusal(['agent', 'new', '--command', 'exec cat', ...CLOUD]);
  expect(code).toBe('agent_start_failed');
  expect(message).toContain('no machine in 2 attempts: its `create` exited with code 3: no capacity');
  await untilHome(atlas, agent.id);
  expect(linesOf(atlas, 'destroyed')).toEqual(linesOf(atlas, 'created'));
  expect(JSON.stringify(await atlas.json(['feed']))).toContain('it did not join within 2s');
  const {text} = await atlas.json(['agent', 'logs', agent.id, '--bootstrap']);
  expect(text).toContain('no capacity');
  expect(text).not.toContain('caco1.');
});

withBroker('a daemon that is killed makes no second machine, and finishes destroying the first', async () => {
  const [atlas] = await fleetsWithCloud(newFleet, ['atlas']);
  const [creating, destroying] = [closedGate(atlas, 'creating'), closedGate(atlas, 'destroying')];
  configureCloud(atlas, {create: `${creating.wait}; ${CREATE}`, destroy: `${destroying.wait}; exit 0`});
  const command = 'echo launched >>"$HOME/launches"; read line; echo "$line" >note.txt';
  const {id, state} = await atlas.spawn('far', command, [...CLOUD, '--async']);
  expect(state).toBe('pending');
  await atlas.json(['msg', 'send', 'far', '--body', 'Sent early']);
  await creating.reached();
  await atlas.killDaemon();
  creating.open();
  await atlas.json(['daemon', 'start']);

  await destroying.reached();
  await atlas.killDaemon();
  configureCloud(atlas);
  await atlas.json(['daemon', 'start']);
  const home = await untilHome(atlas, id);
  expect(readFileSync(join(home.checkout, 'note.txt'), 'utf8')).toContain('Sent early');
  expect([linesOf(atlas, 'created').length, linesOf(atlas, 'launches').length, machinesOf(atlas)]).toEqual([1, 1, []]);
});

withBroker(
  'a machine that falls silent once its agent has been sent is kept, and runs it once when it is back',
  async () => {
    const [atlas] = await fleetsWithCloud(newFleet, ['atlas']);
    const fetching = holdGit(atlas, 'caco::lighthouse');
    const {id, compute} = await atlas.spawn('far', 'echo launched >>"$HOME/launches"', [...CLOUD, '--async']);
    await fetching.reached();
    await atlas.json(['daemon', 'stop'], onMachine(atlas, compute.name));
    fetching.open();
    await untilNode(atlas, compute.name, ({unreachable_since: since}) => since);
    expect(await untilMachine(atlas, Boolean)).toMatchObject({name: compute.name, phase: 'running'});

    await atlas.json(['daemon', 'start'], onMachine(atlas, compute.name));
    expect(await untilHome(atlas, id)).toMatchObject({state: 'completed', compute: {name: compute.name}});
    expect(linesOf(atlas, 'launches')).toEqual(['launched']);
  },
);

withBroker('an agent that is stopped while its machine is made never runs, and the machine goes', async () => {
  const [atlas] = await fleetsWithCloud(newFleet, ['atlas']);
  const creating = closedGate(atlas);
  configureCloud(atlas, {create: `${creating.wait}; ${CREATE}`, destroy: 'echo stuck; exit 1'});
  const {id} = await atlas.spawn('far', 'echo launched >>"$HOME/launches"', [...CLOUD, '--async']);
  await creating.reached();
  await atlas.json(['agent', 'stop', 'far']);
  creating.open();
  await untilMachine(atlas, ({problem}) => problem === 'its `destroy` exited with code 1: stuck');
  configureCloud(atlas, {destroy: DESTROY});
  await atlas.json(['compute', 'destroy', 'far']);
  expect(await atlas.agent(id)).toMatchObject({state: 'stopped', compute: {phase: 'gone'}});
  expect([linesOf(atlas, 'launches'), machinesOf(atlas)]).toEqual([[], []]);
});

withBroker('a machine is kept while work would be lost, and every agent on it comes home', async () => {
  const [atlas] = await fleetsWithCloud(newFleet, ['atlas']);
  const bead = await atlas.json(['bd', 'create', '--title', 'Polish the lens']);
  const far = await atlas.spawn('far', `caco bd claim ${bead.id}; exec cat`, CLOUD);
  const lodger = await atlas.spawn('lodger', 'exec cat', ['--node', far.node]);
  editIn(atlas, lodger, {'lodger.txt': 'mine\n'});
  editIn(atlas, far, {'README.md': 'stashed\n'});
  atlas.git(['stash'], far.checkout);
  await until('the claim', async () => (await atlas.json(['bd', 'show', bead.id])).assignee === far.full_id);

  const kept = await atlas.refusal(['compute', 'destroy', 'far']);
  expect(kept).toMatchObject({code: 'machine_kept', message: expect.stringContaining('the stash')});
  expect((await atlas.run(['down'])).stdout).toContain(`The machine ${far.node} is still there: far: it has work in`);
  expect(machinesOf(atlas)).toEqual([far.node]);
  await atlas.json(['up']);
  await untilListed(atlas, 'far', ({unreachable_since: since}) => !since);
  atlas.git(['stash', 'pop'], far.checkout);
  await atlas.json(['compute', 'destroy', 'far']);
  expect([await pathsIn(atlas, 'far'), await pathsIn(atlas, 'lodger')]).toEqual([['README.md'], ['lodger.txt']]);
  expect(await atlas.agent('far')).toMatchObject({state: 'stopped', node: 'atlas', beads: [bead.id]});
});

withBroker('a machine that vanishes is given up only by force, and its last copied work is kept', async () => {
  const [atlas] = await fleetsWithCloud(newFleet, ['atlas']);
  const far = await atlas.spawn('far', 'exec cat', CLOUD);
  editIn(atlas, far, {'early.txt': 'early\n'});
  const {checkpoint} = await atlas.json(['agent', 'diff', 'far']);
  await until('its work to be copied', () => copiedCheckpoints(atlas).includes(checkpoint));
  await atlas.json(['daemon', 'stop'], onMachine(atlas, far.node));
  await untilListed(atlas, 'far', ({unreachable_since: since}) => since);
  expect(await atlas.refusal(['compute', 'destroy', 'far'])).toMatchObject({code: 'machine_kept'});

  await atlas.json(['compute', 'destroy', 'far', '--force']);
  expect(await atlas.agent('far')).toMatchObject({state: 'failed', reason: expect.stringContaining('by force')});
  expect(await pathsIn(atlas, 'far')).toEqual(['early.txt']);

  const patch =
    'diff --git a/late.txt b/late.txt\nnew file mode 100644\n--- /dev/null\n+++ b/late.txt\n@@ -0,0 +1 @@\n+late\n';
  atlas.write(join(atlas.folder, 'upload/last.patch'), patch);
  const manifest = {agent: {id: far.id}, patches: ['last.patch']};
  await atlas.json([
    'agent',
    'import-artifacts',
    '--manifest',
    atlas.write(join(atlas.folder, 'upload/m.json'), JSON.stringify(manifest)),
  ]);
  expect(await pathsIn(atlas, 'far')).toEqual(['late.txt']);
  expect((await atlas.json(['agent', 'checkpoints', 'far'])).map(({reason}) => reason)).toContain('replaced');
});

withBroker('`down` brings the work home and destroys the machine, and `up` makes another', async () => {
  const [atlas] = await fleetsWithCloud(newFleet, ['atlas']);
  const far = await atlas.spawn('far', 'echo "$CACO_NODE" >>nodes.txt; echo noted; exec cat', CLOUD);
  await atlas.untilOutput('far', 'noted');
  expect(await atlas.json(['down'])).toEqual({stopped: [far.id]});
  expect(machinesOf(atlas)).toEqual([]);

  await atlas.json(['up']);
  const again = await atlas.untilAgent(far.id, 'running');
  await atlas.untilOutput('far', 'noted');
  expect(readFileSync(join(again.checkout, 'nodes.txt'), 'utf8')).toBe(`${far.node}\n${again.node}\n`);
});

withBroker('a machine stops its agent at the ceiling while its maker is away', async () => {
  const [atlas] = await fleetsWithCloud(newFleet, ['atlas'], {max_runtime_secs: 20});
  const far = await atlas.spawn('far', 'exec cat', CLOUD);
  await atlas.json(['daemon', 'stop']);
  const reason = 'its machine reached max_runtime_secs, 20s';
  const there = () => atlas.json(['agent', 'status', far.id], onMachine(atlas, far.node));
  await until('it to be stopped', async () => (await there()).reason === reason);
  await atlas.json(['daemon', 'start']);
  expect(await untilHome(atlas, far.id)).toMatchObject({state: 'stopped', reason});
});

function copiedCheckpoints(fleet) {
  const folder = join(fleet.stateFolder, 'projects');
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.git'))
    .map((name) => fleet.git(['for-each-ref', 'refs/caco/checkouts/*/foreign'], join(folder, name)))
    .join();
}
