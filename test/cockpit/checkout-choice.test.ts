import {fleetMaker} from '../support/fleet.ts';
import {KEY, openCockpit} from '../support/screen.ts';

const newFleet = fleetMaker();

test('the spawn form says what each checkout type is, and a pull request needs its number', async () => {
  const fleet = newFleet();
  fleet.installScript('claude', 'exec cat');
  const screen = await openCockpit(fleet, {columns: 80, rows: 24});
  await screen.shows(/✓ Claude Code +found/);

  screen.press('n', 'Polish the lens', KEY.tab.repeat(8));
  await screen.shows(/❯ checkout +‹ default ›/);
  screen.press(KEY.right.repeat(2));
  await screen.shows('a git worktree, for the least disk');
  screen.press(KEY.enter);
  await screen.shows(/polish.* +running/);
  expect(await fleet.client.call('agent.list', {})).toMatchObject([{checkout_type: 'worktree'}]);

  screen.press('n', 'Answer the review', KEY.tab.repeat(8));
  await screen.shows(/❯ checkout +‹ worktree ›/);
  screen.press(KEY.right.repeat(3), KEY.enter);
  await screen.shows('Type the number of the pull request.');
  screen.press('#7', KEY.enter);
  await screen.shows('lighthouse has no remote origin');
});
