import {configureBoard} from '../../support/board.ts';
import {fleetMaker} from '../../support/fleet.ts';

const newFleet = fleetMaker();

test("one role's misspelt queue is no reason that another is idle", async () => {
  const fleet = newFleet();
  const role = (queue) => ({lifecycle: 'driven', type: 'command', command: 'true', queues: [queue]});
  configureBoard(fleet, {
    board: {queues: {dev: {moves: {test: []}}, test: {}}},
    roles: {developer: role('dev'), tester: role('tset')},
  });
  expect((await fleet.json(['role', 'why', 'developer'])).problem).toBeNull();
  expect((await fleet.json(['role', 'why', 'tester'])).problem.text).toContain('tester has the queue tset');
});
