import {join} from 'node:path';
import {configureBoard, createBead, linesOf, onBoard, untilBead} from '../../support/board.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {asAgent, SHARES_TOKEN} from '../../support/landing.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

const QUEUES = {
  inbox: {moves: {dev: ['plan']}},
  dev: {moves: {test: ['commit'], blocked: ['reason']}},
  test: {moves: {review: ['test'], dev: ['reason']}},
  review: {moves: {verified: ['still_tested', 'approval'], test: []}},
  blocked: {moves: {back: ['dependencies']}},
  verified: {kind: 'landing'},
};
const board = {default_queue: 'inbox', queues: QUEUES};

test('a refused move says what is missing, and evidence lapses with the next commit', async () => {
  const fleet = newFleet();
  configureBoard(fleet, {board, integration: {approval: 'auto'}});
  const {id} = await createBead(fleet, 'Wind the clock');
  const agent = await fleet.spawn('winder', SHARES_TOKEN, ['--bead', id]);
  const asWinder = await asAgent(fleet, agent);
  const missing = async (...words) => (await fleet.refusal(['bd', 'move', id, ...words], asWinder)).missing;
  async function move(...words) {
    const {marker} = await fleet.json(['bd', 'move', id, ...words], asWinder);
    if (words[0] !== 'verified') await onBoard(fleet, 'bd.assign', {bead: id, agent: 'winder', force: true});
    return marker;
  }
  const note = (...words) => fleet.json(['bd', 'note', id, ...words, 'Words'], asWinder);

  expect(await fleet.refusal(['bd', 'close', id], asWinder)).toMatchObject({
    code: 'move_not_allowed',
    moves: [{to: 'dev'}],
  });
  expect((await fleet.refusal(['bd', 'move', id, 'dev'], asWinder)).message).toContain(
    `caco bd note ${id} --kind plan`,
  );
  await note('--kind', 'plan');
  await move('dev');

  const key = await createBead(fleet, 'Find the key');
  await fleet.json(['bd', 'update', id, '--depends-on', key.id], asWinder);
  await move('blocked', '--note', 'No key');
  expect(await missing('back')).toEqual(['dependencies']);
  await fleet.json(['bd', 'close', key.id]);
  await move('back');

  expect(await missing('test')).toEqual(['commit']);
  fleet.write(join(agent.checkout, 'clock'), 'wound\n');
  expect((await fleet.refusal(['bd', 'move', id, 'test'], asWinder)).message).toContain('a commit of clock');
  expect(await fleet.refusal(['bd', 'note', id, '--result', 'pass', 'Trust me'], asWinder)).toMatchObject({
    code: 'forbidden',
  });
  expect(await move('test', '--commit')).toBe(`🟢 FINISHED ${id} dev → test: Wind the clock`);
  expect(await fleet.refusal(['agent', 'complete'], asWinder)).toMatchObject({code: 'move_not_allowed'});

  expect((await note('--result', 'partial')).marker).toMatch(/^🔴 REJECTED/);
  expect([await missing('review'), await missing('dev')]).toEqual([['test'], ['reason']]);
  await note('--result', 'pass');
  await move('review');
  await note('--kind', 'approval');
  fleet.commit({clock: 'overwound\n'}, agent.checkout);
  expect(await missing('verified')).toEqual(['still_tested', 'approval']);

  fleet.git(['reset', '--hard', 'HEAD^'], agent.checkout);
  expect(await move('verified')).toMatch(/^🟩 ACCEPTED/);
  await untilBead(fleet, {id}, 'closed');
  expect(fleet.git(['show', 'main:clock'])).toBe('wound');
});

test('work from a pane goes on to the driven roles, and a landing that fails or is declined goes back through them', async () => {
  const fleet = newFleet();
  const roles = {
    developer: {
      queues: ['dev'],
      command: `grep -o 'too dim\\|Brighter\\|Warmer' | tail -n 1 >>"$HOME/told"; echo more >>lamp; caco bd move $CACO_BEAD test --commit`,
    },
    tester: {
      queues: ['test'],
      command: 'caco bd note $CACO_BEAD --result pass "$(wc -l <lamp)"; caco bd move $CACO_BEAD review',
    },
    reviewer: {
      queues: ['review'],
      command: 'caco bd note $CACO_BEAD --kind approval Good; caco bd move $CACO_BEAD verified',
    },
  };
  configureBoard(fleet, {board, roles, integration: {check: 'grep -q more lamp || { echo too dim; exit 1; }'}});
  const bead = await createBead(fleet, 'Light the lamp');
  const agent = await fleet.spawn('lighter', 'exec cat', ['--bead', bead.id]);
  fleet.commit({lamp: 'lit\n'}, agent.checkout);
  await fleet.json(['bd', 'move', bead.id, 'test', '--force']);

  async function answer(...flags) {
    await untilBead(fleet, bead, ({reason}) => reason === 'awaits your approval to land');
    const {id} = await until('its choice', async () => (await fleet.client.call('choices.list', {}))[0]);
    await fleet.json(['choices', 'resolve', id, ...flags]);
  }
  await answer('--option', '1');
  await answer('--text', 'Brighter');
  const {agent_id: workplace} = await untilBead(fleet, bead, ({reason}) => reason === 'awaits your approval to land');
  await fleet.json(['review', 'send', workplace, '--body', 'Warmer']);
  await untilBead(fleet, bead, ({queue}) => queue !== 'verified');
  await answer('--option', '2');
  const [{kind, text}] = await fleet.json(['watchdog']);
  expect(kind).toBe('stranded_bead');
  await fleet.json(/`caco (.*?)`/.exec(text)[1].split(' '));

  const {history} = await untilBead(fleet, bead, 'closed');
  expect(linesOf(fleet, 'told')).toEqual(['too dim', 'Brighter', 'Warmer']);
  expect(history.filter(({kind}) => kind === 'test').map(({text}) => text)).toEqual(['1', '2', '3', '4']);
  expect(fleet.git(['show', 'main:lamp'])).toBe('lit\nmore\nmore\nmore');
  expect(await fleet.agent('lighter')).toMatchObject({state: 'running', beads: []});
});

test('a commit that is still to be tested does not land beneath a later one, nor by its own agent', async () => {
  const fleet = newFleet();
  configureBoard(fleet, {board, integration: {approval: 'auto'}});
  const [first, second] = [
    await createBead(fleet, 'First', ['--queue', 'dev']),
    await createBead(fleet, 'Second', ['--queue', 'dev']),
  ];
  const agent = await fleet.spawn('busy', SHARES_TOKEN);
  const asBusy = await asAgent(fleet, agent);
  await fleet.json(['bd', 'claim', first.id], asBusy);
  fleet.commit({first: '1\n'}, agent.checkout);
  await fleet.json(['bd', 'move', first.id, 'test'], asBusy);
  expect(await fleet.refusal(['agent', 'reintegrate'], asBusy)).toMatchObject({code: 'bead_stacked', bead: first.id});

  await fleet.json(['bd', 'claim', second.id], asBusy);
  fleet.commit({second: '2\n'}, agent.checkout);
  const {code, guidance} = await fleet.refusal(['bd', 'move', second.id, 'test'], asBusy);
  expect(code).toBe('bead_stacked');
  fleet.git(/`git (.*)`/.exec(guidance)[1].split(' '), agent.checkout);
  await fleet.json(['bd', 'move', second.id, 'test'], asBusy);

  for (const [bead, files] of [
    [second, 'README.md\nsecond'],
    [first, 'README.md\nfirst\nsecond'],
  ]) {
    await fleet.json(['bd', 'move', bead.id, 'verified', '--force']);
    await untilBead(fleet, bead, 'closed');
    expect(fleet.git(['ls-tree', '--name-only', 'main'])).toBe(files);
  }
});

test('a turn that fails after a rejection offers no old landing, and a bead that is moved from under it lands and closes', async () => {
  const fleet = newFleet();
  const command =
    'echo more >>lamp; git add lamp; git commit -m More; [ $(wc -l <lamp) = 1 ] && caco bd move $CACO_BEAD verified';
  const queues = {dev: {moves: {verified: ['commit']}}, verified: {kind: 'landing'}};
  const integration = {approval: 'auto', check: '[ $(wc -l <lamp) = 2 ]'};
  configureBoard(fleet, {
    board: {queues},
    roles: {developer: {queues: ['dev'], command}},
    turns: {retry_secs: []},
    integration,
  });
  const bead = await createBead(fleet, 'Light the lamp', ['--queue', 'dev']);
  await untilBead(fleet, bead, ({reason}) => reason.startsWith('its agent is failed'));
  expect((await fleet.json(['choices', 'list'])).map(({options}) => options[0])).toEqual(['Resume it']);

  await fleet.json(['bd', 'move', bead.id, 'verified']);
  await fleet.untilAgent((await untilBead(fleet, bead, 'closed')).agent_id, 'completed');
  expect(await fleet.json(['choices', 'list'])).toEqual([]);
});

test("a repository's own queues hold at once, and its roles once it is trusted", async () => {
  const fleet = newFleet();
  const settings =
    '\ufeffBoard:\r\n  Queues:\r\n    Dev:\r\n      Moves: {Done: }\r\n    Done:\r\nroles:\r\n  Developer:\r\n    queues: Dev\r\n';
  fleet.commit({'.cacophony/project.yaml': `${settings}    command: caco bd move $CACO_BEAD done\r\n`});
  const bead = await createBead(fleet, 'Shared', ['--queue', 'dev']);
  expect((await fleet.json(['bd', 'status'])).problems).toEqual([
    expect.stringContaining('caco project trust lighthouse'),
  ]);
  expect(await fleet.json(['agent', 'list'])).toEqual([]);

  await fleet.json(['project', 'trust', 'lighthouse']);
  await untilBead(fleet, bead, 'done');
  fleet.commit({'.cacophony/project.yaml': 'roles: {developer: {workers: many}}'});
  expect((await fleet.json(['bd', 'status'])).problems).toEqual([
    expect.stringMatching(/project.yaml:1: roles.developer.workers/),
  ]);
  const waiting = await createBead(fleet, 'Written with the last good queues', ['--queue', 'dev']);
  expect((await fleet.json(['role', 'why', 'developer'])).problem.text).toContain('roles.developer.workers');
  fleet.git(['revert', '--no-edit', 'HEAD']);
  await fleet.json(['bd', 'status']);
  await untilBead(fleet, waiting, 'done');
});

test('a bead that has landed and is opened again holds up no later work', async () => {
  const fleet = newFleet();
  configureBoard(fleet, {board, integration: {approval: 'auto'}});
  const bead = await createBead(fleet, 'First', ['--queue', 'dev']);
  const agent = await fleet.spawn('busy', SHARES_TOKEN);
  const asBusy = await asAgent(fleet, agent);
  await fleet.json(['bd', 'claim', bead.id], asBusy);
  fleet.commit({first: '1\n'}, agent.checkout);
  await fleet.json(['bd', 'move', bead.id, 'test'], asBusy);
  await fleet.json(['bd', 'move', bead.id, 'verified', '--force']);
  await untilBead(fleet, bead, 'closed');

  await fleet.json(['bd', 'move', bead.id, 'dev', '--force']);
  fleet.commit({second: '2\n'}, agent.checkout);
  expect(await fleet.json(['agent', 'reintegrate', '--wait'], asBusy)).toMatchObject({status: 'landed'});
});

test('the watchdog finds a bead in a queue that has been removed, and its ID needs no `bd-`', async () => {
  const fleet = newFleet();
  configureBoard(fleet, {board: {queues: {attic: {}}}});
  const {id} = await createBead(fleet, 'Dust', ['--queue', 'attic']);
  expect(await fleet.json(['watchdog'])).toEqual([]);

  configureBoard(fleet, {});
  const finding = await until('a finding', async () => (await fleet.json(['watchdog']))[0]);
  expect(finding).toMatchObject({kind: 'stranded_bead', text: expect.stringContaining('beads in attic')});
  expect(await fleet.json(['bd', 'move', id.replace('bd-', ''), 'open'])).toMatchObject({id, queue: 'open'});
  expect(await fleet.json(['watchdog'])).toEqual([]);
});
