import {fleetMaker} from '../../support/fleet.ts';

const newFleet = fleetMaker();

test('the watchdog names settings that are not in force', async () => {
  const fleet = newFleet();
  await fleet.json(['project', 'add', '.']);
  fleet.configure('projects: [{name: lighthouse}, {name: lihgthouse, integration: {check: make}}]');
  expect(await fleet.json(['watchdog'])).toMatchObject([
    {kind: 'unknown_project', text: expect.stringContaining('lihgthouse')},
  ]);

  fleet.configure('projects: 7');
  expect((await fleet.json(['watchdog'])).map(({kind}) => kind)).toEqual(['config_invalid', 'unknown_project']);
});
