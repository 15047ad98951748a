import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {joinedFleets, withBroker} from '../support/cluster.ts';
import {fleetMaker} from '../support/fleet.ts';
import {fleetsWithCloud} from '../support/machines.ts';
import {KEY, openCockpit} from '../support/screen.ts';
import {until} from '../support/until.ts';

const newFleet = fleetMaker();

withBroker(
  'from one cockpit: spawn on another node, type into its pane, answer its prompt, and land its work',
  async () => {
    const [atlas, , cirrus] = await joinedFleets(newFleet, ['atlas', 'borealis', 'cirrus']);
    const screen = await openCockpit(atlas);
    screen.press('7');
    await screen.shows(/▌atlas \(this\)[^]*borealis[^]*cirrus/);
    screen.press('G', 'n');
    await screen.shows(/node +cirrus/, /project +lighthouse/);
    screen.press(KEY.tab, KEY.left, KEY.tab, 'exec sh', KEY.enter);
    await screen.shows('cirrus:lighthouse:', 'running');

    screen.press(KEY.enter);
    await screen.shows('typing');
    screen.press('echo "Grüße from $SET_ON" | tee far.txt; git add .; git commit -qm Far', KEY.enter);
    await screen.shows('Grüße from cirrus');
    screen.press('stty size', KEY.enter);
    const [{id}] = await cirrus.json(['@cirrus', 'agent', 'list']);
    await until('its size', () => screen.has(new RegExp(cirrus.tmux('display', '-p', '#{pane_height} #{pane_width}'))));
    screen.press(
      "caco choices ask --question 'Which door?' --option North --option South >/dev/null; exec cat",
      KEY.enter,
    );
    await screen.shows('Inbox (1)');

    screen.press(KEY.leave, '2');
    await screen.shows('Which door?', 'South');
    screen.press(KEY.down, KEY.enter);
    await cirrus.untilOutput(id, 'is: South');

    screen.press('1', 'L');
    await screen.shows('❯ Land and end it', '1 file, +1 -0');
    screen.press(KEY.enter);
    await screen.shows('landed');
    expect(readFileSync(join(atlas.repository, 'far.txt'), 'utf8')).toBe('Grüße from cirrus\n');
  },
  150_000,
);

withBroker(
  "an unreachable node's agents stay listed with their age, its pane comes back, and a node is drained",
  async () => {
    const [atlas, borealis] = await joinedFleets(newFleet, ['atlas', 'borealis']);
    await atlas.spawn('far', 'echo "a far pane"; read -r _; yes | head -n 300000; echo "flood over"; exec cat', [
      '--node',
      'borealis',
    ]);
    const screen = await openCockpit(atlas);
    await screen.shows('a far pane');

    await borealis.killDaemon();
    await screen.shows('! borealis away', 'UNREACHABLE', /borealis is unreachable; it was running \d+s ago/);
    await screen.shows('The pane comes back when it does.');
    await borealis.json(['daemon', 'start']);
    await screen.shows('● live', 'a far pane');
    screen.press(KEY.enter, KEY.enter);
    await screen.shows('flood over');

    screen.press(KEY.leave, '7', 'j', 'p');
    await screen.shows(/▌borealis +blocked/, 'it is drained');
    screen.press(KEY.enter);
    await screen.shows('/node:borealis', 'far');
  },
  150_000,
);

withBroker(
  'the spawn form gives an agent a machine, whose pane is live, and whose work is there once it has gone',
  async () => {
    const [atlas] = await fleetsWithCloud(newFleet, ['atlas']);
    const screen = await openCockpit(atlas);
    screen.press('n');
    await screen.shows(/compute +local/, /project +lighthouse/);
    screen.press(KEY.tab, KEY.left, KEY.tab, 'echo "on a $SET_ON"; read line; echo "$line" >said.txt');
    screen.press(KEY.tab, KEY.tab, KEY.tab, KEY.tab, KEY.right);
    await screen.shows(/compute +.*cloud/);
    screen.press(KEY.enter);
    await screen.shows('on a machine', 'cloud machine');

    screen.press(KEY.enter);
    await screen.shows('typing');
    screen.press('Goodbye', KEY.enter);
    await screen.shows('atlas:lighthouse:', 'completed');
    screen.press(KEY.leave, 'd');
    await screen.shows('said.txt', 'Goodbye');
  },
);
