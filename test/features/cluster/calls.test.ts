import {readAgentFile, untilResult} from '../../support/agents.ts';
import {configureNode, runningFleets, untilListed, untilNode, withBroker} from '../../support/cluster.ts';
import {actingAs, SHOWS_TOKEN} from '../../support/delegation.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {untilChoices} from '../../support/inbox.ts';
import {profile, saveProfile} from '../../support/profiles.ts';
import {openCaco} from '../../support/screen.ts';
import {itemOf} from '../../support/suggest.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();
const NODES = ['atlas', 'borealis', 'cirrus'];

withBroker("a spawn runs in its owner's environment, and every node then lists and drives it", async () => {
  const [atlas, borealis, cirrus] = (await runningFleets(newFleet, NODES)).fleets;
  atlas.git(['switch', '--create', 'topic']);
  atlas.commit({'topic.txt': 'here\n'});
  const script = 'echo "$SET_ON $ASKED $CACO_NODE" >"$CACO_RESULT_DIR/seen"; exec cat';
  const agent = await atlas.json([
    '@borealis',
    'agent',
    'new',
    '--name',
    'keeper',
    '--command',
    script,
    '--env',
    'ASKED=yes',
  ]);

  expect(agent).toMatchObject({node: 'borealis', base: 'topic', placement_reason: 'operator_preferred'});
  expect(agent.checkout).toContain(borealis.stateFolder);
  expect(await untilResult(agent, 'seen')).toBe('borealis yes borealis');
  expect(readAgentFile(agent, 'checkout/topic.txt')).toContain('here');
  expect(await cirrus.json(['agent', 'list'])).toMatchObject([{id: agent.id, unreachable_since: null}]);
  expect(await cirrus.json(['@cirrus', 'agent', 'list'])).toEqual([]);
  expect(await cirrus.refusal(['agent', 'new', '--name', 'keeper', '--command', 'cat'])).toMatchObject({
    code: 'agent_name_taken',
  });

  await cirrus.json(['msg', 'send', 'keep', '--body', 'From afar; $(true)']);
  await atlas.untilOutput(agent.full_id, 'From afar; $(true)');
  await borealis.json(['choices', 'ask', 'keeper', '--question', 'Which?', '--option', 'This']);
  const [choice] = await untilChoices(cirrus);
  expect(await cirrus.json(['choices', 'resolve', choice.id, '--option', '1'])).toMatchObject({status: 'answered'});
  expect(await atlas.json(['agent', 'pause', 'keeper'])).toMatchObject({state: 'paused'});
  expect(await atlas.refusal(['agent', 'status', 'nobody'])).toMatchObject({code: 'agent_not_found'});
  expect(await atlas.json(['@cirrus', 'config', 'show'])).toMatchObject({node: 'cirrus'});
});

withBroker('@all reports each node, and a call for a dead node fails with a structured error', async () => {
  const [atlas, borealis] = (await runningFleets(newFleet, NODES)).fleets;
  await atlas.spawn('keeper', 'exec cat', ['--node', 'borealis']);
  await borealis.killDaemon();

  const away = {code: 'node_unreachable', node: 'borealis', retryable: true, http_status: 503, retry_after_secs: 5};
  expect(await atlas.refusal(['agent', 'status', 'keeper'])).toMatchObject(away);
  const {stdout, exitCode} = await atlas.run(['@all', 'status', '--json']);
  expect([exitCode, JSON.parse(stdout).data]).toMatchObject([
    1,
    [
      {node: 'atlas', ok: true, data: {node: 'atlas'}},
      {node: 'borealis', ok: false, error: away},
      {node: 'cirrus', ok: true, data: {node: 'cirrus'}},
    ],
  ]);

  await atlas.json(['daemon', 'restart']);
  expect((await atlas.run(['agent', 'list'])).stdout).toMatch(/keeper +unreachable.*it was running \d+s ago/);
  expect(await atlas.refusal(['node', 'forget', 'cirrus'])).toMatchObject({code: 'node_invalid_state'});
  await atlas.json(['node', 'forget', 'borealis']);
  expect(await atlas.json(['agent', 'list'])).toEqual([]);
  await borealis.json(['daemon', 'start']);
  await untilListed(atlas, 'keeper', ({state, unreachable_since: since}) => state === 'running' && !since);
});

withBroker("an agent's scope travels with its call", async () => {
  const [atlas, borealis] = (await runningFleets(newFleet, NODES.slice(0, 2))).fleets;
  const near = await atlas.spawn('near', 'exec cat', ['--node', 'atlas']);
  const {env} = await actingAs(borealis, await atlas.spawn('far', SHOWS_TOKEN, ['--node', 'borealis']));

  expect(await borealis.json(['msg', 'send', 'near', '--body', 'Hello'], {env})).toMatchObject({from: 'agent far'});
  expect(await borealis.json(['agent', 'list'], {env})).toHaveLength(2);
  for (const line of [
    'agent stop near',
    '@atlas agent stop near',
    'agent pause near',
    '@atlas herd close near',
    '@atlas node drain',
  ]) {
    expect({line, ...(await borealis.refusal(line.split(' '), {env}))}).toMatchObject({line, code: 'forbidden'});
  }
  expect(await atlas.agent(near.id)).toMatchObject({state: 'running'});
});

withBroker('placement goes by labels, runtimes, drains and room, and what is queued stays where it is', async () => {
  const [atlas, borealis] = (await runningFleets(newFleet, NODES.slice(0, 2))).fleets;
  const place = async (name, ...flags) => {
    const {node, placement_reason: reason, state} = await atlas.spawn(name, 'exec cat', flags);
    return `${node} ${reason} ${state}`;
  };
  configureNode(atlas, {concurrency: {max_agents: 2}});
  configureNode(borealis, {nodes: [{name: 'borealis', labels: ['gpu'], concurrency: {max_agents: 2}}]});
  await untilNode(atlas, 'borealis', ({labels}) => labels.includes('gpu'));

  expect(await place('first', '--label', 'gpu')).toBe('borealis only_eligible_node running');
  expect(await place('second')).toBe('atlas highest_score running');
  await atlas.json(['node', 'drain', 'atlas']);
  expect(await borealis.json(['node', 'list'])).toMatchObject([
    {name: 'borealis', standing: 'selected', agents: 1},
    {name: 'atlas', standing: 'blocked', reasons: ['it is drained'], homes: ['lighthouse']},
  ]);
  expect(await atlas.refusal(['agent', 'new', '--type', 'codex', '--goal', 'Go'])).toMatchObject({
    code: 'node_ineligible',
    nodes: {borealis: ['codex is not installed on it']},
  });
  expect(await place('third')).toBe('borealis only_eligible_node running');
  expect(await place('fourth')).toBe('borealis fleet_fallback pending');

  await borealis.json(['node', 'resume', 'atlas']);
  expect(await place('fifth')).toBe('atlas only_eligible_node running');
  await atlas.json(['agent', 'stop', 'fifth']);
  expect(await atlas.agent('fourth')).toMatchObject({node: 'borealis', state: 'pending'});
});

withBroker('a node that refuses a spawn gives way to the next, and a repeat goes where the first went', async () => {
  const [atlas, borealis] = (await runningFleets(newFleet, NODES.slice(0, 2))).fleets;
  saveProfile(atlas, 'only-here', profile('command: exec cat'));
  configureNode(borealis, {nodes: [{name: 'borealis', preferred: true}]});
  await untilNode(atlas, 'borealis', ({standing}) => standing === 'selected');
  await borealis.json(['status']);
  expect(await atlas.json(['agent', 'new', '--profile', 'only-here'])).toMatchObject({node: 'atlas'});

  const order = ['agent', 'new', '--name', 'once', '--command', 'exec cat', '--request-id', 'the-same'];
  const {id, node} = await atlas.json(order);
  expect(node).toBe('borealis');
  await borealis.killDaemon();
  await atlas.killDaemon();
  expect(await atlas.refusal(order)).toMatchObject({code: 'node_unreachable'});
  await borealis.json(['node', 'drain']);
  expect(await atlas.json(order)).toMatchObject({id});
  expect(await atlas.json(['agent', 'list'])).toHaveLength(2);
});

withBroker('attach --raw hands ssh a command that attaches there', async () => {
  const [atlas, borealis] = (await runningFleets(newFleet, NODES.slice(0, 2))).fleets;
  configureNode(borealis, {nodes: [{name: 'borealis', ssh: 'keeper@borealis.example'}]});
  await borealis.json(['status']);
  atlas.installScript('ssh', '[ "$1 $2 $3" = "-t -- keeper@borealis.example" ] && exec sh -c "$4"');
  await atlas.spawn('far', 'echo "far away"; exec cat', ['--node', 'borealis']);
  await openCaco(atlas, ['agent', 'attach', 'far', '--raw']).shows('far away');
});

withBroker('suggestions and the state of their runs travel, logs do not, and receiving runs nothing', async () => {
  const [atlas, borealis] = (await runningFleets(newFleet, NODES.slice(0, 2))).fleets;
  await atlas.spawn('keeper', 'exec cat', ['--node', 'atlas']);
  await atlas.json(['choices', 'ask', 'keeper', '--question', 'Why?']);
  const set = await atlas.json(['suggest', 'generate']);
  const {number} = await atlas.json(['suggest', 'edit', set.uuid, '1', '--script', 'echo "ran on $SET_ON"']);
  const untilItem = (fleet, check) =>
    until('the item to be so', async () => {
      const item = (await fleet.client.call('suggest.list', {}))[0]?.suggestions[number - 1];
      return item && check(item) && item;
    });

  expect(await untilItem(borealis, () => true)).toMatchObject({command: 'echo "ran on $SET_ON"', run_count: 0});
  const address = [set.uuid, String(number)];
  await borealis.json(['suggest', 'run', ...address, '--wait']);
  await untilItem(atlas, ({last_run_status: status}) => status === 'succeeded');
  expect(await atlas.refusal(['suggest', 'run', ...address])).toMatchObject({code: 'suggest_run_already_run'});
  expect(await atlas.refusal(['suggest', 'logs', ...address])).toMatchObject({node: 'borealis'});
  expect((await atlas.json(['@borealis', 'suggest', 'logs', ...address])).text).toContain('ran on borealis');

  const edit = await atlas.json(['suggest', 'edit', set.uuid, '1', '--script', 'exec cat']);
  await until('borealis to have it', () => itemOf(borealis, set, edit.number));
  await borealis.json(['suggest', 'run', set.uuid, String(edit.number)]);
  const statusOnAtlas = async () => (await itemOf(atlas, set, edit.number)).last_run_status;
  await until('atlas to see it run', async () => (await statusOnAtlas()) === 'running');
  await borealis.killDaemon();
  await untilNode(atlas, 'borealis', ({unreachable_since: since}) => since !== null);
  expect(await statusOnAtlas()).toBe('running');
  await atlas.json(['node', 'forget', 'borealis']);
  await until('atlas to give it up', async () => (await statusOnAtlas()) === 'interrupted');
});
