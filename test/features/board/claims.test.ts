import {join} from 'node:path';
import {configureBoard, createBead, onBoard, untilBead} from '../../support/board.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {holdGit} from '../../support/gate.ts';
import {asAgent, commitsOn, SHARES_TOKEN, untilLanding} from '../../support/landing.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

test('the plain board needs no config: open, in progress, closed', async () => {
  const fleet = newFleet();
  const lens = await createBead(fleet, 'Grind the lens', ['--label', 'Optics']);
  const lamp = await createBead(fleet, 'Light the lamp', ['--depends-on', lens.id, '--priority', '0']);
  const stairs = await createBead(fleet, 'Sweep the stairs', ['--priority', 'P3']);
  expect(lens).toMatchObject({status: 'open', queue: 'open', assignee: null});
  const ready = async (...flags) => (await fleet.json(['bd', 'ready', ...flags])).map(({id}) => id);
  expect([await ready(), await ready('--label', 'optics')]).toEqual([[lens.id, stairs.id], [lens.id]]);

  expect(await fleet.refusal(['bd', 'update', lens.id, '--title', 'Lost', '--depends-on', lamp.id])).toMatchObject({
    code: 'bead_cycle',
    cycle: [lens.id, lamp.id, lens.id],
  });
  expect(await fleet.refusal(['bd', 'claim', lamp.id])).toMatchObject({code: 'bead_blocked', blocked_by: [lens.id]});
  expect(await fleet.refusal(['bd', 'create', '--title', 'Orphan', '--depends-on', 'bd-none'])).toMatchObject({
    code: 'bead_not_found',
  });
  expect(await fleet.refusal(['bd', 'move', lens.id, 'nowhere'])).toMatchObject({code: 'queue_not_found'});

  const {stdout} = await fleet.run(['bd', 'claim', '--as', 'grinder']);
  expect(stdout.split('\n').at(-1)).toBe(`🔵 CLAIMED ${lens.id}: Grind the lens`);
  await fleet.json(['bd', 'close', lens.id.toUpperCase(), '--as', 'grinder', '--reason', 'Ground']);
  expect(await ready()).toEqual([lamp.id, stairs.id]);

  await fleet.killDaemon();
  expect(await fleet.json(['bd', 'status'])).toMatchObject({open: 2, in_progress: 0, closed: 1, ready: 2, blocked: 0});
  const {history, title} = await fleet.json(['bd', 'show', lens.id]);
  expect([title, ...history.map(({kind, queue}) => `${kind} ${queue}`)]).toEqual([
    ...['Grind the lens', 'created open', 'claimed in_progress', 'closed closed'],
  ]);
  await fleet.json(['bd', 'move', lens.id, 'Open']);
  expect(await ready()).toEqual([lens.id, stairs.id]);
});

test('F13: of many claimants one wins, and each of many beads goes to one', async () => {
  const fleet = newFleet();
  const {id} = await createBead(fleet, 'Wanted');
  const claim = (input) =>
    Promise.allSettled(Array.from({length: 30}, (_, n) => onBoard(fleet, 'bd.claim', {...input, as: `w${n}`})));

  const outcomes = await claim({bead: id});
  const winners = outcomes.flatMap(({value}) => value ?? []);
  expect(winners).toMatchObject([{id, fence: 1}]);
  expect(new Set(outcomes.flatMap(({reason}) => reason?.body.code ?? []))).toEqual(new Set(['bead_claimed']));

  for (let n = 0; n < 10; n += 1) await onBoard(fleet, 'bd.create', {title: `Bead ${n}`});
  const taken = (await claim({})).flatMap(({value}) => value?.id ?? []);
  expect([taken.length, new Set(taken).size]).toEqual([10, 10]);

  // The same name has it again, and only the fence tells the new claim from the old.
  const as = winners[0].assignee;
  await fleet.json(['bd', 'release', id]);
  await fleet.json(['bd', 'claim', id, '--as', as]);
  expect(await fleet.refusal(['bd', 'close', id, '--as', as, '--fence', '1'])).toMatchObject({code: 'bead_not_held'});
  expect(await fleet.json(['bd', 'close', id, '--as', as, '--fence', '2'])).toMatchObject({status: 'closed'});
});

test('F13: an old holder that returns is refused, its landing is withdrawn, and its branch is kept', async () => {
  const fleet = newFleet();
  const bead = await createBead(fleet, 'Paint the door', ['--description', 'In red.']);
  const old = await fleet.spawn('old', `echo "$CACO_BEAD $CACO_GOAL $CACO_BRIEF"; ${SHARES_TOKEN}`, [
    '--bead',
    bead.id,
  ]);
  expect(await fleet.untilOutput(old.id, 'In red.')).toContain(`${bead.id} Paint the door`);
  expect(await fleet.refusal(['agent', 'new', '--command', 'true', '--bead', bead.id])).toMatchObject({
    code: 'bead_claimed',
  });
  const asOld = await asAgent(fleet, old);
  fleet.commit({door: 'green\n'}, old.checkout);
  await fleet.json(['agent', 'complete'], asOld);

  await fleet.json(['bd', 'release', bead.id]);
  await untilLanding(fleet, old, 'cancelled');
  const next = await fleet.spawn('next', 'exec cat', ['--bead', bead.id]);
  const orders = [
    ['bd', 'close', bead.id],
    ['bd', 'move', bead.id, 'open'],
    ['bd', 'release', bead.id],
    ['bd', 'update', bead.id, '--title', 'Mine'],
    ['bd', 'note', bead.id, '--result', 'pass', 'Fine'],
    ['agent', 'complete'],
  ];
  for (const order of orders)
    expect(await fleet.refusal(order, asOld)).toMatchObject({code: 'bead_not_held', assignee: 'next'});
  expect(await fleet.refusal(['bd', 'claim', bead.id, '--force'], asOld)).toMatchObject({code: 'forbidden'});

  fleet.commit({door: 'red\n'}, next.checkout);
  const {commit} = await fleet.json(['agent', 'complete', 'next', '--wait']);
  expect(await fleet.json(['bd', 'show', bead.id])).toMatchObject({status: 'closed', commit, agent_id: next.id});
  expect(fleet.git(['show', `${old.branch}:door`], old.checkout)).toBe('green');
  expect((await fleet.json(['agent', 'list'])).map(({name}) => name)).toEqual(['old', 'next']);
});

test('C3: a daemon that is killed between the merge and closing the bead leaves one commit, and no second agent', async () => {
  const fleet = newFleet();
  const remote = join(fleet.folder, 'remote.git');
  fleet.git(['clone', '--bare', fleet.repository, remote]);
  const command = 'echo lit >lamp; git add lamp; git commit -m Light; caco agent complete';
  configureBoard(fleet, {remote, roles: {developer: {queues: ['dev'], command}}, turns: {backlog_secs: 1}});
  const gate = holdGit(fleet, ' push ');
  const bead = await createBead(fleet, 'Light the lamp', ['--project', 'lighthouse', '--queue', 'dev']);

  await untilBead(fleet, bead, ({reason}) => reason === 'is landing');
  await gate.reached();
  expect(commitsOn(fleet, 'main', remote)).toHaveLength(2);
  expect(await onBoard(fleet, 'bd.show', {bead: bead.id})).toMatchObject({status: 'in_progress'});
  expect(await fleet.refusal(['bd', 'release', bead.id])).toMatchObject({
    guidance: expect.stringContaining('too late'),
  });
  await fleet.killDaemon();
  gate.open();

  await fleet.json(['daemon', 'start']);
  const {commit, agent_id: agent} = await untilBead(fleet, bead, 'closed');
  await fleet.untilAgent(agent, 'completed');
  expect(commitsOn(fleet, 'main', remote).slice(1)).toEqual([commit]);
  expect((await fleet.json(['agent', 'list', '--all'])).filter(({bead}) => bead)).toHaveLength(1);
  expect(await onBoard(fleet, 'role.turns', {role: 'developer'})).toHaveLength(1);
});

test('a discard frees the bead, and a restore with its landing closes it after all', async () => {
  const fleet = newFleet();
  const bead = await createBead(fleet, 'Oil the gears');
  const agent = await fleet.spawn('oiler', SHARES_TOKEN, ['--bead', bead.id]);
  fleet.commit({gears: 'oiled\n'}, agent.checkout);
  await fleet.json(['agent', 'complete'], await asAgent(fleet, agent));

  await fleet.json(['agent', 'discard', 'oiler']);
  await untilBead(fleet, bead, 'open');
  await fleet.json(['agent', 'restore', 'oiler']);
  await fleet.json(['landing', 'approve', (await untilLanding(fleet, agent, 'awaiting_approval')).id]);
  await untilBead(fleet, bead, 'closed');
});

test('a restore does not bring back the landing for a bead that another has taken up', async () => {
  const fleet = newFleet();
  const bead = await createBead(fleet, 'Oil the gears');
  const agent = await fleet.spawn('oiler', SHARES_TOKEN, ['--bead', bead.id]);
  fleet.commit({gears: 'oiled\n'}, agent.checkout);
  await fleet.json(['agent', 'complete'], await asAgent(fleet, agent));

  await fleet.json(['agent', 'discard', 'oiler']);
  await untilBead(fleet, bead, 'open');
  await fleet.spawn('greaser', 'exec cat', ['--bead', bead.id]);
  await fleet.json(['agent', 'restore', 'oiler']);
  const {landing} = await fleet.untilAgent('oiler', ({landing}) => landing.reason.includes('taken up by another'));
  expect(landing.status).toBe('cancelled');
});

test("a bead's text is not typed at the prompt of a shell that it is assigned to", async () => {
  const fleet = newFleet();
  await fleet.spawn('shell', "PS1='$ ' exec sh -i");
  await fleet.untilOutput('shell', '$');
  const {id} = await fleet.json(['bd', 'create', '--title', '; touch ran']);
  await fleet.json(['bd', 'assign', id, 'shell']);
  const settled = async () => (await fleet.client.call('msg.inbox', {})).find(({status}) => status !== 'queued');
  expect(await until('a receipt', settled)).toMatchObject({status: 'undelivered', from: 'the board'});
});
