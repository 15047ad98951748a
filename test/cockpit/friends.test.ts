import {fleetMaker} from '../support/fleet.ts';
import {befriend, remoteNamed, untilFriend, WRITABLE} from '../support/friends.ts';
import {asAgent, SHARES_TOKEN} from '../support/landing.ts';
import {KEY, openCockpit} from '../support/screen.ts';

const newFleet = fleetMaker();

test("the cockpit shows each friend, and a friend's work is read and landed before the agent's own", async () => {
  const fleet = newFleet();
  const remote = remoteNamed(fleet, 'harbour');
  const harbour = {name: 'harbour', remote, integration: {check: 'test -e buoy.txt', approval: 'operator'}};
  befriend(fleet, [WRITABLE, {name: 'wreck', materialize: true}], [harbour]);
  const agent = await fleet.spawn('keeper', SHARES_TOKEN);
  const {path} = await untilFriend(fleet, agent, 'harbour');
  const screen = await openCockpit(fleet);
  await screen.shows('wreck failed: There is no project named wreck · harbour ready, writable');

  fleet.commit({'lens.txt': 'lens\n'}, agent.checkout);
  fleet.commit({'buoy.txt': 'a red buoy\n'}, path);
  await fleet.client.call('agent.status.set', {agent: 'keeper', text: 'Done', activity: 'idle'});
  await screen.shows('READY TO REVIEW', '+1 -0', 'harbour 1 file · friend wreck failed');

  screen.press('L');
  await screen.shows('keeper → main of harbour', 'test -e buoy.txt', '1 file in lighthouse', '❯ Land and keep it');
  screen.press('j', 'j', KEY.enter);
  await screen.shows('keeper → main of lighthouse', '1 file in harbour');
  screen.press(KEY.esc);
  await screen.drops('Land keeper?');

  await fleet.json(['agent', 'reintegrate', '--friend', 'harbour'], await asAgent(fleet, agent));
  await screen.shows('needs approval in harbour');
  screen.press('3');
  await screen.shows('QUEUE harbour → main');
  screen.press('d');
  await screen.shows('The work of keeper in harbour', 'a red buoy');
  screen.press(KEY.esc);
  await screen.drops('a red buoy');

  screen.press('1', 'L');
  await screen.shows('this approves it');
  screen.press('r');
  await screen.shows(/landed \w{7} in harbour/);
  await screen.drops('not landed');
  screen.press('L');
  await screen.shows('keeper → main of lighthouse', '❯ Land and end it');
  screen.press('y');
  await screen.shows(/keeper +completed/);
  expect(fleet.git(['show', 'main:buoy.txt'], remote)).toBe('a red buoy');
  expect(fleet.git(['show', 'main:lens.txt'])).toBe('lens');
});
