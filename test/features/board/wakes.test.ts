import {configureBoard, createBead, linesOf, onBoard, open, waitFor} from '../../support/board.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();
const untilLines = (fleet, name, length) =>
  until(
    `${length} lines in ${name}`,
    () => linesOf(fleet, name).length === length,
    () => linesOf(fleet, name).join('\n'),
  );
const why = async (fleet, role) => (await onBoard(fleet, 'role.why', {role})).problem;

test('an interactive role is launched once, and a burst of work wakes it once', async () => {
  const fleet = newFleet();
  const planner = {
    lifecycle: 'interactive',
    queues: ['inbox'],
    command: 'while read -r line; do echo "$line" >>"$HOME/wakes"; done',
  };
  configureBoard(fleet, {
    board: {default_queue: 'inbox'},
    roles: {planner},
    turns: {wake_gap_secs: 3600, backlog_secs: 1},
  });
  await createBead(fleet, 'Before the launch');
  expect(await why(fleet, 'planner')).toMatchObject({check: 'it is launched', guidance: 'Run `caco launch planner`.'});
  expect((await fleet.json(['watchdog'])).map(({kind}) => kind)).toEqual(['role_down']);

  await Promise.all([fleet.json(['launch']), fleet.json(['launch'])]);
  expect(await fleet.json(['agent', 'list'])).toMatchObject([{name: 'planner', role: 'planner', driven: false}]);
  await untilLines(fleet, 'wakes', 1);

  for (let n = 0; n < 5; n += 1) await onBoard(fleet, 'bd.create', {title: `Burst ${n}`});
  await onBoard(fleet, 'role.send', {role: 'planner', body: 'Hurry'});
  await until(
    'the wake to be held back',
    async () => (await why(fleet, 'planner'))?.text === 'it was woken a moment ago',
  );
  configureBoard(fleet, {
    board: {default_queue: 'inbox'},
    roles: {planner},
    turns: {wake_gap_secs: 0, backlog_secs: 1},
  });
  await untilLines(fleet, 'wakes', 2);
  expect(linesOf(fleet, 'wakes')[1]).toMatch(/6 beads ready in inbox.* 1 unread message/);

  // Neither a new daemon nor its backlog check tells the same news again.
  await fleet.killDaemon();
  await fleet.json(['msg', 'send', 'planner', '--body', 'The last word', '--wait']);
  await until('the last word', () => linesOf(fleet, 'wakes').at(-1).includes('The last word'));
  expect(linesOf(fleet, 'wakes')).toHaveLength(3);

  const {id} = await fleet.json(['agent', 'stop', 'planner']);
  await fleet.json(['launch', 'planner']);
  await untilLines(fleet, 'wakes', 4);
  expect(await fleet.agent('planner')).toMatchObject({id, role_status: {ready: 6, unread: 1}});

  const successor = await fleet.json(['agent', 'recreate', 'planner']);
  expect(await fleet.json(['role', 'list'])).toMatchObject([{agent_id: successor.id}]);
  await untilLines(fleet, 'wakes', 5);
});

test('a self-loop role has its sleep interrupted, and nothing else is signalled', async () => {
  const fleet = newFleet();
  const engine = `node -e 'const fs = require("fs"); fs.appendFileSync(process.env.HOME + "/engine", "on\\n");
    setInterval(() => fs.existsSync(process.env.HOME + "/go") && process.exit(0), 20)'; echo "exit $?" >>"$HOME/engine"`;
  const command = `${engine}; while :; do sleep 3600; caco role inbox --json >>"$HOME/rounds"; done`;
  configureBoard(fleet, {roles: {maintainer: {lifecycle: 'self-loop', command}}});
  await fleet.json(['launch']);
  await untilLines(fleet, 'engine', 1);

  await fleet.json(['role', 'send', 'maintainer', '--body', 'First']);
  expect((await why(fleet, 'maintainer')).text).toBe('it runs no `sleep` that could be interrupted');
  open(fleet, 'go');
  await untilLines(fleet, 'rounds', 1);
  await fleet.json(['role', 'send', 'maintainer', '--body', 'Second']);
  await untilLines(fleet, 'rounds', 2);

  await until('the second round to be written', () => linesOf(fleet, 'rounds')[1].endsWith('}'));
  expect(linesOf(fleet, 'rounds').map((line) => JSON.parse(line).data.map(({body}) => body))).toEqual([
    ['First'],
    ['Second'],
  ]);
  expect(linesOf(fleet, 'engine')).toEqual(['on', 'exit 0']);
});

test('the watchdog names untouched beads and claims whose agents have ended', async () => {
  const fleet = newFleet();
  configureBoard(fleet, {
    board: {queues: {review: {stale_after_secs: 1, moves: {nowhere: []}}}},
    roles: {reviewer: {lifecycle: 'interactive', queues: ['reveiw']}},
  });
  const [old, held] = [await createBead(fleet, 'Old', ['--queue', 'review']), await createBead(fleet, 'Held')];
  await fleet.spawn('quitter', waitFor('never'), ['--bead', held.id]);
  await fleet.json(['agent', 'stop', 'quitter']);

  const findings = await until('four findings', async () => {
    const found = await fleet.client.call('watchdog', {});
    return found.length === 4 && found;
  });
  expect(findings.map(({kind, text}) => `${kind}: ${text}`)).toEqual([
    'board_settings: lighthouse: the queue review has a move to nowhere, which is no queue',
    expect.stringContaining('reviewer has the queue reveiw'),
    `orphan_claim: ${held.id} is held by quitter, which is stopped`,
    expect.stringMatching(`stale_bead: 1 bead in review untouched .*: ${old.id}`),
  ]);
});
