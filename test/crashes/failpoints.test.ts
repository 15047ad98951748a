import {failpoints} from '../../src/platform/process/failpoint.ts';
import {fleetMaker} from '../support/fleet.ts';
import {hasClosedItsFiles} from '../support/processes.ts';
import {checkPromises, settle} from '../support/soak/promises.ts';
import {orders} from '../support/soak/orders.ts';
import {SETTINGS, World} from '../support/soak/world.ts';
import {script, suggested, tally, untilRun, withModel} from '../support/suggest.ts';
import {until} from '../support/until.ts';

const newFleet = fleetMaker();

/** Has a daemon die at the failpoint while it carries out the order, and the next one finish that. */
async function crashAt(failpoint, fleet, order) {
  await fleet.json(['daemon', 'stop']);
  const {daemon} = await fleet.json(['daemon', 'start'], {env: {CACO_FAILPOINT: failpoint}});
  const answered = order();
  await until(`the daemon to die at ${failpoint}`, () => hasClosedItsFiles(daemon.pid));
  await fleet.json(['daemon', 'start']);
  await answered;
}

const ofSuggestions = failpoints.filter((name) => name.startsWith('suggestion.'));
// A budget's is tested with costs, and the broker's with the cluster.
const withTestsOfTheirOwn = [...ofSuggestions, 'budget.asked', 'broker.launched'];
const ofOrders = failpoints.filter((name) => !withTestsOfTheirOwn.includes(name));

test.each(ofOrders)('every promise holds for a daemon that dies at %s', async (failpoint) => {
  const fleet = newFleet();
  const world = await World.open([fleet], (one) => one.configure(JSON.stringify(SETTINGS)));
  const agent = await orders.spawn(world);
  await settle(world);
  orders.edit(world, agent);
  await crashAt(failpoint, fleet, () => orders[failpoint.split('.')[0]](world, agent));
  await settle(world);
  await checkPromises(world);
  expect(world.refusals).toEqual([]);
  expect(world.messages.filter(({receipt}) => receipt.status === 'undelivered' || receipt.fate_unknown)).toEqual([]);
});

test.each(ofSuggestions)('a suggestion runs once for a daemon that dies at %s', async (failpoint) => {
  const fleet = newFleet();
  const runs = tally(fleet);
  const set = await suggested(fleet, await withModel(fleet), [script(`${runs.note}; echo ran`)]);
  const world = new World([fleet]);
  await crashAt(failpoint, fleet, () =>
    world.order('suggest.run', {set: set.uuid, item: '1', environment: fleet.environment}),
  );
  expect(await untilRun(fleet, set, 1, 'succeeded')).toMatchObject({text: expect.stringContaining('ran')});
  expect([runs.count(), world.refusals]).toEqual([1, []]);
});
