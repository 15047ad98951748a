import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {readAgentFile} from '../../support/agents.ts';
import {
  configuredFleets,
  configureNode,
  runningFleets,
  untilAllMeet,
  untilNode,
  withBroker,
} from '../../support/cluster.ts';
import {actingAs, SHOWS_TOKEN} from '../../support/delegation.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {closedGate} from '../../support/gate.ts';
import {agentWithWork, commitsOn, editIn, untilLanding} from '../../support/landing.ts';
import {hasClosedItsFiles} from '../../support/processes.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();
const NODES = ['atlas', 'borealis', 'cirrus'];
const on = (node) => ['--node', node];

withBroker("work lands in the home's own repository, by the home's check, one landing at a time", async () => {
  const [atlas, borealis] = (await runningFleets(newFleet, NODES.slice(0, 2))).fleets;
  const gate = closedGate(atlas);
  configureNode(atlas, {projects: [{name: 'lighthouse', integration: {check: `${gate.wait}; [ ! -e bad ]`}}]});
  const far = await agentWithWork(atlas, 'far', {'far.txt': 'far\n'}, on('borealis'));
  const near = await agentWithWork(atlas, 'near', {'near.txt': 'near\n'}, on('atlas'));
  const bad = await agentWithWork(atlas, 'bad', {bad: ''}, on('borealis'));

  await atlas.json(['agent', 'reintegrate', 'far']);
  await gate.reached();
  await borealis.json(['agent', 'reintegrate', 'near']);
  await atlas.untilAgent('near', ({landing}) => landing.reason === "waiting for another node's landing");
  expect(await borealis.json(['landing', 'list'])).toHaveLength(2);
  gate.open();
  const landed = [await untilLanding(atlas, far, 'landed'), await untilLanding(atlas, near, 'landed')];
  expect(commitsOn(atlas).slice(1)).toEqual(landed.map(({commit}) => commit));
  expect(readFileSync(join(atlas.repository, 'far.txt'), 'utf8')).toBe('far\n');
  expect(await atlas.refusal(['agent', 'complete', bad.id, '--wait'])).toMatchObject({
    landing: {cause: 'check_failed'},
  });

  atlas.commit({'README.md': 'From afar\n'}, far.checkout);
  atlas.write('README.md', 'My own edit\n');
  const {landing} = await atlas.refusal(['agent', 'complete', 'far', '--wait']);
  expect(landing).toMatchObject({cause: 'target_dirty', files: ['README.md']});
  atlas.git(['restore', 'README.md']);
  expect(await atlas.json(['landing', 'retry', landing.id, '--wait'])).toMatchObject({status: 'landed'});
});

withBroker(
  'a project with a remote has one home, whether or not each node declares it, and the home can move',
  async () => {
    const {fleets} = await configuredFleets(newFleet, NODES);
    const [atlas, borealis, cirrus] = fleets;
    const bare = join(atlas.folder, 'shared.git');
    atlas.git(['clone', '--bare', atlas.repository, bare]);
    const declare = (home) => {
      for (const fleet of [atlas, borealis])
        configureNode(fleet, {projects: [{name: 'beacon', remote: `file://${bare}`, home}]});
    };
    declare('atlas');
    await Promise.all(fleets.map((fleet) => fleet.json(['daemon', 'start'])));
    await untilAllMeet(fleets);

    const {id} = await cirrus.json(['bd', 'create', '--title', 'Paint']);
    expect(await borealis.json(['@borealis', 'bd', 'list'])).toMatchObject([{id}]);
    for (const {node} of [borealis, cirrus]) {
      await agentWithWork(cirrus, node, {[node]: ''}, on(node));
      await cirrus.json(['agent', 'reintegrate', node, '--wait']);
    }
    expect(commitsOn(atlas, 'main', bare)).toHaveLength(3);

    const exported = cirrus.write(join(cirrus.folder, 'beads.jsonl'), (await cirrus.run(['bd', 'export'])).stdout);
    await atlas.json(['daemon', 'stop']);
    expect(await cirrus.refusal(['bd', 'list'])).toMatchObject({code: 'node_unreachable', node: 'atlas'});
    const waiting = await cirrus.agent('cirrus');
    cirrus.commit({later: ''}, waiting.checkout);
    await cirrus.json(['agent', 'complete', 'cirrus']);
    await cirrus.untilAgent('cirrus', ({landing}) => /waiting for atlas/.test(landing.reason));

    declare('borealis');
    for (const fleet of [borealis, cirrus]) {
      await untilNode(fleet, 'atlas', ({unreachable_since: since}) => since);
      await fleet.json(['node', 'forget', 'atlas']);
    }
    await until('the home to move', async () => (await cirrus.run(['bd', 'import', exported])).exitCode === 0);
    expect(await borealis.json(['bd', 'list'])).toMatchObject([{id}]);
    await untilLanding(cirrus, waiting, 'landed');
    expect(commitsOn(atlas, 'main', bare)).toHaveLength(4);
  },
);

withBroker("the home's radar finds conflicts between the agents of any two nodes", async () => {
  const [atlas, , cirrus] = (await runningFleets(newFleet, NODES)).fleets;
  const agents = await Promise.all(NODES.map((node) => atlas.spawn(`on-${node}`, 'exec cat', on(node))));
  const pairs = async () =>
    (await cirrus.json(['agent', 'conflicts'])).map(({names, files}) => `${names.sort()} ${files}`).sort();

  editIn(atlas, agents[0], {'one.txt': 'a\n'});
  editIn(atlas, agents[1], {'one.txt': 'b\n', 'two.txt': 'b\n'});
  editIn(atlas, agents[2], {'two.txt': 'c\n'});
  expect(await pairs()).toEqual(['on-atlas,on-borealis one.txt', 'on-borealis,on-cirrus two.txt']);
  expect((await cirrus.agent('on-atlas')).conflicts).toMatchObject([{agent_id: agents[1].id}]);

  await atlas.json(['agent', 'discard', 'on-borealis']);
  await atlas.untilAgent('on-atlas', ({conflicts}) => conflicts.length === 0);
  expect(await pairs()).toEqual([]);
});

withBroker('a handoff moves commits and uncommitted files to another node, and they land from there', async () => {
  const [atlas] = (await runningFleets(newFleet, NODES)).fleets;
  const first = await agentWithWork(atlas, 'first', {'landed.txt': 'early\n'}, on('borealis'));
  await atlas.json(['agent', 'reintegrate', 'first', '--wait']);
  atlas.commit({'committed.txt': 'yes\n'}, first.checkout);
  editIn(atlas, first, {'loose.txt': 'not yet\n'});

  const handOff = ['agent', 'wip-handoff', 'first', '--node'];
  expect(await atlas.refusal([...handOff, 'cirrus', '--type', 'codex', '--goal', 'Go'])).toMatchObject({
    code: 'node_ineligible',
  });
  expect(await atlas.json([...handOff, 'cirrus', '--dry-run'])).toMatchObject({successor: null});
  expect(await atlas.agent('first')).toMatchObject({state: 'running'});

  const {successor} = await atlas.json([...handOff, 'cirrus']);
  expect(successor).toMatchObject({node: 'cirrus', name: 'first-2', state: 'running'});
  expect(await atlas.agent(first.id)).toMatchObject({
    state: 'stopped',
    reason: 'it has handed its work to first-2, on cirrus',
  });
  expect(atlas.git(['status', '--short'], successor.checkout)).toBe('?? loose.txt');
  expect(readAgentFile(first, 'checkout/loose.txt')).toContain('not yet');
  expect((await atlas.json(['agent', 'diff', 'first-2'])).files.map(({path}) => path)).toEqual([
    'committed.txt',
    'loose.txt',
  ]);
  await atlas.json(['agent', 'complete', 'first-2', '--commit', '--wait']);
  expect(atlas.git(['ls-files']).split('\n')).toEqual(['README.md', 'committed.txt', 'landed.txt', 'loose.txt']);
});

withBroker(
  'F13 across nodes: one of many claimants wins, and an old holder is refused and keeps its branch',
  async () => {
    const {fleets} = await runningFleets(newFleet, NODES, {
      projects: [{name: 'lighthouse', integration: {approval: 'auto'}}],
    });
    const [atlas] = fleets;
    const {id} = await atlas.json(['bd', 'create', '--title', 'Paint the door']);
    const claimants = await Promise.all(
      [...fleets, ...fleets.slice(1)].map(async (fleet, index) => ({
        ...(await actingAs(fleet, await atlas.spawn(`claimant-${index}`, SHOWS_TOKEN, on(fleet.node)))),
        fleet,
      })),
    );
    const act = ({fleet, env}, ...args) =>
      fleet.run(['bd', ...args, '--json'], {env}).then(({stdout}) => JSON.parse(stdout));

    const outcomes = await Promise.all(claimants.map((claimant) => act(claimant, 'claim', id)));
    expect(outcomes.map(({ok, error}) => ok || error.code).sort()).toEqual([...Array(4).fill('bead_claimed'), true]);

    const [, old, next] = claimants;
    await atlas.json(['bd', 'release', id]);
    expect(await act(old, 'claim', id)).toMatchObject({data: {assignee: old.full_id}});
    atlas.commit({'old.txt': 'kept\n'}, old.checkout);
    expect(await act(next, 'claim', id, '--force')).toMatchObject({error: {code: 'forbidden'}});
    expect(await act(next, 'close', id, '--as', old.full_id)).toMatchObject({ok: false});
    await atlas.json(['bd', 'release', id]);
    await act(next, 'claim', id);
    for (const order of ['close', 'release'])
      expect(await act(old, order, id)).toMatchObject({error: {code: 'bead_not_held'}});
    expect(readAgentFile(old, 'checkout/old.txt')).toContain('kept');
    await old.fleet.json(['agent', 'reintegrate'], {env: old.env});
    expect(await untilLanding(atlas, old, 'rejected')).toMatchObject({cause: 'bead_not_held'});
    expect(await atlas.json(['agent', 'reintegrate', old.id, '--wait'])).toMatchObject({status: 'landed'});

    atlas.commit({'next.txt': ''}, next.checkout);
    await next.fleet.json(['agent', 'complete'], {env: next.env});
    await until(
      'its landing to close the bead',
      async () => (await atlas.client.call('bd.show', {bead: id})).status === 'closed',
    );

    const [idler, {id: needless}] = [claimants[3], await atlas.json(['bd', 'create', '--title', 'Dry the sea'])];
    await act(idler, 'claim', needless);
    await idler.fleet.json(['agent', 'complete'], {env: idler.env});
    await until(
      'an end with nothing to land to close the bead',
      async () => (await atlas.client.call('bd.show', {bead: needless})).status === 'closed',
    );
  },
);

withBroker('work that was pushed as its daemon died has landed, even if its bead is taken meanwhile', async () => {
  const {fleets} = await runningFleets(newFleet, NODES.slice(0, 2), {
    projects: [{name: 'lighthouse', integration: {approval: 'auto'}}],
  });
  const [atlas, borealis] = fleets;
  const {id: bead} = await atlas.json(['bd', 'create', '--title', 'Paint the door']);
  const painter = await actingAs(borealis, await atlas.spawn('painter', SHOWS_TOKEN, on('borealis')));
  await borealis.json(['bd', 'claim', bead], {env: painter.env});
  atlas.commit({'door.txt': 'red\n'}, painter.checkout);
  await borealis.json(['daemon', 'stop']);
  const {daemon} = await borealis.json(['daemon', 'start'], {env: {CACO_FAILPOINT: 'landing.published'}});
  await untilAllMeet(fleets);

  await borealis.json(['agent', 'reintegrate'], {env: painter.env});
  await until('the daemon to die', () => hasClosedItsFiles(daemon.pid));
  await atlas.json(['bd', 'release', bead]);
  await borealis.json(['daemon', 'start']);
  const {landing} = await borealis.untilAgent(painter.id, ({landing}) =>
    ['landed', 'rejected'].includes(landing.status),
  );
  expect(landing).toMatchObject({status: 'landed', commit: commitsOn(atlas)[1]});
});
