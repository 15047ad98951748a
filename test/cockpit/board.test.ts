import {fleetMaker} from '../support/fleet.ts';
import {KEY, openCaco, openCockpit} from '../support/screen.ts';

const newFleet = fleetMaker();

const CLEAR = '\x15';

const create = (fleet, title, more = {}) => fleet.client.call('bd.create', {title, cwd: fleet.repository, ...more});
const show = (fleet, bead) => fleet.client.call('bd.show', {bead});

async function fleetWith(settings) {
  const fleet = newFleet();
  fleet.configure(JSON.stringify({projects: [{name: 'lighthouse', ...settings}]}));
  await fleet.json(['up']);
  return fleet;
}

/** Every line below the roles and above the footer must end in a border, in the last column. */
function brokenBorders(screen, firstLine = 2) {
  const isWhole = (y) => /[│╮╯]/.test(screen.cell(screen.terminal.cols - 1, y).getChars());
  return screen.lines.filter((_, y) => y >= firstLine && y < screen.terminal.rows - 1 && !isWhole(y));
}

test('a bead is written, edited, given to agents, released and closed, and its text stays text', async () => {
  const fleet = await fleetWith({});
  const screen = await openCockpit(fleet, {columns: 80, rows: 24});
  screen.press('4');
  await screen.shows('lighthouse has no beads yet', 'Press n');
  screen.press('n', 'Paint the tower', KEY.tab, 'Red\nand white', KEY.tab, '1', KEY.tab, KEY.tab, 'paint, big job');
  screen.press(KEY.tab, 'bd-none', KEY.enter);
  await screen.shows('New bead', 'has no bead bd-none', 'Paint the tower');
  screen.press(CLEAR, KEY.enter);
  await screen.shows(/▌bd-\w+ P1 #paint/, 'open 1', '4 Board (1)');
  const [{id, ...made}] = await fleet.json(['bd', 'list']);
  expect(made).toMatchObject({description: 'Red\nand white', priority: 1, labels: ['paint', 'big job']});

  const noise = '\x1b]0;hijacked\x07\x1b[2J\x9b2J\u202e灯台🙂';
  const noisy = await create(fleet, `${noise} lamp`, {description: `one\r\ntwo\r${noise}`, depends_on: [id]});
  await fleet.client.call('bd.note', {bead: noisy.id, text: `first\n\n${noise}\tlast`});
  await screen.shows('open 2', `‖ waits for ${id}`);
  screen.press('j', 'J');
  await screen.shows(`▌${noisy.id}`, `╭─ ${noisy.id}`, 'two');
  screen.press('+');
  await screen.shows('operator note first', 'last');
  screen.press(KEY.esc, 'k', 'e');
  await screen.shows(`Edit ${id}`, '❯ title');
  screen.press(' twice', KEY.shiftTab, KEY.shiftTab, CLEAR, 'paint, urgent', KEY.enter);
  await screen.shows('▌Paint the tower twice');
  expect(await show(fleet, id)).toMatchObject({description: 'Red\nand white', labels: ['paint', 'urgent']});

  await fleet.spawn('painter');
  screen.press('k');
  await screen.drops('is saved');
  expect(brokenBorders(screen)).toEqual([]);
  expect(screen.output).not.toMatch(/\x1b\]0;hijacked|\x9b|\u202e/);
  screen.press('a');
  await screen.shows('A new agent', /painter +command/);
  screen.press('j', KEY.enter);
  await screen.shows('▌● running painter');
  await fleet.json(['agent', 'pause', 'painter']);
  await screen.shows('▌‖ paused painter');
  screen.press(KEY.enter);
  await screen.shows('PAUSED', 'b bead');
  screen.press('b');
  await screen.shows(`▌${id}`, 'in_progress 1');
  screen.press('u');
  await screen.shows('painter holds it', '❯ Cancel');
  screen.press('y');
  await screen.shows('in_progress 0');
  screen.press('u');
  await screen.shows(`${id} is held by nobody`);

  screen.press('a', KEY.enter);
  await screen.shows(`New agent for ${id}`, 'the bead: Paint the tower twice');
  screen.press(KEY.tab, KEY.left, KEY.tab, 'exec cat', KEY.enter);
  await screen.shows('▌● running');
  expect((await fleet.agent((await show(fleet, id)).holder_id)).bead).toBe(id);

  screen.press('x');
  await screen.shows(`Close ${id}?`, `${noisy.id} will no longer wait for it`, '❯ Cancel');
  screen.press('y');
  await screen.shows('closed 1', '▌■ closed by operator');
  await screen.drops('waits for bd');
});

test('a move asks for its evidence or can be forced, and the cursor follows its bead through long queues', async () => {
  const queues = {
    ...{inbox: {moves: {dev: 'plan'}}, dev: {moves: {test: 'commit', inbox: 'reason', nowhere: []}}},
    ...{test: {}, review: {}, blocked: {}, archive: {kind: 'closed'}},
  };
  const fleet = await fleetWith({board: {default_queue: 'inbox', queues}});
  const beads = [];
  for (let number = 1; number <= 90; number += 1) beads.push(await create(fleet, `Task ${number}.`));
  const other = fleet.makeRepository('harbour');
  await create(fleet, 'Dredge the channel', {cwd: other});
  const screen = await openCockpit(fleet, {columns: 80, rows: 24});
  screen.press('4');
  await screen.shows('inbox 90', '▌Task 1.', 'archive 0 ›', 'has a move to nowhere');
  expect(screen.text).not.toContain('in_progress');

  screen.press('G');
  await screen.shows('▌Task 90.', 'Task 87.');
  screen.press('k'.repeat(45));
  await screen.shows('▌Task 45.');
  const {id} = beads[44];
  screen.press('m');
  await screen.shows(/dev +needs a plan/);
  screen.press(KEY.enter);
  await screen.shows(`${id} has not moved`, '❯ Cancel', 'Add a plan, then move it');
  screen.press('j', KEY.enter, 'Begin at the top', KEY.enter);
  await screen.shows('dev 1', '▌Task 45.', 'in dev');

  screen.press('m');
  await screen.shows(/inbox +needs a reason/);
  screen.press('j', KEY.enter, 'Too vague', KEY.enter);
  // It is now beyond the first page of its queue.
  await screen.shows('inbox 90', 'dev 0', '▌Task 45.', 'in inbox');
  await fleet.client.call('bd.move', {bead: id, queue: 'dev'});
  await screen.shows('dev 1', 'in dev');
  screen.press('m');
  await screen.shows(/test +needs a commit/);
  screen.press(KEY.enter);
  await screen.shows('Force it into test');
  screen.press('f');
  await screen.shows('in test');
  expect((await show(fleet, id)).history.map(({text}) => text)).toEqual(
    expect.arrayContaining(['Begin at the top', 'dev → inbox: Too vague', 'dev → test']),
  );

  screen.press('/', 'task 77', KEY.enter);
  await screen.shows('inbox 1 ', '▌Task 77.');
  screen.press(KEY.esc);
  await screen.shows('inbox 89', '▌Task 77.');
  screen.press('l'.repeat(5));
  await screen.shows('‹ inbox 89', '╭─ archive', 'No bead is here');
  screen.resize(250, 60);
  await screen.shows('Task 15.', '╭ inbox 89', '╭ archive 0');
  await screen.until('whole borders', () => brokenBorders(screen, 3).length === 0);

  screen.press('p');
  await screen.shows('❯ lighthouse');
  screen.press('j', KEY.enter);
  await screen.shows('▌Dredge the channel', 'in_progress 0');
});

test('roles are launched, written to and asked why they wait, and a driven agent shows its conversation', async () => {
  const turn = `echo "turn of $CACO_ROLE"; [ -z "$CACO_BEAD" ] || {
    echo work >work.txt; caco bd move "$CACO_BEAD" review --commit; }`;
  const fleet = await fleetWith({
    board: {default_queue: 'dev', queues: {dev: {moves: {review: 'commit'}}, review: {}}},
    roles: {
      planner: {lifecycle: 'interactive', queues: ['review'], type: 'command', command: 'exec cat'},
      developer: {queues: ['dev'], type: 'command', command: turn},
    },
    stand: {profiles: {plain: {deploy: 'true'}}},
  });
  const {id} = await create(fleet, 'Clean the lens');
  const screen = await openCockpit(fleet, {columns: 160, rows: 40});
  screen.press('4');
  await screen.shows('planner not launched', 'review 1', '▌○ dormant');
  await fleet.json(['stand', 'lease', id]);
  await screen.shows(`stand ● ready · operator has it for ${id}`);

  screen.press('i');
  await screen.shows('❯ planner');
  screen.press(KEY.enter);
  await screen.shows('What keeps planner from its work?', '✗', 'caco launch');
  screen.press(KEY.esc, 'L');
  await screen.shows(/planner +interactive/, '❯ Cancel');
  screen.press('y');
  await screen.shows('planner running');
  screen.press('s', 'j', KEY.enter, 'Mind the gulls', KEY.enter);
  await screen.shows('developer has the message in its inbox');
  const letters = await fleet.client.call('role.inbox', {role: 'developer', project: 'lighthouse', all: true});
  expect(letters).toMatchObject([{body: 'Mind the gulls'}]);

  screen.press(KEY.enter);
  await screen.shows(`developer on ${id}`, 'turn of developer', 'Enter, to type a message', 'IDLE');
  expect(screen.text).not.toContain('READY TO REVIEW');
  screen.press('f');
  await screen.shows('has no pane to fork');
  const attached = openCaco(fleet, ['agent', 'attach', (await show(fleet, id)).agent_id]);
  await attached.shows('turn of developer', 'A message wakes it');
});

test('a role that cannot run says why, until its settings are put right', async () => {
  const fleet = await fleetWith({roles: {painter: {type: 'command', queues: ['dev']}}});
  const configure = (painter) => fleet.configure(JSON.stringify({projects: [{name: 'lighthouse', roles: {painter}}]}));
  const {warnings} = await fleet.json(['config', 'validate']);
  expect(warnings).toEqual([expect.stringContaining('the role painter has the type command, and no command')]);
  await create(fleet, 'Paint');
  const screen = await openCockpit(fleet);
  screen.press('4');
  await screen.shows('✗ painter cannot run', 'Set `command` on the role.');

  configure({type: 'command', command: 'true', queues: ['dev']});
  await screen.shows('○ painter dormant');
  await screen.drops('cannot run');

  configure({profile: 'nobody', queues: ['dev']});
  const {id} = await create(fleet, 'Varnish', {queue: 'dev'});
  await screen.shows('✗ painter cannot run');
  await fleet.json(['bd', 'close', id]);
  fleet.write(`${fleet.stateFolder}/profiles/nobody.md`, '---\nname: nobody\ntype: command\ncommand: "true"\n---\n');
  await screen.drops('cannot run');
});
