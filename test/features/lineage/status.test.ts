import {fleetMaker} from '../../support/fleet.ts';

const newFleet = fleetMaker();
const story = ({lineage}) => lineage.map(({transition, source}) => `${transition} ${source}`);

test('status shows the chain, filters it five ways, and rewrites nothing', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {stop_grace_secs: 0, restart: {commands: true, delay_secs: 0, stagger_secs: 0}}');
  const first = await fleet.spawn('keeper');
  process.kill(first.pid, 'SIGKILL');
  await fleet.untilAgent(first.id, ({state, pid}) => state === 'running' && pid !== first.pid);
  const second = await fleet.json(['agent', 'recreate', 'keeper', '--reason', 'A fresh\nStart']);
  await fleet.json(['agent', 'stop', 'keeper']);
  await fleet.json(['agent', 'resume', 'keeper']);
  const status = (...flags) => fleet.json(['agent', 'status', '--id', 'keeper', ...flags]);

  const whole = await status();
  expect(story(whole)).toEqual(['retry supervisor', 'recreate operator', 'resume operator']);
  expect(whole.lineage.map((record) => [record.from_agent_id, record.to_agent_id])).toEqual([
    [first.id, first.id],
    [first.id, second.id],
    [second.id, second.id],
  ]);
  expect(whole.lineage_chain).toMatchObject([{name: 'keeper-old'}, {name: 'keeper', predecessor_id: first.id}]);
  expect(whole.lineage_facets.sources).toEqual([
    {value: 'supervisor', count: 1},
    {value: 'operator', count: 2},
  ]);

  expect(story(await status('--lineage-participant', first.id))).toEqual(['retry supervisor', 'recreate operator']);
  expect(story(await status('--lineage-transition', 'Resume'))).toEqual(['resume operator']);
  expect(story(await status('--lineage-source', 'supervisor'))).toEqual(['retry supervisor']);
  expect(story(await status('--lineage-reason', 'fresh start'))).toEqual(['recreate operator']);
  expect(story(await status('--lineage-source', 'supervisor', '--lineage-transition', 'resume'))).toEqual([]);
  expect((await fleet.refusal(['agent', 'status', 'keeper', '--lineage-transition', 'born'])).exitCode).toBe(2);

  const {stdout} = await fleet.run(['agent', 'status', 'keeper', '--lineage-filters']);
  expect(stdout).toMatch(/recreate +keeper-old \(\w{8}\) → keeper \(\w{8}\) +operator: A fresh Start/);
  expect(stdout).toMatch(/transitions +retry ×1, recreate ×1, resume ×1/);
  expect((await status()).lineage).toEqual(whole.lineage);

  for (let round = 0; round < 5; round += 1) {
    await fleet.client.call('agent.stop', {agent: 'keeper'});
    await fleet.client.call('agent.resume', {agent: 'keeper'});
  }
  const [listed] = await fleet.client.call('agent.list', {});
  expect(story(listed)).toEqual(['recreate operator', ...Array(4).fill('resume operator')]);
  expect((await status()).lineage).toHaveLength(8);
});
