import {readAgentFile} from '../../support/agents.ts';
import {
  configuredFleets,
  configureNode,
  feedOf,
  runningFleets,
  untilAllMeet,
  untilFeedsAgree,
  untilListed,
  untilNode,
  withBroker,
} from '../../support/cluster.ts';
import {actingAs, SHOWS_TOKEN} from '../../support/delegation.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {closedGate, holdGit} from '../../support/gate.ts';
import {startOnIsland} from '../../support/island.ts';
import {agentWithWork, commitsOn, untilLanding} from '../../support/landing.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();
const inNamespaces = process.platform === 'linux' ? withBroker : test.skip;
const isAway = ({unreachable_since: since}) => since !== null;
const COUNTS_LAUNCHES = 'echo launched >>"$CACO_RESULT_DIR/launches"; exec cat';

async function note(fleet, agent, ...texts) {
  for (const text of texts) await fleet.client.call('agent.status.set', {agent, text});
}

async function islands(names) {
  const {broker, fleets} = await configuredFleets(newFleet, names);
  const networks = await Promise.all(fleets.map((fleet) => startOnIsland(fleet, broker)));
  await untilAllMeet(fleets);
  return {fleets, networks};
}

withBroker(
  'F14: while the broker is dead agents run on, and after it has lost its store the feed refills whole',
  async () => {
    const {broker, fleets} = await runningFleets(newFleet, ['atlas', 'borealis', 'cirrus']);
    const [atlas, borealis, cirrus] = fleets;
    const far = await atlas.spawn('far', COUNTS_LAUNCHES, ['--node', 'borealis']);
    // These reach the broker, and are lost with its store before cirrus has read them.
    await cirrus.killDaemon();
    await note(borealis, far.id, ...Array.from({length: 70}, (_, index) => `before ${index}`));
    await until('atlas to have them', async () => (await feedOf(atlas, 'borealis')).join().includes('before 69'));
    await broker.kill({losingItsStore: true});

    expect(await untilListed(atlas, 'far', isAway)).toMatchObject({state: 'running'});
    expect(await atlas.refusal(['agent', 'pause', 'far'])).toMatchObject({code: 'node_unreachable'});
    expect(await borealis.json(['agent', 'pause', 'far'])).toMatchObject({state: 'paused'});
    await note(borealis, far.id, 'meanwhile');
    await cirrus.json(['daemon', 'start']);

    await broker.start();
    await untilAllMeet(fleets);
    await untilFeedsAgree(fleets);
    expect((await feedOf(cirrus, 'borealis')).filter((text) => /before|meanwhile/.test(text))).toHaveLength(71);
    expect(await cirrus.json(['agent', 'resume', 'far'])).toMatchObject({state: 'running', pid: far.pid});
  },
  150_000,
);

inNamespaces(
  'F14: a node that is cut off during a spawn launches one agent, and its bead keeps one holder',
  async () => {
    const {fleets, networks} = await islands(['atlas', 'borealis', 'cirrus']);
    const [atlas, borealis, cirrus] = fleets;
    const {id: bead} = await atlas.json(['bd', 'create', '--title', 'Paint']);
    const holder = await actingAs(borealis, await atlas.spawn('holder', SHOWS_TOKEN, ['--node', 'borealis']));
    await borealis.json(['bd', 'claim', bead], {env: holder.env});
    const gate = closedGate(borealis);
    configureNode(borealis, {
      nodes: [{name: 'borealis', preferred: true}],
      projects: [{name: 'lighthouse', checkout_bootstrap: gate.wait}],
    });
    await borealis.json(['status']);

    const order = ['agent', 'new', '--name', 'once', '--command', COUNTS_LAUNCHES, '--request-id', 'cut'];
    const spawning = atlas.refusal(order);
    await gate.reached();
    await networks[1].cut();
    gate.open();
    expect(await spawning).toMatchObject({may_be_in_progress: true});
    expect(await atlas.refusal(order)).toMatchObject({code: 'node_unreachable'});

    await untilNode(borealis, 'atlas', isAway);
    expect(await cirrus.refusal(['bd', 'claim', bead, '--as', 'rival'])).toMatchObject({code: 'bead_claimed'});
    expect(await borealis.refusal(['bd', 'close', bead], {env: holder.env})).toMatchObject({code: 'node_unreachable'});
    await cirrus.json(['bd', 'claim', bead, '--as', 'rival', '--force']);
    await borealis.untilAgent('once', 'running');

    await networks[1].heal();
    await untilAllMeet(fleets);
    const agent = await atlas.json(order);
    expect((await cirrus.json(['agent', 'list'])).map(({name}) => name)).toEqual(['holder', 'once']);
    expect(readAgentFile(agent, 'result/launches').trim()).toBe('launched');
    expect(await borealis.refusal(['bd', 'close', bead], {env: holder.env})).toMatchObject({code: 'bead_not_held'});
    await untilFeedsAgree(fleets);
  },
  180_000,
);

inNamespaces(
  'a landing whose node is cut off as the home publishes it holds up no other, and lands once',
  async () => {
    const {fleets, networks} = await islands(['atlas', 'borealis']);
    const [atlas, borealis] = fleets;
    const far = await agentWithWork(atlas, 'far', {'far.txt': ''}, ['--node', 'borealis']);
    const near = await agentWithWork(atlas, 'near', {'near.txt': ''}, ['--node', 'atlas']);
    const gate = holdGit(atlas, 'read-tree -m -u');

    await atlas.json(['agent', 'complete', 'far']);
    await gate.reached();
    await networks[1].cut();
    gate.open();
    await atlas.json(['agent', 'complete', near.id, '--wait']);
    await borealis.untilAgent('far', ({landing}) => /waiting for atlas.*out of reach/.test(landing.reason));

    await networks[1].heal();
    const {commit} = await untilLanding(borealis, far, 'landed');
    expect(commitsOn(atlas).slice(1)).toEqual([commit, (await atlas.agent('near')).landing.commit]);
    expect((await feedOf(borealis, 'borealis')).filter((text) => /did not land/.test(text))).toEqual([]);
  },
  180_000,
);
