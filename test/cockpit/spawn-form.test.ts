import {join} from 'node:path';
import {fleetMaker} from '../support/fleet.ts';
import {KEY, openCockpit, pasted} from '../support/screen.ts';

const newFleet = fleetMaker();

const agentsOf = (fleet) => fleet.client.call('agent.list', {});

function fleetWithCli() {
  const fleet = newFleet();
  fleet.installScript('claude', 'exec cat');
  return fleet;
}

test('Tab reaches the model, the base and the count, and a pasted goal keeps its lines', async () => {
  const fleet = fleetWithCli();
  fleet.git(['branch', 'release']);
  const screen = await openCockpit(fleet);
  await screen.shows(/✓ Claude Code +found/);

  screen.press('n', pasted('First line\rsecond; $(line)'), KEY.tab, KEY.tab, 'opus', KEY.tab.repeat(3), 'release');
  screen.press(KEY.tab, '2', KEY.tab, 'twin', KEY.enter);
  await screen.shows(/twin-1 +running/, /twin-2 +running/);
  const order = {type: 'claude', model: 'opus', base: 'release', goal: 'First line\nsecond; $(line)'};
  expect(await agentsOf(fleet)).toMatchObject([order, order]);
});

test('a refused order comes back with its cause and its goal, and Esc keeps the draft', async () => {
  const fleet = fleetWithCli();
  const screen = await openCockpit(fleet);

  screen.press('n', KEY.enter);
  await screen.shows('Type a goal.');
  screen.press('Mend the stairs', KEY.tab.repeat(5), 'nowhere', KEY.enter);
  await screen.shows('New agent', 'Mend the stairs', 'nowhere.');
  screen.press(KEY.esc);
  await screen.drops('New agent');

  screen.press('n', KEY.tab.repeat(5), '\x15', KEY.enter);
  await screen.shows(/mend.* +running/);
  screen.press('n', KEY.up);
  await screen.shows(/goal +Mend the stairs/);
});

test('a refusal partway through a count asks only for the agents that are still to start', async () => {
  const fleet = fleetWithCli();
  await fleet.spawn('twin-2');
  const screen = await openCockpit(fleet);

  screen.press('n', 'Mend the stairs', KEY.tab.repeat(6), '3', KEY.tab, 'twin', KEY.enter);
  await screen.shows('New agent', '1 started.', /count +2/);
});

test('a command agent is started from the form, and its failure shows with its output', async () => {
  const fleet = newFleet();
  const screen = await openCockpit(fleet);
  screen.press('n', KEY.tab, KEY.left, KEY.tab, 'echo "no oil left"; exit 3', KEY.enter);
  await screen.shows('NEEDS YOU', 'the command exited with code 3', '│no oil left');
});

test('outside a repository it says so, and another one can be opened', async () => {
  const fleet = fleetWithCli();
  const screen = await openCockpit(fleet, {cwd: fleet.home});
  await screen.shows('No agents yet', 'git repository');

  screen.press('o', '~/nowhere', KEY.enter);
  await screen.shows(/✗ .*nowhere/);
  screen.press('o', fleet.repository, KEY.enter);
  await screen.shows('Agents will work on lighthouse');
  screen.press('n', 'Trim the wick', KEY.enter);
  await screen.shows(/trim.* +running/);
});

test('the type row shows what the chosen profile would run', async () => {
  const fleet = fleetWithCli();
  fleet.write(join(fleet.stateFolder, 'profiles/zz-shell.md'), '---\ncommand: exec cat\n---\n');
  const screen = await openCockpit(fleet);
  screen.press('n');
  await screen.shows(/type +claude/, /profile +worker/);
  screen.press(KEY.tab.repeat(3), KEY.right);
  await screen.shows('zz-shell', /type +command/, /command +the profile's/);
});
