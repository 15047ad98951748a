import {changesOf} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {agentWithWork, editIn} from '../../support/landing.ts';

const newFleet = fleetMaker();

const capture = async (fleet, {id}) => (await fleet.client.call('decision-point.capture', {agent: id})).id;
const rewind = async (fleet, {id}, point) =>
  (await fleet.client.call('decision-point.rewind', {agent: id, decision_point_id: point, sync: true})).successor;
const land = (fleet, {id}) => fleet.json(['agent', 'reintegrate', id, '--wait']);
const conflicts = async (fleet) =>
  (await fleet.client.call('agent.conflicts', {})).map(({names, files}) => `${names}: ${files}`);
const onMain = (fleet, path) => fleet.git(['show', `main:${path}`]);

test('what the original landed before or after the point is not in the diff of a successor, or landed again', async () => {
  const fleet = newFleet();
  const keeper = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'first\n'});
  await land(fleet, keeper);
  fleet.commit({'lamp.txt': 'second\n', 'wick.txt': 'short\n'}, keeper.checkout);
  editIn(fleet, keeper, {'draft.txt': 'draft\n'});
  const point = await capture(fleet, keeper);
  const early = await rewind(fleet, keeper, point);
  expect(await changesOf(fleet, early)).toEqual({'lamp.txt': 'modified', 'wick.txt': 'added', 'draft.txt': 'added'});

  fleet.git(['clean', '--force'], keeper.checkout);
  fleet.commit({'wick.txt': 'long\n'}, keeper.checkout);
  await land(fleet, keeper);
  const late = await rewind(fleet, keeper, point);
  for (const successor of [early, late]) expect(await changesOf(fleet, successor)).toEqual({'draft.txt': 'added'});
  expect(await conflicts(fleet)).toEqual([]);

  fleet.commit({'lamp.txt': 'third\n'}, late.checkout);
  await land(fleet, late);
  expect(['lamp.txt', 'wick.txt', 'draft.txt'].map((path) => onMain(fleet, path))).toEqual(['third', 'long', 'draft']);
});

test("when a successor lands its predecessor's commits, they have landed for both", async () => {
  const fleet = newFleet();
  const keeper = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'first\n'});
  const {successor} = await fleet.json(['agent', 'wip-handoff', 'keeper']);
  fleet.commit({'lamp.txt': 'second\n'}, successor.checkout);
  await land(fleet, successor);

  expect(await changesOf(fleet, keeper)).toEqual({});
  expect(await conflicts(fleet)).toEqual([]);
  expect((await fleet.json(['prune', 'run'])).removed).toEqual([keeper.id]);
});

test('relatives conflict only in what both have changed since they parted', async () => {
  const fleet = newFleet();
  const keeper = await fleet.spawn('keeper');
  editIn(fleet, keeper, {'lamp.txt': 'shared\n', 'wick.txt': 'shared\n'});
  const successor = await rewind(fleet, keeper, await capture(fleet, keeper));

  editIn(fleet, keeper, {'lamp.txt': 'by the original\n'});
  editIn(fleet, successor, {'wick.txt': 'by the successor\n'});
  await rewind(fleet, keeper, await capture(fleet, keeper));
  expect(await conflicts(fleet)).toEqual([]);

  editIn(fleet, keeper, {'wick.txt': 'by the original too\n'});
  expect(await conflicts(fleet)).toEqual(['keeper,keeper-2: wick.txt']);
});
