import {fleetMaker} from '../support/fleet.ts';
import {KEY, openCaco} from '../support/screen.ts';

const newFleet = fleetMaker();

const QUESTION = 'Commit them and land? [y/N]';

test('landing uncommitted work from a terminal lists it and offers to commit it, but only to the operator', async () => {
  const fleet = newFleet();
  const work = String.raw`echo lit >lamp.txt; echo >"$(printf 'odd\033[2Jname')"; caco agent complete; echo "exit $?"`;
  const {checkout} = await fleet.spawn('keeper', `${work}; exec cat`);
  expect(await fleet.untilOutput('keeper', 'exit 1')).not.toContain(QUESTION);

  const asJson = openCaco(fleet, ['agent', 'complete', 'keeper', '--json']);
  expect(await asJson.exits()).toMatchObject({exitCode: 1});
  await asJson.shows('"code":"checkout_dirty"');

  const declined = openCaco(fleet, ['agent', 'reintegrate', 'keeper']);
  await declined.shows('lamp.txt', '[2Jname', QUESTION);
  declined.press(KEY.enter);
  expect(await declined.exits()).toMatchObject({exitCode: 1});
  expect(fleet.git(['status', '--porcelain'], checkout)).toContain('?? lamp.txt');
  expect(await fleet.json(['landing', 'list'])).toEqual([]);

  const accepted = openCaco(fleet, ['agent', 'complete', 'keeper', '--wait', '--request-id', 'once']);
  await accepted.shows(QUESTION);
  accepted.press('y', KEY.enter);
  expect(await accepted.exits()).toMatchObject({exitCode: 0});
  expect(fleet.git(['show', 'main:lamp.txt'])).toBe('lit');
});
